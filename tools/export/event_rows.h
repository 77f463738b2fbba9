/* A trace's events as rows of TSV, of JSON Lines, or of a Posthoc file. */
#ifndef EXPORT_EVENT_ROWS_H
#define EXPORT_EVENT_ROWS_H

#include "export/view.h"

#include <tsb.h>

struct event_printer;

/* NULL on failure. */
MUST_CHECK struct event_printer *events_new(struct tool *tool, enum view_format format);
/* Before the first run: makes room in the header for this one's columns. */
MUST_CHECK bool events_reserve_columns(struct event_printer *printer, const tsb_run *run);
MUST_CHECK bool events_begin_run(struct event_printer *printer, const tsb_run *run);
MUST_CHECK bool events_print(struct event_printer *printer, const tsb_item *item);
MUST_CHECK bool events_finish(struct event_printer *printer);
/* Accepts NULL. */
void events_free(struct event_printer *printer);

#endif
