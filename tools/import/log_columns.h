/* One record of a log (a row, or a Posthoc event) as named texts, and what they mean. */
#ifndef IMPORT_LOG_COLUMNS_H
#define IMPORT_LOG_COLUMNS_H

#include "convert/roles.h"
#include "import/import.h"
#include "import/run_builder.h"
#include "table/delimited.h"

enum { MOST_FIELDS = 1024, MOST_STATE_PARTS = 64 };

struct field {
    const char *text; /* NULL when missing */
    bool present;     /* in this record, if only as missing */
    enum role role;
    bool in_state;
    /* For the time and the user's own columns. */
    enum { HOLDS_NOTHING_YET, HOLDS_NUMBERS, HOLDS_TEXT } holds;
    size_t series;
    uint64_t series_run; /* the run in which `series` counts, from 1 */
};

struct fields {
    const struct import_settings *settings;
    struct delimited *delimited; /* when numbers may have a decimal comma */
    bool posthoc;
    struct dictionary names;
    struct field items[MOST_FIELDS], none;
    struct field *of_role[ROLE_COUNT], *state_parts[MOST_STATE_PARTS];
    size_t state_part_count;
    bool has_extras;
    struct buffer state;
};

/* Forgets every field. Call it first, on zeroed memory with `settings` set. */
void fields_reset(struct fields *fields, bool posthoc);
/* Reads the same fields as a Posthoc event's. */
MUST_CHECK bool fields_become_posthoc(struct fields *fields);
/* Where parents have nothing else to refer to, lets a column such as "node" be the id. */
void fields_adopt_id(struct fields *fields);
/* Likewise, lets a column such as "g_cost" be a missing g, h, f or run. */
void fields_adopt_stand_ins(struct fields *fields);
void fields_free(struct fields *fields);

/* Finds or adds it. NULL on failure. */
MUST_CHECK struct field *fields_named(struct fields *fields, const char *name);
const char *field_name(const struct fields *fields, const struct field *field);

static inline bool fields_have(const struct fields *fields, enum role role)
{
    return fields->of_role[role] != &fields->none;
}

static inline const char *fields_text(const struct fields *fields, enum role role)
{
    return fields->of_role[role]->text;
}

/* The state as --state says, or else `usual`. */
MUST_CHECK bool fields_state(struct fields *fields, const char *usual, const char **state);
/* Fails if --state names a field that has not appeared. */
MUST_CHECK bool fields_check_state(const struct fields *fields);

#endif
