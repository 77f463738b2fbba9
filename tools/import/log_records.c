#include "import/log_records.h"

#include "base/interrupt.h"
#include "base/memory.h"
#include "import/event_words.h"

#include <stdlib.h>
#include <strings.h>

struct log_records *records_new(const struct import_settings *settings, struct run_builder *builder)
{
    struct log_records *records = allocate(1, sizeof *records);
    if (records) {
        records->builder = builder;
        records->fields.settings = settings;
        fields_reset(&records->fields, false);
    }
    return records;
}

bool records_restart(struct log_records *records)
{
    if (!post_order_end_run(&records->post, &records->rows, &records->fields, records->builder))
        return false;
    if (records->builder->runs)
        posthoc_report(&records->posthoc);
    rows_free(&records->rows);
    posthoc_free(&records->posthoc);
    records->count = 0;
    return true;
}

/* A "type" may also be an ordinary log's outcome. It is so read if the log places its rows by a
 * depth or a "parent", unless it opens as Posthoc's do, by naming the start. */
static bool is_posthoc_event(const struct log_fields *fields)
{
    const struct event_word *type = NULL;
    for (size_t i = 0; i < fields->names.count; i++)
        if (fields->items[i].role == ROLE_EXTRA &&
            role_of(dictionary_text(&fields->names, i), true) == ROLE_TYPE)
            type = find_event_word(fields->items[i].text);
    if (!type || !fields_have(fields, ROLE_ID) || fields_have(fields, ROLE_OUTCOME))
        return false;
    if (type->meaning == MEANS_START || type->meaning == MEANS_DESTINATION)
        return true;
    return fields_have(fields, ROLE_PARENT)
               ? strcasecmp(field_name(fields, fields->of_role[ROLE_PARENT]), "pId") == 0
               : !fields_have(fields, ROLE_DEPTH);
}

/* The events that ts-view writes for Posthoc are whole rows. */
static bool choose_meaning(struct log_records *records)
{
    struct log_fields *fields = &records->fields;
    if (is_posthoc_event(fields) && !fields_become_posthoc(fields))
        return false;
    if (!fields->posthoc)
        fields_adopt(fields);
    records->as_rows =
        !fields->posthoc || (fields_have(fields, ROLE_VISIT) && fields_have(fields, ROLE_OUTCOME));
    return !records->as_rows || rows_have_enough(fields) ||
           fail("expected a depth, or an id and a parent, or a Posthoc list of events; say which "
                "columns those are with --map ROLE=COLUMN,...");
}

bool records_add(struct log_records *records)
{
    struct log_fields *fields = &records->fields;
    if (records->count++ == 0 && !choose_meaning(records))
        return false;
    if (!fields->posthoc && fields->adopted < fields->names.count)
        fields_adopt(fields);
    if (fields->settings->order == ORDER_POST)
        return post_order_add(&records->post, &records->rows, fields, records->builder,
                              records->line);
    return records->as_rows ? rows_add(&records->rows, fields, records->builder)
                            : posthoc_add(&records->posthoc, fields, records->builder);
}

bool records_finish(struct log_records *records, const struct source *source)
{
    if (records->count && !interrupted() && !fields_check_options(&records->fields))
        return fail_in("%s", source_name(source));
    return records_restart(records) || fail_in("%s", source_name(source));
}

void records_free(struct log_records *records)
{
    if (!records)
        return;
    rows_free(&records->rows);
    posthoc_free(&records->posthoc);
    post_order_free(&records->post);
    fields_free(&records->fields);
    free(records);
}
