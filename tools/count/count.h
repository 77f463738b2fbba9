/* ts-count: puts a query to traces, through the driver of the analyses, or to the rows of tables.
 */
#ifndef COUNT_COUNT_H
#define COUNT_COUNT_H

#include "analysis/counts/query.h"
#include "cli/analysis_driver.h"

/* Reads the tool's input, whose first file decides which of the two it is, and writes its table. */
MUST_CHECK bool count_input(struct tool *tool, const struct query *query,
                            struct analysis_options common);

#endif
