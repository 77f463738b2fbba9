/* Problems as a table: a row each, with a column for each field of the first. */
#ifndef EXPORT_PROBLEM_ROWS_H
#define EXPORT_PROBLEM_ROWS_H

#include "base/dictionary.h"
#include "export/table_rows.h"

/* Start from {0}. */
struct problem_printer {
    struct dictionary names;
    tsb_table table;
    tsb_column *columns;
    tsb_value *row;
    struct buffer other_fields;
};

MUST_CHECK bool problems_add(struct problem_printer *printer, struct table_printer *tables,
                             const tsb_problem *problem);
/* Gives a header to a stream that had no problems. */
MUST_CHECK bool problems_finish(struct problem_printer *printer, struct table_printer *tables);
void problems_free(struct problem_printer *printer);

#endif
