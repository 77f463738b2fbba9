/* TSV has one header, so the columns of later runs must be known before the first row. */
#ifndef CONVERT_VIEW_FORESIGHT_H
#define CONVERT_VIEW_FORESIGHT_H

#include "cli/input.h"
#include "convert/view/events.h"

/* Shows the printer the runs that begin early in each file. The input is left unread. */
MUST_CHECK bool foresee_runs(struct event_printer *printer, const struct tool *tool,
                             struct input *input);

#endif
