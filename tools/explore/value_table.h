/* Values that are gathered by row, in any order, and then written by column, as the page takes
 * them. Start from {0}, and set `column_count`. Running out of memory sticks in `texts.failed`. */
#ifndef EXPLORE_VALUE_TABLE_H
#define EXPLORE_VALUE_TABLE_H

#include "explore/json_writer.h"

struct value_table {
    size_t column_count, row_count;
    tsb_value *values; /* by row; a text is where it starts in `texts` */
    size_t capacity;
    struct buffer texts;
};

/* Adds rows of missing values, until there are that many. */
MUST_CHECK bool value_table_grow(struct value_table *table, size_t row_count);

/* A text is copied. */
void value_table_set(struct value_table *table, size_t row, size_t column, tsb_type type,
                     tsb_value value);

/* Sets a value to what was appended to `texts` since they had `start` bytes; missing if nothing. */
void value_table_end_text(struct value_table *table, size_t row, size_t column, size_t start);

/* A text lasts until the next is set. */
tsb_value value_table_get(const struct value_table *table, size_t row, size_t column,
                          tsb_type type);

/* As an array. */
void write_column(struct json *json, const char *name, const struct value_table *table,
                  size_t column, tsb_type type);

void value_table_free(struct value_table *table);

#endif
