#include "import/document.h"

#include "base/memory.h"
#include "base/number.h"

#include <stdlib.h>
#include <string.h>

struct document *document_new(const struct import_settings *settings, struct run_builder *builder,
                              bool only_posthoc)
{
    struct document *document = allocate(1, sizeof *document);
    if (document && (document->records = records_new(settings, builder))) {
        document->only_posthoc = only_posthoc;
        /* No header says what later records will hold. */
        builder->to_come = TSB_G | TSB_H | TSB_ACTION | TSB_STATE | TSB_EXTRAS;
        return document;
    }
    free(document);
    return NULL;
}

void document_free(struct document *document)
{
    if (!document)
        return;
    records_free(document->records);
    buffer_free(&document->key);
    buffer_free(&document->texts);
    free(document);
}

bool document_allow(struct document *document, size_t bytes)
{
    document->bytes_unheard += bytes;
    return (document->bytes_unheard <= SOURCE_MAX_LINE &&
            document->texts.size <= SOURCE_MAX_LINE) ||
           fail("a value or a record is longer than the limit of %d MiB", SOURCE_MAX_LINE >> 20);
}

static bool in_record(const struct document *document)
{
    return document->record_depth && document->depth >= document->record_depth;
}

static void forget_record(struct document *document)
{
    for (size_t i = 0; i < document->member_count; i++) {
        document->members[i].field->text = NULL;
        document->members[i].field->present = document->members[i].field->is_text = false;
    }
    document->member_count = document->texts.size = 0;
    document->field = NULL;
}

/* Programs that print their JSON by hand sometimes give a key twice. */
static bool check_repeat(const struct document *document, const struct log_field *field,
                         const char *text)
{
    const char *first = field->text ? field->text : "";
    double a, b;
    return strcmp(first, text) == 0 ||
           (parse_real(first, &a) && parse_real(text, &b) && a == b && fabs(a) < 0x1p53) ||
           fail("'%.60s' is given twice, as '%.60s' and '%.60s'",
                field_name(&document->records->fields, field), first, text);
}

static bool end_record(struct document *document)
{
    buffer_append_char(&document->texts, '\0');
    if (document->texts.failed)
        return false;
    for (size_t i = 0; i < document->member_count; i++) {
        const char *text = document->texts.bytes + document->members[i].start;
        if (!document->members[i].is_repeat)
            document->members[i].field->text = *text ? text : NULL;
        else if (!check_repeat(document, document->members[i].field, text))
            return false;
    }
    struct log_records *records = document->records;
    if (fields_have(&records->fields, ROLE_VISIT))
        records->builder->to_come |= TSB_VISIT;
    bool ok = records_add(records);
    forget_record(document);
    return ok;
}

static bool begin_events(struct document *document)
{
    forget_record(document);
    if (!records_restart(document->records))
        return false;
    fields_reset(&document->records->fields, true);
    document->remembered = 0;
    document->in_events = document->only_posthoc = true;
    document->record_depth = document->depth + 1;
    return true;
}

static bool refuse_stray(void)
{
    return fail("expected an object, with a name for each value");
}

/* Whether the parser is within a list or an object that is kept as a field's text. */
static bool in_compound(const struct document *document)
{
    return document->field && document->depth > document->record_depth;
}

static void add_part(struct document *document, const char *text, size_t length, bool is_whole)
{
    if (document->space_due)
        buffer_append_char(&document->texts, ' ');
    buffer_append(&document->texts, text, length);
    document->space_due = is_whole;
}

bool document_open(struct document *document, bool is_list)
{
    bool starts_events = document->events_follow && is_list;
    document->events_follow = false;
    document->bytes_unheard = 0;
    if (in_compound(document))
        add_part(document, "[", 1, false);
    if (++document->depth > MOST_NESTING)
        return fail("lists and objects are nested over %d deep", MOST_NESTING);
    if (starts_events)
        return begin_events(document);
    if (document->depth == 1)
        document->record_depth = is_list ? 2 : document->only_posthoc ? 0 : 1;
    else if (document->depth == document->record_depth && is_list)
        return refuse_stray();
    else if (in_compound(document))
        document->field->is_text = true;
    return true;
}

bool document_close(struct document *document)
{
    unsigned depth = document->depth--;
    document->bytes_unheard = 0;
    if (depth == document->record_depth)
        return end_record(document);
    if (in_compound(document)) {
        buffer_append_char(&document->texts, ']');
        document->space_due = true;
    }
    if (document->in_events && depth == document->record_depth - 1) {
        document->in_events = false;
        document->record_depth = 0;
    }
    return true;
}

static bool is_word(const char *text, size_t length, const char *word)
{
    return strlen(word) == length && memcmp(text, word, length) == 0;
}

static struct log_field *find_field(struct document *document, const char *text, size_t length)
{
    struct log_fields *fields = &document->records->fields;
    if (document->member_count < document->remembered) {
        struct log_field *likely = document->members[document->member_count].field;
        if (is_word(text, length, field_name(fields, likely)))
            return likely;
    }
    document->key.size = 0;
    buffer_append(&document->key, text, length);
    const char *name = buffer_text(&document->key);
    return document->key.failed ? NULL : fields_named(fields, name);
}

bool document_key(struct document *document, const char *text, size_t length)
{
    document->bytes_unheard = 0;
    if (document->depth == 1)
        document->events_follow =
            document->records->count == 0 || document->only_posthoc
                ? is_word(text, length, "events") || is_word(text, length, "eventList")
                : false;
    if (in_compound(document)) {
        add_part(document, text, length, false);
        buffer_append_char(&document->texts, '=');
    }
    if (document->depth != document->record_depth)
        return true;
    document->space_due = false;
    struct log_field *field = document->field = find_field(document, text, length);
    if (!field)
        return false;
    if (document->member_count == MOST_FIELDS)
        return fail("a record has over %d keys", MOST_FIELDS);
    buffer_append_char(&document->texts, '\0');
    document->members[document->member_count++] =
        (struct member){field, document->texts.size, .is_repeat = field->present};
    field->present = true;
    if (document->remembered < document->member_count)
        document->remembered = document->member_count;
    return true;
}

bool document_scalar(struct document *document, const char *text, size_t length, bool is_text)
{
    document->events_follow = false;
    document->bytes_unheard = 0;
    if (!in_record(document))
        return (document->depth > 0 && !document->record_depth) || length == 0 || refuse_stray();
    if (in_compound(document))
        add_part(document, length ? text : "_", length ? length : 1, true);
    else if (document->field && document->depth == document->record_depth) {
        buffer_append(&document->texts, text, length);
        document->field->is_text = is_text;
    }
    return !document->texts.failed;
}

bool document_truth(struct document *document, bool truth)
{
    const struct log_field *field = document->field;
    bool is_own = field && field->role == ROLE_EXTRA && !field->in_state;
    const char *text = is_own ? (truth ? "true" : "false") : (truth ? "1" : "0");
    return document_scalar(document, text, strlen(text), false);
}
