#include "cli/output.h"

#include "base/memory.h"
#include "base/platform.h"
#include "base/text.h"
#include "cli/progress.h"
#include "cli/sink.h"
#include "cli/summary.h"
#include "scan/history.h"
#include "table/tsv.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { TEXT_BYTES = 128 << 10, FRESH_MILLISECONDS = 1000 };

#define RELAYED "aborted upstream: "

struct output {
    struct sink sink;
    bool is_open;

    /* Text and bytes */
    struct buffer pending;
    int64_t flushed_at;
    bool ends_line;
    struct table_layout layout;

    /* A .tsb stream */
    bool has_stream;
    tsb_writer *writer;
    struct summary *summary; /* for a terminal, with the pipe that leads to it */
    FILE *summary_pipe;
    struct buffer upstream; /* of the latest provenance */
    bool has_provenance;
    struct buffer empty_inputs; /* their commands */
    _Atomic bool muted;
};

static struct output *opened(struct tool *tool)
{
    if (!tool->output && (tool->output = allocate(1, sizeof *tool->output))) {
        tool->output->is_open = sink_open(&tool->output->sink, tool->output_path);
        tool->output->flushed_at = coarse_milliseconds();
    }
    return tool->output && tool->output->is_open ? tool->output : NULL;
}

static bool named_with(const struct tool *tool, const char *ending)
{
    return tool->output_path && ends_with(tool->output_path, ending);
}

/* Whether the output's name ends in a dot and one of these words, which are followed by spaces. */
static bool named_with_any(const struct tool *tool, const char *endings)
{
    const char *dot = tool->output_path ? strrchr(tool->output_path, '.') : NULL;
    for (size_t length; dot && (length = strcspn(endings, " ")); endings += length + 1)
        if (strlen(dot + 1) == length && strncasecmp(dot + 1, endings, length) == 0)
            return true;
    return false;
}

/* The endings of well-known formats that the tool, as it was called, does write. */
static const char *own_endings(const struct tool *tool)
{
    if (tool->draws)
        return "png svg pdf gif dot gv ";
    if (tool->writes_page)
        return "html htm ";
    const struct option_spec *to = tool->options;
    while (to && to->parse && !(to->name && strcmp(to->name, "to") == 0))
        to++;
    if (!to || !to->parse)
        return tool->form == FORM_TSV ? "csv " : "";
    struct shell_word format = option_argument(tool->command, "--to");
    if (!format.text)
        return named_with(tool, ".trace.yaml") ? "yaml " : "csv md markdown tex jsonl dot gv ";
    return shell_word_is(format, "jsonl")      ? "jsonl ndjson "
           : shell_word_is(format, "csv")      ? "csv "
           : shell_word_is(format, "markdown") ? "md markdown "
           : shell_word_is(format, "latex")    ? "tex "
           : shell_word_is(format, "dot")      ? "dot gv "
           : shell_word_is(format, "posthoc")  ? "yaml yml "
                                               : "";
}

static bool check_format(const struct tool *tool)
{
    static const struct {
        const char *endings, *problem;
    } promises[] = {
        {"gz ", "output is not gzipped; pipe it through gzip"},
        {"xz zst bz2 lz4 zip 7z tar tgz ", "output is not compressed so; pipe it to a compressor"},
        {"png svg pdf gif ", "this tool draws no figures; pipe it to ts-plot"},
        {"jpg jpeg webp bmp tif tiff eps ps mp4 ",
         "figures are .png, .svg, .pdf or .gif, from ts-plot"},
        {"csv md markdown tex ",
         "the output is not in that format; ts-view --to writes csv, markdown and latex"},
        {"jsonl ndjson dot gv yaml yml ",
         "the output is not in that format; ts-view --to writes jsonl, dot and posthoc (YAML)"},
        {"html htm ", "this tool writes no page; ts-explore makes one of a trace"},
        {"json ", "no tool writes one JSON document; ts-view writes .jsonl, with an object a line"},
        {"parquet pq arrow feather orc avro h5 hdf5 npy npz pkl pickle rds rda rdata mat dta sav "
         "sqlite sqlite3 db duckdb sql xlsx xls ods docx odt rtf rst xml "
         "toml graphml ",
         "no tool writes that format; write .tsv, and convert it"}};
    for (size_t i = 0; i < COUNT_OF(promises); i++)
        if (named_with_any(tool, promises[i].endings) && !named_with_any(tool, own_endings(tool)))
            return fail("%s: %s", tool->output_path, promises[i].problem);
    return true;
}

/* A file's ending must not promise what it will not hold. */
static bool check_ending(const struct tool *tool)
{
    if (!check_format(tool))
        return false;
    if (tool->product == PRODUCT_BYTES)
        return !named_with(tool, ".tsb") ||
               fail("%s: the output is not a .tsb stream; choose another name", tool->output_path);
    if (!makes_table(tool) && (named_with(tool, ".tsv") || tool->form == FORM_TSV))
        return fail("problems and traces leave in binary; pipe them to ts-view for TSV");
    return true;
}

/* With `>> input`, output could reach that file before the tool opens it and notices. */
static bool check_appending(const struct tool *tool)
{
    struct stat status;
    for (size_t i = 0; tool->output->sink.appends && i < tool->operand_count; i++)
        if (stat(tool->operands[i], &status) == 0 && !check_not_output(tool->operands[i], &status))
            return false;
    return true;
}

bool output_open(struct tool *tool)
{
    return check_ending(tool) && opened(tool) && check_appending(tool);
}

bool output_is_binary(const struct tool *tool)
{
    if (!makes_table(tool))
        return tool->product != PRODUCT_BYTES;
    if (tool->form != FORM_USUAL)
        return tool->form == FORM_BINARY;
    if (named_with(tool, ".tsb") || named_with(tool, ".tsv"))
        return named_with(tool, ".tsb");
    return tool->product == PRODUCT_PIPED_TABLE && tool->output && tool->output->sink.is_pipe;
}

bool output_is_terminal(const struct tool *tool)
{
    return tool->output && tool->output->sink.is_terminal;
}

struct table_layout *output_table_layout(struct tool *tool)
{
    struct output *output = opened(tool);
    return output ? &output->layout : NULL;
}

/* ---- Text and bytes ---- */

/* Sends the first `size` bytes that are waiting. */
static bool send_text(struct output *output, size_t size)
{
    struct buffer *pending = &output->pending;
    if (size == 0)
        return true;
    if (output->sink.is_terminal)
        progress_clear();
    output->flushed_at = coarse_milliseconds();
    bool sent = sink_write(&output->sink, pending->bytes, size);
    output->ends_line = sent && pending->bytes[size - 1] == '\n';
    pending->size = sent ? pending->size - size : 0;
    memmove(pending->bytes, pending->bytes + size, pending->size);
    return sent || fail("%s: cannot write: %s", output->sink.name, strerror(errno));
}

/* Text has no end mark, so a killed tool's output could pass for whole. To prevent that, the last
 * cell or closing brace is held back until more follows, which leaves a row that readers refuse. */
static size_t size_without_last_cell(const struct buffer *text)
{
    for (size_t at = text->size; at-- > 0 && (text->bytes[at] != '\n' || at + 1 == text->size);)
        if (text->bytes[at] == '\t')
            return at;
    return text->size > strlen("}\n") ? text->size - strlen("}\n") : 0;
}

static bool flush(struct output *output)
{
    const struct buffer *pending = &output->pending;
    size_t size = output->sink.is_terminal ? pending->size : size_without_last_cell(pending);
    return !pending->failed && send_text(output, size);
}

bool output_keep_fresh(struct tool *tool)
{
    struct output *output = tool->output;
    bool stale = coarse_milliseconds() - output->flushed_at >= FRESH_MILLISECONDS;
    return !(stale || output->sink.is_terminal) || flush(output);
}

bool output_flush(struct tool *tool)
{
    struct output *output = tool->output;
    return output->writer ? output_check(tool, tsb_flush(output->writer)) : flush(output);
}

char *output_room(struct tool *tool, size_t size)
{
    struct output *output = opened(tool);
    if (!output || (output->pending.size >= TEXT_BYTES && !flush(output)))
        return NULL;
    return buffer_room(&output->pending, size);
}

void output_advance(struct tool *tool, const char *end)
{
    tool->output->pending.size = (size_t)(end - tool->output->pending.bytes);
}

bool output_bytes(struct tool *tool, const void *bytes, size_t size)
{
    if (!output_room(tool, size))
        return false;
    buffer_append(&tool->output->pending, bytes, size);
    return true;
}

bool output_printf(struct tool *tool, const char *format, ...)
{
    if (!output_room(tool, 0))
        return false;
    va_list arguments;
    va_start(arguments, format);
    buffer_vprintf(&tool->output->pending, format, arguments);
    va_end(arguments);
    return !tool->output->pending.failed;
}

/* Allocates nothing, since the failure may be a lack of memory. */
static void write_failure_line(struct output *output, const char *message)
{
    char line[1024], *end = line;
    (void)send_text(output, output->pending.size);
    end = stpcpy(end, output->ends_line ? TSV_FAILURE_MARK : "\n" TSV_FAILURE_MARK);
    for (; *message && end < line + sizeof line - sizeof TSV_FAILURE_END; message++)
        *end++ = (char)(*message == '"' ? '\'' : *message);
    end = stpcpy(end, TSV_FAILURE_END);
    (void)!sink_write(&output->sink, line, (size_t)(end - line));
}

/* ---- A .tsb stream ---- */

static bool write_stream(void *context, const void *bytes, size_t size)
{
    struct output *output = context;
    return output->muted || sink_write(&output->sink, bytes, size);
}

tsb_writer *output_writer(struct tool *tool)
{
    struct output *output = opened(tool);
    if (!output || output->has_stream)
        return output ? output->writer : NULL;
    output->has_stream = true;
    tsb_kind kind = makes_table(tool)                   ? TSB_TABLES
                    : tool->product == PRODUCT_PROBLEMS ? TSB_PROBLEMS
                                                        : TSB_TRACES;
    if (!output->sink.is_terminal)
        output->writer = tsb_writer_to(write_stream, output, kind);
    else if ((output->summary = summary_start(&output->summary_pipe)))
        output->writer = tsb_writer_new(output->summary_pipe, kind);
    if (!output->writer)
        record_failure("out of memory");
    return output->writer;
}

bool output_check(struct tool *tool, tsb_status status)
{
    return status == TSB_OK ||
           fail("%s: %s", tool->output->sink.name, tsb_writer_error(tool->output->writer));
}

bool output_provenance(struct tool *tool, const char *upstream)
{
    if (!output_is_binary(tool))
        return true;
    tsb_writer *writer = output_writer(tool);
    if (!writer)
        return false;
    struct buffer *latest = &tool->output->upstream;
    upstream = upstream ? upstream : "";
    if (tool->output->has_provenance && strcmp(buffer_text(latest), upstream) == 0)
        return true;
    tool->output->has_provenance = true;
    latest->size = 0;
    buffer_append_text(latest, upstream);
    bool needs_break = *upstream && !ends_with(upstream, "\n");
    char *commands = format_text("%s%s%s", upstream, needs_break ? "\n" : "", tool->command);
    bool written =
        commands && !latest->failed && output_check(tool, tsb_write_commands(writer, commands));
    free(commands);
    return written;
}

bool output_note_empty_input(struct output *output, const char *commands)
{
    buffer_printf(&output->empty_inputs, "%s\n", commands);
    return !output->empty_inputs.failed;
}

static void close_stream(struct output *output)
{
    tsb_writer_free(output->writer);
    if (output->summary) {
        fclose(output->summary_pipe);
        summary_finish(output->summary, &output->pending);
    }
    output->has_stream = false;
    output->writer = NULL;
    output->summary = NULL;
}

/* ---- Ending ---- */

/* A tool whose product is binary may have printed a listing instead. */
static bool holds_stream(const struct tool *tool)
{
    return tool->output->has_stream || (output_is_binary(tool) && !tool->output->pending.bytes);
}

bool output_complete(struct tool *tool)
{
    struct output *output = opened(tool);
    if (!output)
        return false;
    if (holds_stream(tool)) {
        /* An empty shard must still say which shard it is. */
        if (!output->has_provenance && output->empty_inputs.size &&
            !output_provenance(tool, buffer_text(&output->empty_inputs)))
            return false;
        tsb_writer *writer = output_writer(tool);
        if (!writer || !output_check(tool, tsb_finish(writer)))
            return false;
        close_stream(output);
    }
    return !has_failed() && send_text(output, output->pending.size) && sink_commit(&output->sink);
}

void output_abandon(struct tool *tool)
{
    char message[1024];
    /* The first cause goes down the pipe unchanged, not wrapped again by each stage. */
    const char *relayed = strstr(failure_text(), RELAYED);
    if (relayed)
        snprintf(message, sizeof message, "%s", relayed + strlen(RELAYED));
    else
        snprintf(message, sizeof message, "%s: %.900s", tool->name, failure_text());
    struct output *output = opened(tool);
    if (!output || output->sink.partial || output->sink.is_terminal || output->sink.descriptor < 0)
        return;
    /* A file that is being added to is still whole if nothing has reached it. */
    output->muted = output->sink.appends && !output->sink.written;
    if (holds_stream(tool) && output_writer(tool))
        tsb_abort(output->writer, message);
    else if (!output->has_stream && output->sink.written)
        write_failure_line(output, message);
}

void output_close(struct tool *tool)
{
    struct output *output = tool->output;
    if (!output)
        return;
    close_stream(output);
    sink_close(&output->sink);
    buffer_free(&output->pending);
    buffer_free(&output->layout.header);
    free(output->layout.plain);
    buffer_free(&output->upstream);
    buffer_free(&output->empty_inputs);
    free(output);
    tool->output = NULL;
}
