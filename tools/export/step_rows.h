/* A best-first search as a table: a row for each visit, with the open and closed lists after it. */
#ifndef EXPORT_STEP_ROWS_H
#define EXPORT_STEP_ROWS_H

#include "cli/input.h"
#include "export/table_rows.h"

/* Prints each run when it ends. Fails, naming the remedy, at a run that is too long or whose lists
 * cannot be known. */
MUST_CHECK bool view_steps(struct table_printer *tables, struct input *input);

#endif
