#include "cli/input.h"

#include "base/interrupt.h"
#include "base/memory.h"
#include "base/text.h"
#include "cli/labels.h"
#include "cli/output.h"
#include "cli/progress.h"
#include "cli/sink.h"
#include "scan/history.h"
#include "scan/method.h"

#include <assert.h>
#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { MAX_NOTICES = 5 };

struct input {
    struct input_request request;
    char *const *paths; /* of the files not yet opened */
    size_t path_count;

    /* The file being read: by one of these two, or by neither before and after. */
    struct source *source;
    tsb_reader *reader;
    struct text_table *text;
    struct scan *scan; /* over the reader, once input_scan is called */

    struct labels labels;
    const char *label;
    struct buffer method;
    const tsb_run *recorded_run;
    tsb_run run; /* the same, under its unique label */
    uint64_t runs, events, runs_cut_short, runs_filtered;

    bool file_has_contents;
    struct buffer empty_commands;
    struct output *output; /* the tool's, or NULL */
};

/* ---- Saying what is wrong ---- */

static const char *wanted_kinds(unsigned accept)
{
    static const char *const phrases[] = {[ACCEPT_PROBLEMS] = "problems",
                                          [ACCEPT_TRACES] = "traces",
                                          [ACCEPT_TABLES] = "tables",
                                          [ACCEPT_PROBLEMS | ACCEPT_TRACES] = "problems or traces",
                                          [ACCEPT_PROBLEMS | ACCEPT_TABLES] = "problems or tables",
                                          [ACCEPT_TRACES | ACCEPT_TABLES] = "traces or tables",
                                          [ACCEPT_PROBLEMS | ACCEPT_TRACES | ACCEPT_TABLES] =
                                              "problems, traces or tables"};
    return phrases[accept];
}

static const char *remedy_for_kind(tsb_kind kind, unsigned accept)
{
    if (kind == TSB_PROBLEMS)
        return accept & ACCEPT_TRACES ? "put ts-solve in between"
                                      : "put ts-solve and an analysis such as ts-fft in between";
    if (kind == TSB_TRACES && (accept & ACCEPT_TABLES))
        return "put an analysis such as ts-fft or ts-depthcount in between";
    if (accept & ACCEPT_TRACES)
        return "give it the output of ts-solve or ts-import; tables go to ts-smooth or ts-plot";
    return "problems come from ts-gen";
}

static bool check_kind(const struct input *input, tsb_kind kind)
{
    unsigned accept = input->request.accept;
    return (accept & 1U << kind) ||
           fail("%s holds %s, not %s; %s", input_name(input), tsb_kind_name(kind),
                wanted_kinds(accept), remedy_for_kind(kind, accept));
}

static bool refuse_empty(const struct input *input)
{
    bool for_solver = input->request.accept == ACCEPT_PROBLEMS;
    if (!source_is_pipe(input->source))
        return fail("%s is empty; expected %s", input_name(input),
                    wanted_kinds(input->request.accept));
    return fail("%s is empty; an earlier stage may have failed%s", input_name(input),
                for_solver ? " (for the example board, use ts-solve --example)" : "");
}

static bool refuse_text(const struct input *input, bool is_table)
{
    if (is_table)
        return check_kind(input, TSB_TABLES);
    return fail("%s is not a .tsb stream; %s", input_name(input),
                input->request.accept & ACCEPT_TRACES ? "ts-import makes traces from logs"
                                                      : "ts-gen makes problems from text");
}

bool input_check(const struct input *input, tsb_status status)
{
    if (status == TSB_OK)
        return true;
    bool can_salvage = (status == TSB_ERR_TRUNCATED || status == TSB_ERR_CORRUPT) &&
                       (input->request.accept & ACCEPT_TRACES) && !input->request.salvage &&
                       !source_is_pipe(input->source);
    const char *remedy = can_salvage ? "; ts-filter --salvage recovers the whole blocks"
                         : status == TSB_ERR_LIMIT ? "; tsb-tools(7) lists the limits"
                                                   : "";
    return fail("%s: %s%s", input_name(input),
                input->scan ? scan_error(input->scan) : tsb_reader_error(input->reader), remedy);
}

/* ---- One file ---- */

static ptrdiff_t read_source(void *source, void *buffer, size_t size)
{
    return source_read(source, buffer, size);
}

/* An analysis table begins with `run`; so do the rows of ts-view, which ts-import reads. */
static bool is_analysis_table(struct source *source)
{
    const char *line = source_line(source, NULL);
    clear_failure();
    return line && starts_with(line, "run\t") && !strstr(line, "\tvisit\t");
}

static bool begin_file(struct input *input)
{
    const char *bytes;
    size_t size;
    await_upstream_on_interrupt(source_is_pipe(input->source));
    if (!source_peek(input->source, 1, &bytes, &size))
        return false;
    if (size == 0)
        return refuse_empty(input);
    if (!input->request.salvage && !source_is_tsb(input->source)) {
        if (!(input->request.accept & ACCEPT_TABLES))
            return refuse_text(input, is_analysis_table(input->source));
        return (input->text = input->request.text_reader->open(input->source)) != NULL;
    }
    FILE *file = source_file(input->source);
    input->reader = file ? tsb_reader_new(file) : tsb_reader_from(read_source, input->source);
    if (!input->reader)
        return fail("out of memory");
    tsb_reader_select(input->reader, input->request.select);
    if (input->request.salvage)
        tsb_reader_salvage(input->reader);
    return true;
}

static void close_file(struct input *input)
{
    input_end_scan(input);
    tsb_reader_free(input->reader);
    if (input->text)
        input->request.text_reader->close(input->text);
    source_close(input->source);
    input->reader = NULL;
    input->text = NULL;
    input->source = NULL;
}

static bool open_next_file(struct input *input)
{
    close_file(input);
    input->path_count--;
    return (input->source = source_open(*input->paths++)) != NULL;
}

static bool read_from_file(struct input *input, tsb_item *item)
{
    if (!input->reader && !input->text && !begin_file(input))
        return false;
    if (input->text)
        return input->request.text_reader->next(input->text, item);
    tsb_status status = input->scan ? scan_read(input->scan, item) : tsb_read(input->reader, item);
    /* The signal stopped the stage that makes problems, too; those already solved stand. */
    if (status == TSB_ERR_TRUNCATED && input->request.accept == ACCEPT_PROBLEMS &&
        interrupt_was_deferred()) {
        *item = (tsb_item){.type = TSB_ITEM_END, .commands = ""};
        return true;
    }
    return input_check(input, status);
}

static bool read_item(struct input *input, tsb_item *item)
{
    if (!read_from_file(input, item))
        return false;
    bool was_empty = item->type == TSB_ITEM_END && !input->file_has_contents;
    input->file_has_contents =
        item->type != TSB_ITEM_END && (input->file_has_contents || item->type != TSB_ITEM_STREAM);
    if (!was_empty || !item->commands || !*item->commands)
        return true;
    struct buffer *list = &input->empty_commands;
    buffer_printf(list, "%s%s", list->size ? "\n" : "", item->commands);
    return !list->failed &&
           (!input->output || output_note_empty_input(input->output, item->commands));
}

/* ---- Runs ---- */

bool input_require_depths(const struct input *input, const tsb_run *run)
{
    return run_has_depths(run) ||
           fail("%s: run %s " HAS_NO_DEPTHS, input_name(input), input->label);
}

const char *input_method(struct input *input)
{
    return buffer_text(&input->method);
}

static bool begin_run(struct input *input, const tsb_run *run, const char *commands)
{
    input->runs++;
    input->recorded_run = run;
    if (!(input->label = unique_label(&input->labels, run->label)) ||
        !run_method(run, commands, &input->method))
        return false;
    if (input->request.needs_visits && run->totals_only && !input->request.takes_totals)
        return fail("%s: run %s holds only totals, and no visits; solve it again without "
                    "--record none",
                    input_name(input), input->label);
    return !input->request.needs_depths || input_require_depths(input, run);
}

static const tsb_run *relabel_run(struct input *input)
{
    input->run = *input->recorded_run;
    input->run.label = input->label;
    return &input->run;
}

static void note_if_cut_short(struct input *input, const tsb_result *result)
{
    if (!input->request.needs_visits ||
        (result->ending != TSB_LIMIT && result->ending != TSB_INTERRUPTED) ||
        input->runs_cut_short++ >= MAX_NOTICES)
        return;
    bool has_reason = result->ending == TSB_LIMIT && result->reason && *result->reason;
    notice("run %s was cut short (%s%s%s) after %" PRIu64 " visit%s", input->label,
           tsb_ending_name(result->ending), has_reason ? ": " : "",
           has_reason ? result->reason : "", result->visits, plural(result->visits));
}

static void note_if_filtered(struct input *input, const tsb_run *run)
{
    if (input->request.notes_filtered && run->filtered && input->runs_filtered++ < MAX_NOTICES)
        notice("run %s was filtered, so only the visits that were kept are seen", input->label);
}

static void show_progress(const struct input *input)
{
    if (!source_is_pipe(input->source) || progress_may_fall_to_reader())
        progress("run %" PRIu64 ", %.1f million events read", input->runs,
                 (double)input->events / 1e6);
}

static void end_input(struct input *input)
{
    await_upstream_on_interrupt(false);
    if (input->runs_cut_short > MAX_NOTICES)
        notice("in all, %" PRIu64 " runs were cut short", input->runs_cut_short);
    if (input->runs_filtered > MAX_NOTICES)
        notice("in all, %" PRIu64 " runs were filtered", input->runs_filtered);
    input->runs_cut_short = input->runs_filtered = 0;
}

static bool take_item(struct input *input, tsb_item *item)
{
    switch (item->type) {
    case TSB_ITEM_STREAM:
        return check_kind(input, item->kind);
    case TSB_ITEM_RUN:
        show_progress(input);
        return begin_run(input, item->run, item->commands);
    case TSB_ITEM_EVENTS:
        input->events += item->batch->count;
        show_progress(input);
        return true;
    case TSB_ITEM_RESULT:
        note_if_cut_short(input, item->result);
        note_if_filtered(input, item->run);
        return true;
    case TSB_ITEM_END:
        end_input(input);
        return true;
    default:
        return true;
    }
}

/* ---- All the files ---- */

struct input *input_from(struct source *source, struct input_request request)
{
    assert(request.text_reader || !(request.accept & ACCEPT_TABLES));
    struct input *input = source ? allocate(1, sizeof *input) : NULL;
    if (input)
        *input = (struct input){.request = request, .source = source};
    else
        source_close(source);
    return input;
}

/* Before any work, so that a slip in the last name does not waste it. */
static bool check_operands(const struct tool *tool, bool must_exist)
{
    for (size_t i = 0; i < tool->operand_count; i++) {
        const char *path = tool->operands[i];
        struct stat status;
        if (strcmp(path, "-") == 0)
            continue;
        bool exists = stat(path, &status) == 0;
        if (!exists && must_exist)
            return fail("%s: %s", path, strerror(errno));
        if (exists && !check_not_output(path, &status))
            return false;
    }
    return true;
}

struct input *input_open(const struct tool *tool, struct input_request request)
{
    if (tool->operand_count == 0 && isatty(STDIN_FILENO)) {
        record_failure("no input; name a file of %s or pipe them in, or see %s --help",
                       wanted_kinds(request.accept), tool->name);
        return NULL;
    }
    assert(request.text_reader || !(request.accept & ACCEPT_TABLES));
    static char *const standard_input[] = {"-"};
    struct input *input =
        check_operands(tool, !request.file_by_file) ? allocate(1, sizeof *input) : NULL;
    if (!input)
        return NULL;
    *input = (struct input){.request = request,
                            .paths = tool->operand_count ? tool->operands : standard_input,
                            .path_count = tool->operand_count ? tool->operand_count : 1,
                            .output = tool->output};
    if (request.file_by_file || open_next_file(input))
        return input;
    free(input);
    return NULL;
}

size_t input_files_left(const struct input *input)
{
    return input->path_count;
}

bool input_next_file(struct input *input, const char **path)
{
    *path = strcmp(*input->paths, "-") == 0 ? "standard input" : *input->paths;
    input->file_has_contents = false;
    return open_next_file(input);
}

bool input_next(struct input *input, tsb_item *item)
{
    if (!input->source || !read_item(input, item))
        return false;
    while (item->type == TSB_ITEM_END && input->path_count > 0 && !input->request.file_by_file)
        if (!open_next_file(input) || !read_item(input, item))
            return false;
    if (!take_item(input, item))
        return false;
    if (item->run && input->label)
        item->run = relabel_run(input);
    return true;
}

bool input_bind(struct input *input, const tsb_item *run, struct event_expressions *set)
{
    if (run->run->extras_change && event_expressions_need_extras(set, run->run) &&
        !input_outline(input))
        return false;
    return event_expressions_bind(set, run->run) ||
           fail_in("%s: run %s", input_name(input), run->run->label);
}

tsb_reader *input_reader(struct input *input)
{
    return input->reader;
}

const tsb_outline *input_outline(struct input *input)
{
    const tsb_outline *outline;
    if (!input_check(input, tsb_outline_run(input->reader, &outline)))
        return NULL;
    relabel_run(input);
    return outline;
}

bool input_counts_goals(struct input *input, const tsb_item *run, bool *counts)
{
    *counts = false;
    if (is_own_search(run->commands) || run->run->filtered)
        return true;
    const tsb_outline *outline = input_outline(input);
    *counts = outline && !outline->solution;
    return outline != NULL;
}

void input_select(struct input *input, unsigned selection)
{
    input->request.select = selection;
    if (input->reader)
        tsb_reader_select(input->reader, selection);
}

void input_end_scan(struct input *input)
{
    scan_free(input->scan);
    input->scan = NULL;
}

bool input_scan(struct input *input, const tsb_item *run, const struct scan_request *request)
{
    if (!input->scan && !(input->scan = scan_new(input->reader, input->request.threads)))
        return false;
    scan_select(input->scan, run, request);
    return true;
}

const char *input_name(const struct input *input)
{
    return input->source ? source_name(input->source) : "the input";
}

struct source *input_source(struct input *input)
{
    return input->source;
}

const char *input_recorded_label(const struct input *input)
{
    return input->recorded_run ? input->recorded_run->label : NULL;
}

const char *input_empty_commands(struct input *input)
{
    return buffer_text(&input->empty_commands);
}

void input_close(struct input *input)
{
    if (!input)
        return;
    await_upstream_on_interrupt(false);
    close_file(input);
    labels_free(&input->labels);
    buffer_free(&input->method);
    buffer_free(&input->empty_commands);
    free(input);
}
