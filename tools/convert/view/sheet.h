/* A table on its way out, as TSV or as JSON Lines. */
#ifndef CONVERT_VIEW_SHEET_H
#define CONVERT_VIEW_SHEET_H

#include "cli/table.h"

struct sheet {
    struct tool *tool;
    bool json;
};

MUST_CHECK bool sheet_begin(struct sheet *sheet, const tsb_table *table);
MUST_CHECK bool sheet_row(struct sheet *sheet, const tsb_table *table, const tsb_value *row);

#endif
