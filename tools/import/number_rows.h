/* The quick way through a log of depths and costs alone, whose short rows are all numbers. */
#ifndef IMPORT_NUMBER_ROWS_H
#define IMPORT_NUMBER_ROWS_H

#include "import/log_records.h"

/* Whether such are the log's columns. */
bool number_rows_suit(const struct fields *fields);

/* After the first record: adds the plainly written rows that come next, if there are any. */
MUST_CHECK bool number_rows_add(struct records *records);

#endif
