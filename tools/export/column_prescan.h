/* TSV has one header, so the columns of later runs must be known before the first row. */
#ifndef EXPORT_COLUMN_PRESCAN_H
#define EXPORT_COLUMN_PRESCAN_H

#include "cli/input.h"
#include "export/event_rows.h"

/* Shows the printer the runs that can be found by reading a little of each file. The input is left
 * unread. */
MUST_CHECK bool prescan_columns(struct event_printer *printer, const struct tool *tool,
                                struct input *input);

#endif
