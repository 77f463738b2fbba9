#include "explore/catalogue.h"

#include "base/interrupt.h"
#include "base/memory.h"
#include "base/scratch.h"
#include "base/text.h"
#include "cli/input.h"
#include "cli/labels.h"
#include "cli/progress.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
    COPY_BYTES = 64 << 10,
    /* A reader cannot start in the middle of a file. So that many small runs are not each reached
     * from its start, their readers are kept, to go on to later ones. */
    MOST_VISITS_TO_REUSE = 50000,
    PASSING_OVER = TSB_SEEK | TSB_ASSETS
};

static const char *path_of(const struct trace_file *file, char room[DESCRIPTOR_PATH_ROOM])
{
    return file->copy ? path_of_descriptor(fileno(file->copy), room) : file->operand;
}

/* ---- Listing the runs ---- */

static bool copy_source(struct trace_file *file, struct source *source)
{
    if (!(file->copy = scratch_open()))
        return false;
    char bytes[COPY_BYTES];
    ptrdiff_t got;
    await_upstream_on_interrupt(file->is_stream);
    for (double total = 0; (got = source_read(source, bytes, sizeof bytes)) > 0;) {
        if (fwrite(bytes, 1, (size_t)got, file->copy) != (size_t)got)
            return scratch_failed();
        total += (double)got;
        if (!file->is_stream || progress_may_fall_to_reader())
            progress("%.1f MB read", total / 1e6);
    }
    await_upstream_on_interrupt(false);
    return got == 0 && (fflush(file->copy) == 0 || scratch_failed());
}

/* Gives a source to list the runs from, once the file can be opened again. NULL on failure. */
static struct source *open_file(struct trace_file *file)
{
    struct source *source = source_open(file->operand);
    /* What is no trace goes on unread, to be refused as any tool would refuse it. */
    if (!source || !source_is_tsb(source))
        return source;
    bool is_standard = strcmp(file->operand, "-") == 0;
    file->is_stream = is_standard || source_is_pipe(source);
    FILE *plain = is_standard ? NULL : source_file(source);
    if (plain && ftello(plain) == 0 && fstat(fileno(plain), &file->stamp) == 0)
        return source;
    char room[DESCRIPTOR_PATH_ROOM];
    bool copied = copy_source(file, source);
    source_close(source);
    return copied ? source_open_as(path_of(file, room), file->name) : NULL;
}

static bool list_run(struct catalogue *catalogue, struct input *input, const tsb_item *end,
                     struct labels *labels)
{
    const tsb_run *run = end->run;
    const char *texts[RUN_TEXTS] = {unique_label(labels, input_recorded_label(input)),
                                    run->algorithm,
                                    run->heuristic,
                                    input_method(input),
                                    run->problem.domain,
                                    run->problem.name,
                                    end->result->reason};
    if (!texts[RUN_LABEL] ||
        !RESERVE(catalogue->runs, catalogue->run_capacity, catalogue->run_count + 1))
        return false;
    struct listed_run *listed = &catalogue->runs[catalogue->run_count++];
    *listed = (struct listed_run){.file = catalogue->file_count - 1,
                                  .result = *end->result,
                                  .filtered = run->filtered,
                                  .totals_only = run->totals_only,
                                  .columns = run->columns};
    listed->result.reason = NULL;
    for (size_t i = 0; i < RUN_TEXTS; i++)
        if (!dictionary_add(&catalogue->texts, texts[i] ? texts[i] : "", &listed->texts[i]))
            return false;
    return true;
}

static bool list_file(struct catalogue *catalogue, const char *operand, struct labels *labels)
{
    struct trace_file *file = &catalogue->files[catalogue->file_count++];
    *file = (struct trace_file){operand, strcmp(operand, "-") ? operand : "standard input",
                                .first_run = catalogue->run_count};
    struct input *input = input_from(
        open_file(file), (struct input_request){ACCEPT_TRACES, .select = TSB_SEEK,
                                                .needs_visits = true, .takes_totals = true});
    tsb_item item = {.type = TSB_ITEM_STREAM};
    bool done = input != NULL;
    while (done && item.type != TSB_ITEM_END)
        done = input_next(input, &item) &&
               (item.type != TSB_ITEM_RESULT || list_run(catalogue, input, &item, labels));
    input_close(input);
    file->run_count = catalogue->run_count - file->first_run;
    return done;
}

static bool check_has_visits(const struct catalogue *catalogue)
{
    for (size_t run = 0; run < catalogue->run_count; run++)
        if (!catalogue->runs[run].totals_only)
            return true;
    if (!catalogue->run_count)
        return fail("the input holds no runs");
    return fail("the input holds only totals, and no visits; solve it again without --record none");
}

bool catalogue_read(struct catalogue *catalogue, const struct tool *tool)
{
    *catalogue = (struct catalogue){.lock = PTHREAD_MUTEX_INITIALIZER};
    if (!tool->operand_count && isatty(STDIN_FILENO))
        return fail("no input; name a file of traces or pipe them in, or see %s --help",
                    tool->name);
    size_t count = tool->operand_count ? tool->operand_count : 1;
    struct labels labels = {0};
    bool done = (catalogue->files = allocate(count, sizeof *catalogue->files)) != NULL;
    for (size_t i = 0; done && i < count; i++)
        done = list_file(catalogue, tool->operand_count ? tool->operands[i] : "-", &labels);
    labels_free(&labels);
    return done && check_has_visits(catalogue);
}

const char *listed_text(const struct catalogue *catalogue, size_t run, enum run_text which)
{
    return dictionary_text(&catalogue->texts, catalogue->runs[run].texts[which]);
}

/* ---- Damage and change ---- */

/* Keeps the recorded cause as the catalogue's fault, unless it has one. */
static void keep_fault(struct catalogue *catalogue)
{
    pthread_mutex_lock(&catalogue->lock);
    if (!catalogue->fault.failed) {
        strcpy(catalogue->fault.line, failure_text());
        catalogue->fault.failed = true;
    }
    pthread_mutex_unlock(&catalogue->lock);
}

static bool same_time(struct timespec a, struct timespec b)
{
    return a.tv_sec == b.tv_sec && a.tv_nsec == b.tv_nsec;
}

/* A writer can put back the time of modification, but not that of the status change. */
static bool check_unchanged(struct catalogue *catalogue, const struct trace_file *file)
{
    struct stat now;
    bool exists = file->copy || stat(file->operand, &now) == 0;
    if (file->copy ||
        (exists && is_same_file(&now, &file->stamp) && now.st_size == file->stamp.st_size &&
         same_time(now.st_mtim, file->stamp.st_mtim) &&
         same_time(now.st_ctim, file->stamp.st_ctim)))
        return true;
    clear_failure();
    record_failure("%s %s while it was open; start ts-explore again", file->name,
                   exists ? "changed" : "was moved or removed");
    keep_fault(catalogue);
    return false;
}

bool catalogue_is_sound(struct catalogue *catalogue)
{
    for (size_t i = 0; !catalogue->fault.failed && i < catalogue->file_count; i++)
        check_unchanged(catalogue, &catalogue->files[i]);
    if (!catalogue->fault.failed)
        return true;
    clear_failure();
    return fail("%s", catalogue->fault.line);
}

static const struct trace_file *file_of(const struct run_cursor *cursor)
{
    return &cursor->catalogue->files[cursor->catalogue->runs[cursor->number].file];
}

void cursor_blame_trace(struct run_cursor *cursor, const char *cause)
{
    /* A file that is being written looks damaged, but that is not the cause to give. */
    if (!*cause || ends_with(cause, "out of memory") ||
        !check_unchanged(cursor->catalogue, file_of(cursor)))
        return;
    clear_failure();
    record_failure("%s: %s; ts-filter --salvage recovers the whole blocks", cursor->name, cause);
    keep_fault(cursor->catalogue);
}

void cursor_report_damage(struct run_cursor *cursor)
{
    cursor_blame_trace(cursor, tsb_reader_error(cursor->reader));
}

bool cursor_check(struct run_cursor *cursor, tsb_status status)
{
    if (status == TSB_OK)
        return true;
    cursor_report_damage(cursor);
    return fail("out of memory");
}

/* ---- Cursors ---- */

static void cursor_free(struct run_cursor *cursor)
{
    tsb_reader_free(cursor->reader);
    if (cursor->file)
        fclose(cursor->file);
    free(cursor);
}

/* The idle cursor that is nearest before that run in its file, or NULL. */
static struct run_cursor *take_idle_cursor(struct catalogue *catalogue, size_t run)
{
    size_t first = catalogue->files[catalogue->runs[run].file].first_run;
    struct run_cursor **best = NULL, *taken = NULL;
    pthread_mutex_lock(&catalogue->lock);
    for (struct run_cursor **at = catalogue->idle; at < catalogue->idle + catalogue->idle_count;
         at++)
        if ((*at)->number >= first && (*at)->number < run &&
            (!best || (*at)->number > (*best)->number))
            best = at;
    if (best) {
        taken = *best;
        struct run_cursor **end = catalogue->idle + --catalogue->idle_count;
        memmove(best, best + 1, (size_t)(end - best) * sizeof *best);
    }
    pthread_mutex_unlock(&catalogue->lock);
    return taken;
}

/* Stands before the file's first run. */
static struct run_cursor *new_cursor(struct catalogue *catalogue, const struct trace_file *file)
{
    struct run_cursor *cursor = allocate(1, sizeof *cursor);
    if (!cursor)
        return NULL;
    char room[DESCRIPTOR_PATH_ROOM];
    *cursor = (struct run_cursor){.item.type = TSB_ITEM_RESULT,
                                  .name = file->name,
                                  .number = file->first_run,
                                  .catalogue = catalogue};
    /* The check comes first, since opening what has become a pipe would wait for ever. */
    if (check_unchanged(catalogue, file) &&
        ((cursor->file = fopen(path_of(file, room), "re")) ||
         fail("%s: %s", file->name, strerror(errno))) &&
        setvbuf(cursor->file, NULL, _IONBF, 0) == 0 &&
        ((cursor->reader = tsb_reader_new(cursor->file)) || fail("out of memory")))
        return cursor;
    cursor_free(cursor);
    return NULL;
}

static bool read_until(struct run_cursor *cursor, tsb_item_type type)
{
    while (cursor->item.type != type) {
        if (cursor->item.type == TSB_ITEM_END)
            return fail("%s has fewer runs than it had", cursor->name);
        if (!cursor_check(cursor, tsb_read(cursor->reader, &cursor->item)))
            return false;
    }
    return true;
}

static bool pass_runs(struct run_cursor *cursor, size_t count)
{
    for (; count; count--) {
        if (cursor->item.type == TSB_ITEM_RUN)
            tsb_reader_select(cursor->reader, PASSING_OVER);
        if (!read_until(cursor, TSB_ITEM_RESULT))
            return false;
        tsb_reader_select(cursor->reader, PASSING_OVER);
        if (!read_until(cursor, TSB_ITEM_RUN))
            return false;
    }
    return true;
}

static void relabel(struct run_cursor *cursor)
{
    cursor->run = *cursor->item.run;
    cursor->run.label = listed_text(cursor->catalogue, cursor->number, RUN_LABEL);
    cursor->item.run = &cursor->run;
}

struct run_cursor *cursor_open(struct catalogue *catalogue, size_t run)
{
    struct run_cursor *cursor = take_idle_cursor(catalogue, run);
    bool is_new = !cursor;
    if (is_new && !(cursor = new_cursor(catalogue, &catalogue->files[catalogue->runs[run].file])))
        return NULL;
    size_t count = run - cursor->number + is_new;
    cursor->number = run;
    tsb_reader_select_extras(cursor->reader, UINT64_MAX);
    if (!pass_runs(cursor, count) ||
        !cursor_check(cursor, tsb_outline_run(cursor->reader, &cursor->outline))) {
        cursor_free(cursor);
        return NULL;
    }
    relabel(cursor);
    return cursor;
}

bool cursor_next(struct run_cursor *cursor)
{
    if (!cursor_check(cursor, tsb_read(cursor->reader, &cursor->item)))
        return false;
    relabel(cursor);
    return true;
}

void cursor_close(struct run_cursor *cursor)
{
    if (!cursor)
        return;
    struct catalogue *catalogue = cursor->catalogue;
    const struct trace_file *file = file_of(cursor);
    if (*tsb_reader_error(cursor->reader) ||
        cursor->number + 1 == file->first_run + file->run_count ||
        catalogue->runs[cursor->number].result.visits > MOST_VISITS_TO_REUSE) {
        cursor_free(cursor);
        return;
    }
    pthread_mutex_lock(&catalogue->lock);
    if (catalogue->idle_count == MOST_IDLE_CURSORS) {
        cursor_free(catalogue->idle[0]);
        memmove(catalogue->idle, catalogue->idle + 1,
                --catalogue->idle_count * sizeof *catalogue->idle);
    }
    catalogue->idle[catalogue->idle_count++] = cursor;
    pthread_mutex_unlock(&catalogue->lock);
}

void catalogue_free(struct catalogue *catalogue)
{
    for (size_t i = 0; i < catalogue->idle_count; i++)
        cursor_free(catalogue->idle[i]);
    for (size_t i = 0; i < catalogue->file_count; i++)
        if (catalogue->files[i].copy)
            fclose(catalogue->files[i].copy);
    free(catalogue->files);
    free(catalogue->runs);
    dictionary_free(&catalogue->texts);
}
