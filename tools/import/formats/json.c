/* JSON Lines, and Posthoc's JSON. */
#include "base/interrupt.h"
#include "base/memory.h"
#include "base/text.h"
#include "import/document.h"
#include "import/json_memory.h"
#include "import/log_format.h"
#include "table/tsv.h"

#include <inttypes.h>
#include <string.h>
#include <yajl/yajl_parse.h>

enum { CHUNK_BYTES = 64 << 10, LONGEST_WORD = sizeof "-Infinity" - 1 };

struct reader {
    struct source *source;
    struct document *document;
    yajl_handle parser;
    uint64_t line;
    bool in_text; /* the last quote that the parser was given ended no text */
};

static struct document *document_of(void *reader)
{
    return ((struct reader *)reader)->document;
}

static int on_null(void *reader)
{
    return document_scalar(document_of(reader), "", 0);
}

static int on_boolean(void *reader, int value)
{
    return document_scalar(document_of(reader), value ? "1" : "0", 1);
}

static int on_number(void *reader, const char *text, size_t length)
{
    return document_scalar(document_of(reader), text, length);
}

static int on_string(void *reader, const unsigned char *text, size_t length)
{
    ((struct reader *)reader)->in_text = false;
    return memchr(text, '\0', length)
               ? fail("a text holds a NUL character")
               : document_scalar(document_of(reader), (const char *)text, length);
}

static int on_key(void *reader, const unsigned char *text, size_t length)
{
    ((struct reader *)reader)->in_text = false;
    return document_key(document_of(reader), (const char *)text, length);
}

static int on_object(void *reader)
{
    return document_open(document_of(reader), false);
}

static int on_list(void *reader)
{
    return document_open(document_of(reader), true);
}

static int on_close(void *reader)
{
    return document_close(document_of(reader));
}

static const yajl_callbacks callbacks = {
    .yajl_null = on_null,
    .yajl_boolean = on_boolean,
    .yajl_number = on_number,
    .yajl_string = on_string,
    .yajl_start_map = on_object,
    .yajl_map_key = on_key,
    .yajl_end_map = on_close,
    .yajl_start_array = on_list,
    .yajl_end_array = on_close,
};

static uint64_t count_lines(const char *bytes, size_t size)
{
    uint64_t lines = 0;
    for (const char *end = bytes + size; (bytes = memchr(bytes, '\n', (size_t)(end - bytes)));
         bytes++)
        lines++;
    return lines;
}

static bool refuse(const struct reader *reader)
{
    unsigned char *error = has_failed() ? NULL : yajl_get_error(reader->parser, 0, NULL, 0);
    if (error) {
        const char *cause = (const char *)error;
        record_failure("not valid JSON (%.*s)", (int)strcspn(cause, ".\n"), cause);
        yajl_free_error(reader->parser, error);
    }
    return fail_in("%s:%" PRIu64, source_name(reader->source), reader->line);
}

static bool feed(struct reader *reader, const char *text, const char *end)
{
    size_t size = (size_t)(end - text);
    bool ok = yajl_parse(reader->parser, (const unsigned char *)text, size) == yajl_status_ok;
    size_t consumed = ok ? size : yajl_get_bytes_consumed(reader->parser);
    reader->line += count_lines(text, consumed < size ? consumed : size);
    return ok;
}

/* The last quote goes in by itself, since whether it ends a text shows in what the parser says. */
static bool feed_noting_quotes(struct reader *reader, const char *text, const char *end)
{
    const char *quote = memrchr(text, '"', (size_t)(end - text));
    if (!quote)
        return feed(reader, text, end);
    if (!feed(reader, text, quote))
        return false;
    reader->in_text = true;
    return feed(reader, quote, quote + 1) && feed(reader, quote + 1, end);
}

/* Python writes NaN, Infinity and -Infinity bare, which is not JSON, so they are given quotes.
 * The chunk has a NUL at or after its end. */
static bool feed_chunk(struct reader *reader, const char *text, const char *end)
{
    static const char quote[] = "\"";
    for (const char *at = text; (at = strpbrk(at, "NI")) && at < end; at++) {
        const char *word = *at == 'N' ? "NaN" : "Infinity";
        if (at[1] != word[1] || !starts_with(at, word))
            continue;
        const char *start = at - (at > text && at[-1] == '-'), *after = at + strlen(word);
        if (!feed_noting_quotes(reader, text, start))
            return false;
        size_t quotes = !reader->in_text;
        if (!feed(reader, quote, quote + quotes) || !feed(reader, start, after) ||
            !feed(reader, quote, quote + quotes))
            return false;
        text = after;
        at = after - 1;
    }
    return feed_noting_quotes(reader, text, end);
}

/* How many bytes at the end may be the start of such a word, and must wait for the rest. */
static size_t unfinished_word(const char *chunk, size_t size)
{
    static const char *const words[] = {"-Infinity", "Infinity", "NaN"};
    for (size_t length = size < LONGEST_WORD ? size : LONGEST_WORD; length > 0; length--)
        for (size_t i = 0; i < COUNT_OF(words); i++)
            if (length <= strlen(words[i]) && memcmp(chunk + size - length, words[i], length) == 0)
                return length;
    return 0;
}

static bool parse(struct reader *reader)
{
    char chunk[LONGEST_WORD + CHUNK_BYTES + 1];
    size_t held = 0;
    for (ptrdiff_t got = 1; got > 0 && !interrupted();) {
        if ((got = source_read(reader->source, chunk + held, CHUNK_BYTES)) < 0)
            return false;
        size_t size = held + (size_t)got;
        chunk[size] = '\0';
        held = got ? unfinished_word(chunk, size) : 0;
        if (!document_allow(reader->document, (size_t)got))
            return refuse(reader);
        if (!feed_chunk(reader, chunk, chunk + size - held)) {
            if (strstr(chunk, "\n" TSV_FAILURE_MARK))
                record_failure("the input is incomplete, since the tool that wrote it failed");
            return refuse(reader);
        }
        memmove(chunk, chunk + size - held, held);
    }
    if (interrupted())
        return true;
    if (reader->document->depth > 0)
        record_failure("the JSON ends early, so the log is incomplete");
    return (!has_failed() && yajl_complete_parse(reader->parser) == yajl_status_ok) ||
           refuse(reader);
}

static bool parse_within(struct json_memory *memory, struct reader *reader)
{
    if (setjmp(memory->exhausted))
        return fail("out of memory");
    yajl_alloc_funcs functions = json_memory_functions(memory);
    reader->parser = yajl_alloc(&callbacks, &functions, reader);
    yajl_config(reader->parser, yajl_allow_multiple_values, 1);
    yajl_config(reader->parser, yajl_allow_comments, 1);
    yajl_config(reader->parser, yajl_dont_validate_strings, 1);
    return parse(reader);
}

bool read_json(struct source *source, const struct import_settings *settings,
               struct builder *builder)
{
    struct json_memory memory = {0};
    struct reader reader = {source, document_new(settings, builder, false), .line = 1};
    bool ok = reader.document && parse_within(&memory, &reader) &&
              records_finish(reader.document->records, source);
    json_memory_free(&memory);
    document_free(reader.document);
    return ok;
}
