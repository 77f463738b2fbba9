/* A column of numbers that a user names, be it standard, such as h, or one of the run's own.
 *
 *     find_named_column(run, "score", &column);    at each run, since each has its own columns
 *     select column.select and column.extras
 *     numbers = column_numbers(&column, batch, room);
 */
#ifndef SCAN_NAMED_COLUMN_H
#define SCAN_NAMED_COLUMN_H

#include "base/error.h"

#include <tsb.h>

struct named_column {
    unsigned select; /* these two are for a scan_request */
    uint64_t extras;
};

/* Whether the run has a standard column of numbers by that name: visit, parent, depth, g, h,
 * f (which is g + h), action or time. If not, a run with extras_change should be outlined before
 * its own columns are searched, since it may gain some later. */
bool has_standard_column(const tsb_run *run, const char *name);

/* Fails, listing the names that would do, if the run has no such column or it holds text. */
MUST_CHECK bool find_named_column(const tsb_run *run, const char *name,
                                  struct named_column *column);

/* The column's value for each event, or NaN where it has none. An action is its number. They lie
 * in the batch or in `room`. */
const double *column_numbers(const struct named_column *column, const tsb_batch *batch,
                             double room[TSB_BATCH_EVENTS]);

#endif
