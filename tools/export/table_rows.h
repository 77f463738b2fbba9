/* A table on its way out of ts-view: its chosen columns, rounded if asked, in any format that has
 * rows. Set the first two members, and leave the rest zero. */
#ifndef EXPORT_TABLE_ROWS_H
#define EXPORT_TABLE_ROWS_H

#include "base/buffer.h"
#include "cli/table.h"
#include "export/view.h"

struct table_printer {
    struct tool *tool;
    const struct view_settings *settings;

    /* The columns that are printed, and where each lies in a row that is given. */
    tsb_column columns[TSB_MAX_TABLE_COLUMNS];
    size_t sources[TSB_MAX_TABLE_COLUMNS], count;
    struct buffer header, line;
};

/* The table's columns must last until its last row. Except in JSON, a later table must have the
 * names of the first. */
MUST_CHECK bool tables_begin(struct table_printer *tables, const tsb_table *table);
MUST_CHECK bool tables_row(struct table_printer *tables, const tsb_value *row);
/* Writes whatever closes the format. */
MUST_CHECK bool tables_end(struct table_printer *tables);
void tables_free(struct table_printer *tables);

/* As --digits does: never into the whole part, where zeros would pass for digits. */
double round_to_digits(double value, int digits);

#endif
