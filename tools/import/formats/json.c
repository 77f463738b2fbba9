/* JSON Lines, and Posthoc's JSON. This is the only file that uses yajl. */
#include "base/interrupt.h"
#include "base/memory.h"
#include "base/text.h"
#include "import/document.h"
#include "import/log_format.h"
#include "table/tsv.h"

#include <inttypes.h>
#include <setjmp.h>
#include <stddef.h>
#include <stdlib.h>
#include <yajl/yajl_parse.h>

enum { CHUNK_BYTES = 64 << 10, LONGEST_WORD = sizeof "-Infinity" - 1 };

/* What comes before each block of memory that yajl has. */
union block_header {
    struct {
        union block_header *before, *after;
    };
    max_align_t alignment;
};

struct json_reader {
    struct source *source;
    struct document *document;
    yajl_handle parser;
    uint64_t line;
    bool in_text;      /* the last quote that the parser was given ended no text */
    bool in_bare_word; /* the quotes are not the log's own */
    struct buffer chunk;
    /* yajl has no way to report that memory ran out, so control then jumps to `exhausted`. Its
     * blocks are kept in a ring, so that they can be freed without it. */
    jmp_buf exhausted;
    union block_header blocks;
};

static void *resize_block(void *context, void *block, size_t size)
{
    struct json_reader *reader = context;
    union block_header *header =
        realloc(block ? (union block_header *)block - 1 : NULL, sizeof *header + size);
    if (!header)
        longjmp(reader->exhausted, 1);
    if (!block) {
        header->before = &reader->blocks;
        header->after = reader->blocks.after;
    }
    header->before->after = header->after->before = header;
    return header + 1;
}

static void *allocate_block(void *context, size_t size)
{
    return resize_block(context, NULL, size);
}

static void free_block(void *context, void *block)
{
    (void)context;
    if (!block)
        return;
    union block_header *header = (union block_header *)block - 1;
    header->before->after = header->after;
    header->after->before = header->before;
    free(header);
}

static struct document *document_of(void *reader)
{
    return ((struct json_reader *)reader)->document;
}

static int on_null(void *reader)
{
    return document_scalar(document_of(reader), "", 0, false);
}

static int on_boolean(void *reader, int value)
{
    return document_truth(document_of(reader), value);
}

static int on_number(void *reader, const char *text, size_t length)
{
    return document_scalar(document_of(reader), text, length, false);
}

static int on_string(void *reader, const unsigned char *text, size_t length)
{
    ((struct json_reader *)reader)->in_text = false;
    return memchr(text, '\0', length)
               ? fail("a text holds a NUL character")
               : document_scalar(document_of(reader), (const char *)text, length,
                                 !((struct json_reader *)reader)->in_bare_word);
}

static int on_key(void *reader, const unsigned char *text, size_t length)
{
    ((struct json_reader *)reader)->in_text = false;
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

static bool refuse(const struct json_reader *reader)
{
    unsigned char *error = has_failed() ? NULL : yajl_get_error(reader->parser, 0, NULL, 0);
    if (error) {
        const char *cause = (const char *)error;
        record_failure("not valid JSON (%.*s)", (int)strcspn(cause, ".\n"), cause);
        yajl_free_error(reader->parser, error);
    }
    return fail_in("%s:%" PRIu64, source_name(reader->source), reader->line);
}

static bool feed_at_once(struct json_reader *reader, const char *text, const char *end)
{
    reader->document->records->line = reader->line;
    size_t size = (size_t)(end - text);
    bool ok = yajl_parse(reader->parser, (const unsigned char *)text, size) == yajl_status_ok;
    size_t consumed = ok ? size : yajl_get_bytes_consumed(reader->parser);
    reader->line += count_lines(text, consumed < size ? consumed : size);
    return ok;
}

/* Rows that wait to be put in order must know their lines. */
static bool feed(struct json_reader *reader, const char *text, const char *end)
{
    bool by_line = reader->document->records->fields.settings->order == ORDER_POST;
    for (const char *last; by_line && (last = memchr(text, '\n', (size_t)(end - text)));
         text = last + 1)
        if (!feed_at_once(reader, text, last + 1))
            return false;
    return feed_at_once(reader, text, end);
}

/* The last quote goes in by itself, since whether it ends a text shows in what the parser says. */
static bool feed_noting_quotes(struct json_reader *reader, const char *text, const char *end)
{
    const char *quote = memrchr(text, '"', (size_t)(end - text));
    if (!quote)
        return feed(reader, text, end);
    if (!feed(reader, text, quote))
        return false;
    reader->in_text = true;
    return feed(reader, quote, quote + 1) && feed(reader, quote + 1, end);
}

/* The quote that ends the text in which `at` lies, or `end`. */
static const char *end_of_text(const char *at, const char *end)
{
    while (at < end && *at != '"')
        at += 1 + (*at == '\\' && at + 1 < end);
    return at;
}

/* Python writes NaN, Infinity and -Infinity bare, which is not JSON, so they are given quotes.
 * The chunk has a NUL at or after its end. */
static bool feed_chunk(struct json_reader *reader, const char *text, const char *end)
{
    static const char quote[] = "\"";
    for (const char *at = text; (at = strpbrk(at, "NI")) && at < end; at++) {
        const char *word = *at == 'N' ? "NaN" : "Infinity";
        if (at[1] != word[1] || !starts_with(at, word))
            continue;
        const char *start = at - (at > text && at[-1] == '-'), *after = at + strlen(word);
        if (!feed_noting_quotes(reader, text, start))
            return false;
        if (reader->in_text) {
            text = start;
            at = end_of_text(at, end) - 1;
            continue;
        }
        reader->in_bare_word = true;
        if (!feed(reader, quote, quote + 1) || !feed(reader, start, after) ||
            !feed(reader, quote, quote + 1))
            return false;
        reader->in_bare_word = false;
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

/* yajl starts an unfinished value afresh each time it is given more. So that a long one takes
 * linear time, chunks grow with what has come of that value, while staying within the limit.
 * Returns the bytes added to the chunk, or -1. */
static ptrdiff_t read_chunk(struct json_reader *reader)
{
    size_t least = reader->document->bytes_unheard, added = 0;
    if (least > SOURCE_MAX_LINE / 2)
        least = SOURCE_MAX_LINE / 16;
    else
        least = least > CHUNK_BYTES ? least / 2 : 1;
    for (ptrdiff_t got = 1; got > 0 && added < least; added += (size_t)got) {
        char *room = buffer_room(&reader->chunk, CHUNK_BYTES + 1);
        if (!room || (got = source_read(reader->source, room, CHUNK_BYTES)) < 0)
            return -1;
        room[got] = '\0';
        reader->chunk.size += (size_t)got;
    }
    return (ptrdiff_t)added;
}

static bool parse(struct json_reader *reader)
{
    for (ptrdiff_t got = 1; got > 0 && !interrupted();) {
        if ((got = read_chunk(reader)) < 0)
            return false;
        char *chunk = reader->chunk.bytes;
        size_t size = reader->chunk.size, held = got ? unfinished_word(chunk, size) : 0;
        if (!document_allow(reader->document, (size_t)got))
            return refuse(reader);
        if (!feed_chunk(reader, chunk, chunk + size - held)) {
            if (strstr(chunk, "\n" TSV_FAILURE_MARK))
                record_failure("the input is incomplete, since the tool that wrote it failed");
            return refuse(reader);
        }
        memmove(chunk, chunk + size - held, held);
        reader->chunk.size = held;
    }
    if (interrupted())
        return true;
    if (reader->document->depth > 0)
        record_failure("the JSON ends early, so the log is incomplete");
    return (!has_failed() && yajl_complete_parse(reader->parser) == yajl_status_ok) ||
           refuse(reader);
}

static bool parse_within_memory(struct json_reader *reader)
{
    if (setjmp(reader->exhausted))
        return fail("out of memory");
    yajl_alloc_funcs functions = {allocate_block, resize_block, free_block, reader};
    reader->parser = yajl_alloc(&callbacks, &functions, reader);
    yajl_config(reader->parser, yajl_allow_multiple_values, 1);
    yajl_config(reader->parser, yajl_allow_comments, 1);
    yajl_config(reader->parser, yajl_dont_validate_strings, 1);
    return parse(reader);
}

static bool read_json(struct source *source, const char *sample,
                      const struct import_settings *settings, struct run_builder *builder)
{
    (void)sample;
    struct json_reader reader = {source, document_new(settings, builder, false), .line = 1};
    reader.blocks.before = reader.blocks.after = &reader.blocks;
    if (reader.document && import_format_is(settings, &posthoc_format))
        fields_reset(&reader.document->records->fields, true);
    bool ok = reader.document && parse_within_memory(&reader) &&
              records_finish(reader.document->records, source);
    for (union block_header *block = reader.blocks.after, *next; block != &reader.blocks;
         block = next) {
        next = block->after;
        free(block);
    }
    buffer_free(&reader.chunk);
    document_free(reader.document);
    return ok;
}

/* A title in brackets, such as "[run 1]", is not a list of objects. */
static bool recognises_json(const char *text)
{
    while (starts_with(text, "//"))
        text = next_sample_line(text);
    const char *second = *text ? text + 1 + strspn(text + 1, " \t\r\n") : text;
    return (*text == '{' && strchr("\"}", *second)) || (*text == '[' && strchr("{]", *second));
}

const struct log_format jsonl_format = {
    .recognises = recognises_json, .read = read_json, .has_rows = true};
