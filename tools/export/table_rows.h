/* A table on its way out, as TSV or as JSON Lines. */
#ifndef EXPORT_TABLE_ROWS_H
#define EXPORT_TABLE_ROWS_H

#include "cli/table.h"

struct table_printer {
    struct tool *tool;
    bool json;
};

MUST_CHECK bool tables_begin(struct table_printer *tables, const tsb_table *table);
MUST_CHECK bool tables_row(struct table_printer *tables, const tsb_table *table,
                           const tsb_value *row);

#endif
