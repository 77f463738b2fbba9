/* A run's time and its columns of the user's own, for the events that are not yet written. A log
 * does not say what type a column has, so each gets the narrowest that holds all its values
 * exactly. A value keeps its spelling while it waits, in case its column proves to be text. */
#ifndef IMPORT_OWN_COLUMNS_H
#define IMPORT_OWN_COLUMNS_H

#include "base/dictionary.h"
#include "base/memory.h"
#include "base/number.h"
#include "table/delimited.h"

#include <tsb.h>

enum { TIME_COLUMN = TSB_MAX_EXTRAS };

/* How a value is written. Each is a bit, so that a column can note all that it has had. */
enum value_form {
    FORM_MISSING = 0,
    FORM_INTEGER = 1 << 0,
    FORM_LONG_INTEGER = 1 << 1, /* one that a real would round */
    FORM_REAL = 1 << 2,
    FORM_REAL_OR_HEX = 1 << 3, /* such as 1e10 */
    FORM_NO_NUMBER = 1 << 4,   /* such as "-", which among numbers is a missing one */
    FORM_TEXT = 1 << 5
};

struct own_value {
    union {
        int64_t integer;
        double real;
    };
    uint64_t form : 8;
    uint64_t spelling : 56; /* one more than its offset in `texts`; 0 if the number gives it */
};

struct own_column {
    struct own_value *values; /* for the waiting events, up to the last that has one */
    size_t count, capacity;
    unsigned forms;
    tsb_type type; /* as the writer knows it */
    bool is_withdrawn;
};

/* Start from {0}. */
struct own_columns {
    struct dictionary names;
    struct own_column columns[TIME_COLUMN + 1];
    struct buffer texts;
    bool has_time;
    /* The columns that the writer knows, in its order, and how many names were considered. */
    uint8_t extras[TSB_MAX_EXTRAS];
    size_t extra_count, names_seen;
    struct buffer vectors;
};

/* Finds or adds a column. Fails if there are too many. */
MUST_CHECK bool own_column_named(struct own_columns *own, const char *name, size_t *column);

/* Gives a value to the event at that position. None before it may be given one afterwards. */
MUST_CHECK static inline bool own_set(struct own_columns *own, size_t number, size_t position,
                                      struct own_value value)
{
    struct own_column *column = &own->columns[number];
    if (!RESERVE_UNCLEARED(column->values, column->capacity, position + 1))
        return false;
    while (column->count < position)
        column->values[column->count++].form = FORM_MISSING;
    column->values[position] = value;
    column->count = position + 1;
    column->forms |= value.form;
    return true;
}

/* The same for an integer that a real would not round. */
MUST_CHECK static inline bool own_set_integer(struct own_columns *own, size_t column,
                                              size_t position, int64_t integer)
{
    return own_set(own, column, position,
                   (struct own_value){.integer = integer, .form = FORM_INTEGER});
}

/* The function below, for a value that must keep its spelling. */
MUST_CHECK bool own_keep_spelling(struct own_columns *own, size_t column, size_t position,
                                  const char *text, bool is_text, struct delimited *file);

/* As own_set, for a value as the log spells it. `is_text` says that the log marks it as text, as
 * JSON does with quotes. `file` gives the decimal mark, and may be NULL. */
MUST_CHECK static inline bool own_set_spelled(struct own_columns *own, size_t column,
                                              size_t position, const char *text, bool is_text,
                                              struct delimited *file)
{
    /* Most values are integers that print as they were spelled. */
    bool negative = *text == '-';
    uint64_t whole;
    if (is_text || !parse_short_whole(text + negative, &whole) ||
        (text[negative] == '0' && text[1]))
        return own_keep_spelling(own, column, position, text, is_text, file);
    return own_set_integer(own, column, position, negative ? -(int64_t)whole : (int64_t)whole);
}

/* Whether the text is a word for an infinity, or for a missing number, which is NaN. */
MUST_CHECK bool parse_number_word(const char *text, double *value);

/* Begins the run with these columns. If more events are to come, their types may yet widen. */
MUST_CHECK tsb_status own_begin_run(struct own_columns *own, tsb_writer *writer, tsb_run run,
                                    bool more_to_come);
/* Tells the writer of the columns that are new or wider since. */
MUST_CHECK tsb_status own_update_run(struct own_columns *own, tsb_writer *writer);

/* Gives the batch the time and the values of its events, which start at that position. They last
 * until the next call. False when out of memory. */
MUST_CHECK bool own_fill_batch(struct own_columns *own, size_t first, tsb_batch *batch);

/* Forgets the values, once their events are written. */
void own_clear(struct own_columns *own);
void own_free(struct own_columns *own);

#endif
