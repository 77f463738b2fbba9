#include "import/log_records.h"

#include "base/interrupt.h"
#include "base/memory.h"

#include <stdlib.h>

struct records *records_new(const struct import_settings *settings, struct builder *builder)
{
    struct records *records = allocate(1, sizeof *records);
    if (records) {
        records->builder = builder;
        records->fields.settings = settings;
        fields_reset(&records->fields, settings->format == IMPORT_POSTHOC);
    }
    return records;
}

void records_restart(struct records *records)
{
    if (records->builder->runs)
        posthoc_report(&records->posthoc);
    rows_free(&records->rows);
    posthoc_free(&records->posthoc);
    records->count = 0;
}

static bool is_posthoc_event(const struct fields *fields)
{
    for (size_t i = 0; i < fields->names.count; i++)
        if (fields->items[i].role == ROLE_EXTRA &&
            role_of(dictionary_text(&fields->names, i), true) == ROLE_TYPE)
            return fields_have(fields, ROLE_ID) && !fields_have(fields, ROLE_OUTCOME) &&
                   is_posthoc_type(fields->items[i].text);
    return false;
}

/* The first record decides. The events that ts-view writes for Posthoc are whole rows. */
static bool choose_meaning(struct records *records)
{
    struct fields *fields = &records->fields;
    if (is_posthoc_event(fields) && !fields_become_posthoc(fields))
        return false;
    if (!fields->posthoc) {
        fields_adopt_id(fields);
        fields_adopt_stand_ins(fields);
    }
    records->as_rows =
        !fields->posthoc || (fields_have(fields, ROLE_VISIT) && fields_have(fields, ROLE_OUTCOME));
    return !records->as_rows || rows_have_enough(fields) ||
           fail("expected a depth, or an id and a parent, or a Posthoc list of events");
}

bool records_add(struct records *records)
{
    if (records->count++ == 0 && !choose_meaning(records))
        return false;
    return records->as_rows ? rows_add(&records->rows, &records->fields, records->builder)
                            : posthoc_add(&records->posthoc, &records->fields, records->builder);
}

bool records_finish(struct records *records, const struct source *source)
{
    if (records->count && !interrupted() && !fields_check_state(&records->fields))
        return fail_in("%s", source_name(source));
    records_restart(records);
    return true;
}

void records_free(struct records *records)
{
    if (!records)
        return;
    rows_free(&records->rows);
    posthoc_free(&records->posthoc);
    fields_free(&records->fields);
    free(records);
}
