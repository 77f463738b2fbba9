/* One record of a log (a row, or a Posthoc event) as named texts, and the role that each name has.
 * A reader finds each field with fields_named and sets its text. A role's own name, or --map, gives
 * it to a field at once; fields_adopt then fills free roles from other usual names. */
#ifndef IMPORT_LOG_FIELDS_H
#define IMPORT_LOG_FIELDS_H

#include "base/dictionary.h"
#include "import/import.h"
#include "scan/roles.h"
#include "table/table_reader.h"

enum { MOST_FIELDS = 1024, MOST_STATE_PARTS = 64, MOST_COORDINATES = 8 };

struct log_field {
    const char *text; /* NULL when missing */
    bool present;     /* in this record, if only as missing */
    bool is_text;     /* the log marks it so, as JSON does with quotes */
    enum role role;
    bool in_state;
    /* For the time and the user's own columns. */
    enum { HOLDS_NOTHING_YET, HOLDS_NUMBERS, HOLDS_TEXT } holds;
    bool may_be_outcome; /* by its name, though its values have not shown it */
    size_t column;
    uint64_t column_run; /* the run in which `column` counts, from 1 */
};

/* An id that is spread over several columns, such as x and y. */
struct joined_field {
    struct log_field field, *parts[MOST_COORDINATES];
    size_t count;
    struct buffer text;
};

struct log_fields {
    const struct import_settings *settings;
    struct delimited *delimited; /* of a table, whose numbers may have a decimal comma */
    bool posthoc;
    struct dictionary names;
    struct log_field items[MOST_FIELDS], none;
    struct log_field *of_role[ROLE_COUNT], *state_parts[MOST_STATE_PARTS];
    size_t state_part_count;
    struct joined_field joined_id, joined_parent;
    struct log_field *thread; /* or NULL. It is also one of the user's own columns. */
    size_t adopted;           /* how many fields fields_adopt has seen */
    bool has_extras;
    bool counts_plies; /* the depth is a game's ply */
    bool logs_events;  /* the outcome is a column such as "event", so a node may have many rows */
    struct buffer state;
};

/* The roles and their usual names, with the user's --map, for the table reader. */
struct table_format fields_format(const struct import_settings *settings);
/* Whether a table with this header is a log. */
bool fields_make_header(const struct import_settings *settings, const struct header *header);

/* Forgets every field. Call it first, on zeroed memory with `settings` set. */
void fields_reset(struct log_fields *fields, bool posthoc);
/* Reads the same fields as a Posthoc event's. */
MUST_CHECK bool fields_become_posthoc(struct log_fields *fields);
void fields_free(struct log_fields *fields);

/* Finds or adds the field. NULL if there are too many, or another has its role. */
MUST_CHECK struct log_field *fields_named(struct log_fields *fields, const char *name);
const char *field_name(const struct log_fields *fields, const struct log_field *field);

/* Lets new fields such as "node", "prev" or "g_cost" take roles that are free, if their values in
 * the current record suit them. */
void fields_adopt(struct log_fields *fields);
/* The part of that which needs the root's record, for the fields from `first` on. Where the root
 * comes last, fields_adopt leaves it to the caller. */
void fields_adopt_costs(struct log_fields *fields, size_t first);
/* Gives a free role to one of the user's own columns. */
void fields_give_role(struct log_fields *fields, struct log_field *field, enum role role);
/* Leaves the role free, and keeps its field as one of the user's own columns. */
void fields_free_role(struct log_fields *fields, enum role role);

static inline bool fields_have(const struct log_fields *fields, enum role role)
{
    return fields->of_role[role] != &fields->none;
}

static inline const char *fields_text(const struct log_fields *fields, enum role role)
{
    return fields->of_role[role]->text;
}

/* The columns that the fields promise, whether or not the first rows have values in them. */
unsigned fields_promise(const struct log_fields *fields);

/* The state as --state says, or else `usual`. It lasts until the next call. */
MUST_CHECK bool fields_state(struct log_fields *fields, const char *usual, const char **state);
/* Fails if --state or --map names a field that has not appeared. */
MUST_CHECK bool fields_check_options(const struct log_fields *fields);

#define NOT_IN_LIST SIZE_MAX

/* Where the name stands, in any letter case, among those between commas. The list may be NULL. */
size_t place_in_list(const char *list, const char *name);

#endif
