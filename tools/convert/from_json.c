/* JSON Lines, and Posthoc's JSON. */
#include "cli/interrupt.h"
#include "cli/tsv.h"
#include "convert/document.h"
#include "convert/formats.h"
#include "convert/json_memory.h"

#include <inttypes.h>
#include <string.h>
#include <yajl/yajl_parse.h>

enum { CHUNK_BYTES = 64 << 10 };

static int on_null(void *document)
{
    return document_scalar(document, "", 0);
}

static int on_boolean(void *document, int value)
{
    return document_scalar(document, value ? "1" : "0", 1);
}

static int on_number(void *document, const char *text, size_t length)
{
    return document_scalar(document, text, length);
}

static int on_string(void *document, const unsigned char *text, size_t length)
{
    return memchr(text, '\0', length) ? fail("a text holds a NUL character")
                                      : document_scalar(document, (const char *)text, length);
}

static int on_key(void *document, const unsigned char *text, size_t length)
{
    return document_key(document, (const char *)text, length);
}

static int on_object(void *document)
{
    return document_open(document, false);
}

static int on_list(void *document)
{
    return document_open(document, true);
}

static int on_close(void *document)
{
    return document_close(document);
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

static uint64_t count_lines(const unsigned char *bytes, size_t size)
{
    uint64_t lines = 0;
    for (const unsigned char *end = bytes + size;
         (bytes = memchr(bytes, '\n', (size_t)(end - bytes))); bytes++)
        lines++;
    return lines;
}

static bool refuse(yajl_handle parser, const struct source *source, uint64_t line)
{
    unsigned char *error = has_failed() ? NULL : yajl_get_error(parser, 0, NULL, 0);
    if (error) {
        const char *cause = (const char *)error;
        int length = (int)strcspn(cause, ".\n");
        record_failure("not valid JSON (%.*s)%s", length, cause,
                       strstr(cause, "invalid char in json")
                           ? "; write NaN as null, infinity as \"Inf\""
                           : "");
        yajl_free_error(parser, error);
    }
    return fail_in("%s:%" PRIu64, source_name(source), line);
}

static bool parse(yajl_handle parser, struct source *source, struct document *document)
{
    unsigned char chunk[CHUNK_BYTES];
    uint64_t line = 1;
    ptrdiff_t got;
    while ((got = source_read(source, chunk, sizeof chunk)) > 0) {
        size_t size = (size_t)got;
        if (!document_allow(document, size))
            return refuse(parser, source, line);
        if (yajl_parse(parser, chunk, size) != yajl_status_ok) {
            if (memmem(chunk, size, "\n" TSV_FAILURE_MARK, sizeof TSV_FAILURE_MARK))
                record_failure("the input is incomplete, since the tool that wrote it failed");
            size_t consumed = yajl_get_bytes_consumed(parser);
            return refuse(parser, source,
                          line + count_lines(chunk, consumed < size ? consumed : size));
        }
        line += count_lines(chunk, size);
        if (interrupted())
            break;
    }
    if (got < 0 || interrupted())
        return got >= 0;
    if (document->depth > 0)
        record_failure("the JSON ends early, so the log is incomplete");
    return (!has_failed() && yajl_complete_parse(parser) == yajl_status_ok) ||
           refuse(parser, source, line);
}

static bool parse_within(struct json_memory *memory, struct source *source,
                         struct document *document)
{
    if (setjmp(memory->exhausted))
        return fail("out of memory");
    yajl_alloc_funcs functions = json_memory_functions(memory);
    yajl_handle parser = yajl_alloc(&callbacks, &functions, document);
    yajl_config(parser, yajl_allow_multiple_values, 1);
    yajl_config(parser, yajl_allow_comments, 1);
    yajl_config(parser, yajl_dont_validate_strings, 1);
    return parse(parser, source, document);
}

bool read_json(struct source *source, const struct import_settings *settings,
               struct builder *builder)
{
    struct json_memory memory = {0};
    struct document *document = document_new(settings, builder, false);
    bool ok = document && parse_within(&memory, source, document) &&
              records_finish(document->records, source);
    json_memory_free(&memory);
    document_free(document);
    return ok;
}
