/* Writes the tool's table, as TSV or in binary. */
#ifndef CLI_TABLE_H
#define CLI_TABLE_H

#include "cli/tool.h"
#include "table/row.h"

/* Call it at least once, so that an empty table has a header, and again for each part that
 * has fields of its own (a run, as a rule). TSV shows one header, so there the columns of
 * all parts must agree. `upstream` is as for output_provenance. */
MUST_CHECK bool table_begin(struct tool *tool, const tsb_table *table, const char *upstream);

/* A value for each column. Both fail if the output does. */
MUST_CHECK bool table_row(struct tool *tool, const tsb_value *row);

/* The same two, for code that knows nothing of tools. */
struct table_sink table_sink_of(struct tool *tool);

#endif
