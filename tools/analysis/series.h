/* The rows of one run of a table (or of one iteration or snapshot), held in memory. */
#ifndef ANALYSIS_SERIES_H
#define ANALYSIS_SERIES_H

#include "base/dictionary.h"

#include <tsb.h>

#define NO_COLUMN SIZE_MAX

/* Start from {0}. */
struct series {
    tsb_column *columns;
    size_t width, count;

    size_t keys[3];    /* the columns that tell one series from another, or NO_COLUMN */
    tsb_value *values; /* a text is its number in `texts` */
    size_t capacity;
    struct dictionary texts, seen_keys;
    struct buffer key;
};

/* Forgets everything, and takes the columns of a new table. */
MUST_CHECK bool series_start(struct series *series, const tsb_table *table);

/* The first column of that name in any letter case, or NO_COLUMN. */
size_t series_column(const struct series *series, const char *name);

bool series_continues(const struct series *series, const tsb_value *row);

/* Fails if the row would begin a series that the table has had before. */
MUST_CHECK bool series_add(struct series *series, const tsb_value *row);

tsb_value series_value(const struct series *series, size_t row, size_t column);

/* NaN if the value is missing or text. */
double series_number(const struct series *series, size_t row, size_t column);

/* Drops the rows, ready for the table's next series. */
void series_clear(struct series *series);
void series_free(struct series *series);

#endif
