/* A trace's events as rows. Whole rows of TSV, JSON Lines and Posthoc are printed directly, for
 * speed; any others go through the table printer. */
#ifndef EXPORT_EVENT_ROWS_H
#define EXPORT_EVENT_ROWS_H

#include "export/table_rows.h"

#include <tsb.h>

struct event_printer;

/* The table printer stays the caller's. NULL on failure. */
MUST_CHECK struct event_printer *events_new(struct table_printer *tables);
/* Whether the output has one header, for which the columns of later runs should be reserved. */
bool events_need_columns(const struct event_printer *printer);
/* Before the first run: makes room in the header for this one's columns. */
MUST_CHECK bool events_reserve_columns(struct event_printer *printer, const tsb_run *run);
MUST_CHECK bool events_begin_run(struct event_printer *printer, const tsb_run *run);
MUST_CHECK bool events_print(struct event_printer *printer, const tsb_item *item);
MUST_CHECK bool events_finish(struct event_printer *printer);
/* Accepts NULL. */
void events_free(struct event_printer *printer);

#endif
