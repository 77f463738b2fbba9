/* What the analyses that count visits have in common. */
#ifndef ANALYSIS_COUNTING_H
#define ANALYSIS_COUNTING_H

#include "analysis/analysis.h"
#include "analysis/counters.h"

/* The first member of such an analysis, or all of it. */
struct counting {
    struct analysis analysis;
    struct counters counters;
};

static inline struct counters *counters_of(struct analysis *analysis)
{
    return &((struct counting *)analysis)->counters;
}

/* Zeroed state of that size, or NULL. */
MUST_CHECK void *counting_new(size_t size, const struct analysis_kind *kind, unsigned select);
void counting_free(struct analysis *analysis);

/* Fills in an analysis's own columns. `next` is the following cell of the part, or NULL. */
typedef void row_function(tsb_value *row, const struct cell *cell, const struct cell *next);

/* Begins the table, writes a row for each cell (with snapshots, for each cell so far), and
 * empties the tally. */
MUST_CHECK bool report_tally(struct report *report, struct tally *tally, row_function *make_row);
MUST_CHECK bool report_counters(struct report *report, struct counters *counters,
                                row_function *make_row);

/* Adds a row that was read back. */
MUST_CHECK bool merge_cell(struct tally *tally, uint64_t part, tsb_value depth, double value,
                           tsb_value count, tsb_value marked);

#endif
