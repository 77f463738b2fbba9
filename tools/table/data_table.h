/* A table in memory, with integer, real and text columns in which any value may be missing.
 *
 *     struct data_table table = {0};
 *     data_table_start(&table, item.table->columns, item.table->column_count);
 *     data_table_append(&table, item.row);                      for each row
 *     data_table_number(&table, row, data_table_column(&table, "depth"));
 *     data_table_free(&table);
 *
 * It copies all that it is given, and stores each distinct text once. */
#ifndef TABLE_DATA_TABLE_H
#define TABLE_DATA_TABLE_H

#include "base/dictionary.h"
#include "table/row.h"

#define NO_COLUMN SIZE_MAX

struct data_table {
    tsb_column *columns;
    size_t column_count, row_count;

    tsb_value *cells; /* row by row; a text is held as its number in `texts` */
    size_t capacity;
    struct dictionary texts;
};

/* Drops whatever the table held, and gives it these columns. Fails only for lack of memory. */
MUST_CHECK bool data_table_start(struct data_table *table, const tsb_column *columns, size_t count);

/* Adds a row, which has a value for each column. Fails only for lack of memory. */
MUST_CHECK bool data_table_append(struct data_table *table, const tsb_value *row);

/* The first column of that name in any letter case, or NO_COLUMN. */
size_t data_table_column(const struct data_table *table, const char *name);

/* A cell, which is missing if the column is NO_COLUMN. Its text lasts until the next append. */
static inline tsb_value data_table_value(const struct data_table *table, size_t row, size_t column)
{
    if (column == NO_COLUMN)
        return (tsb_value){.missing = true};
    tsb_value value = table->cells[row * table->column_count + column];
    if (!value.missing && table->columns[column].type == TSB_TEXT)
        value.text = dictionary_text(&table->texts, (size_t)value.integer);
    return value;
}

/* A cell as a real: NaN if it is missing or text, or the column is NO_COLUMN. */
static inline double data_table_number(const struct data_table *table, size_t row, size_t column)
{
    if (column == NO_COLUMN || table->columns[column].type == TSB_TEXT)
        return NAN;
    return value_as_real(table->columns[column].type,
                         table->cells[row * table->column_count + column]);
}

/* Drops the rows and keeps the columns. */
void data_table_clear(struct data_table *table);

/* Leaves the table as {0}. */
void data_table_free(struct data_table *table);

#endif
