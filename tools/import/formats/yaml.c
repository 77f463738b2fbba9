/* Posthoc's YAML. This is the only file that uses libyaml. */
#include "base/interrupt.h"
#include "base/memory.h"
#include "base/text.h"
#include "import/document.h"
#include "import/log_format.h"

#include <string.h>
#include <yaml.h>

struct yaml_reader {
    struct source *source;
    struct document *document;
    /* libyaml reports keys and values alike, so this tells them apart at each depth. */
    enum expected { EXPECT_ITEM, EXPECT_KEY, EXPECT_VALUE } expected[MOST_NESTING + 1];
    /* Dumpers write a value that they meet twice as an alias, so anchored ones are kept. */
    struct dictionary anchors;
    struct buffer anchored;
    size_t *starts, start_capacity, recording_from;
    bool recording;
};

static int read_bytes(void *context, unsigned char *buffer, size_t size, size_t *size_read)
{
    struct yaml_reader *reader = context;
    ptrdiff_t got = source_read(reader->source, buffer, size);
    *size_read = got > 0 ? (size_t)got : 0;
    return got >= 0 && !interrupted() && document_allow(reader->document, *size_read);
}

static bool is_null(const yaml_event_t *event)
{
    const char *text = (const char *)event->data.scalar.value;
    return event->data.scalar.style == YAML_PLAIN_SCALAR_STYLE &&
           (!strcmp(text, "~") || !strcasecmp(text, "null"));
}

static bool at_field(const struct document *document)
{
    return document->field && document->depth == document->record_depth;
}

static bool begin_anchor(struct yaml_reader *reader, const yaml_char_t *anchor)
{
    size_t number;
    if (!anchor || !at_field(reader->document))
        return true;
    if (!dictionary_add(&reader->anchors, (const char *)anchor, &number) ||
        !RESERVE(reader->starts, reader->start_capacity, number + 1))
        return false;
    reader->starts[number] = reader->anchored.size;
    reader->recording_from = reader->document->texts.size;
    reader->recording = true;
    return true;
}

static bool end_anchor(struct yaml_reader *reader)
{
    const struct buffer *texts = &reader->document->texts;
    if (!reader->recording || !at_field(reader->document))
        return true;
    reader->recording = false;
    buffer_append(&reader->anchored, texts->bytes + reader->recording_from,
                  texts->size - reader->recording_from);
    buffer_append_char(&reader->anchored, '\0');
    return !reader->anchored.failed;
}

static bool take_alias(struct yaml_reader *reader, const char *anchor)
{
    struct document *document = reader->document;
    const struct log_field *field = document->field;
    size_t number = dictionary_find(&reader->anchors, anchor);
    if (number != NOT_IN_DICTIONARY && !reader->recording) {
        const char *text = reader->anchored.bytes + reader->starts[number];
        return document_scalar(document, text, strlen(text), false) && document_allow(document, 0);
    }
    bool matters = field ? field->role != ROLE_IGNORED || field->in_state
                         : document->in_events || document->events_follow;
    return !matters ||
           fail("the alias *%.60s is not of an earlier event's value; write it out", anchor);
}

static bool take_collection(struct yaml_reader *reader, const yaml_event_t *event)
{
    bool is_list = event->type == YAML_SEQUENCE_START_EVENT;
    if (!begin_anchor(reader, is_list ? event->data.sequence_start.anchor
                                      : event->data.mapping_start.anchor) ||
        !document_open(reader->document, is_list))
        return false;
    reader->expected[reader->document->depth] = is_list ? EXPECT_ITEM : EXPECT_KEY;
    return true;
}

static bool take_node(struct yaml_reader *reader, const yaml_event_t *event)
{
    struct document *document = reader->document;
    enum expected *expected = &reader->expected[document->depth];
    bool is_key = *expected == EXPECT_KEY;
    if (*expected != EXPECT_ITEM)
        *expected = is_key ? EXPECT_VALUE : EXPECT_KEY;
    if (event->type == YAML_ALIAS_EVENT)
        return take_alias(reader, (const char *)event->data.alias.anchor);
    if (event->type != YAML_SCALAR_EVENT)
        return take_collection(reader, event);
    const char *text = (const char *)event->data.scalar.value;
    size_t length = event->data.scalar.length;
    if (strlen(text) != length)
        return fail("a text holds a NUL character");
    if (is_key)
        return document_key(document, text, length);
    return begin_anchor(reader, event->data.scalar.anchor) &&
           document_scalar(document, text, is_null(event) ? 0 : length,
                           event->data.scalar.style != YAML_PLAIN_SCALAR_STYLE) &&
           end_anchor(reader);
}

static bool take_event(struct yaml_reader *reader, const yaml_event_t *event)
{
    switch (event->type) {
    case YAML_SCALAR_EVENT:
    case YAML_ALIAS_EVENT:
    case YAML_SEQUENCE_START_EVENT:
    case YAML_MAPPING_START_EVENT:
        return take_node(reader, event);
    case YAML_SEQUENCE_END_EVENT:
    case YAML_MAPPING_END_EVENT:
        return document_close(reader->document) && end_anchor(reader);
    default:
        return true;
    }
}

static bool refuse(const yaml_parser_t *parser, const struct source *source)
{
    if (parser->error == YAML_MEMORY_ERROR)
        return fail("out of memory");
    bool placed = parser->error != YAML_READER_ERROR;
    record_failure("not valid YAML (%s)", parser->problem);
    return fail_in("%s:%zu", source_name(source),
                   (placed ? parser->problem_mark.line : parser->mark.line) + 1);
}

static bool parse(yaml_parser_t *parser, struct yaml_reader *reader)
{
    size_t record_line = 0;
    for (bool ended = false; !ended;) {
        yaml_event_t event;
        if (!yaml_parser_parse(parser, &event))
            return interrupted() || refuse(parser, reader->source);
        const struct document *document = reader->document;
        if (!document->record_depth || document->depth < document->record_depth)
            record_line = event.start_mark.line + 1;
        bool ok = take_event(reader, &event);
        ended = event.type == YAML_STREAM_END_EVENT;
        yaml_event_delete(&event);
        if (!ok)
            return fail_in("%s:%zu", source_name(reader->source), record_line);
    }
    return true;
}

static bool read_posthoc(struct source *source, const char *sample,
                         const struct import_settings *settings, struct run_builder *builder)
{
    if (jsonl_format.recognises(sample))
        return jsonl_format.read(source, sample, settings, builder);
    struct yaml_reader reader = {.source = source,
                                 .document = document_new(settings, builder, true)};
    yaml_parser_t parser;
    bool ok = reader.document && (yaml_parser_initialize(&parser) || fail("out of memory"));
    if (ok) {
        yaml_parser_set_input(&parser, read_bytes, &reader);
        ok = parse(&parser, &reader) && records_finish(reader.document->records, source);
        yaml_parser_delete(&parser);
    }
    document_free(reader.document);
    dictionary_free(&reader.anchors);
    buffer_free(&reader.anchored);
    free(reader.starts);
    return ok;
}

static bool recognises_yaml(const char *sample)
{
    static const char *const openings[] = {
        "events:", "eventList:", "views:", "render:", "{events:", "{version:", "%YAML"};
    for (const char *line = sample; *line; line = next_sample_line(line))
        for (size_t i = 0; i < COUNT_OF(openings); i++)
            if (starts_with(line + (*line == '"'), openings[i]))
                return true;
    return false;
}

const struct log_format posthoc_format = {
    .recognises = recognises_yaml, .read = read_posthoc, .has_rows = true};
