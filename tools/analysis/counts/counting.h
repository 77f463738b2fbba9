/* What the analyses that count visits share. Each counts batches into a group-by, and supplies a
 * function that turns one group into a row. by_depth.c is the shortest example. */
#ifndef ANALYSIS_COUNTS_COUNTING_H
#define ANALYSIS_COUNTS_COUNTING_H

#include "analysis/analysis.h"
#include "table/group_by.h"

/* The first member of such an analysis, or all of it. */
struct counting {
    struct analysis analysis;
    struct group_by by;
};

static inline struct group_by *group_by_of(struct analysis *analysis)
{
    return &((struct counting *)analysis)->by;
}

/* Zeroed state of that size, or NULL. */
MUST_CHECK void *counting_new(size_t size, const struct analysis_kind *kind, unsigned select);
void counting_free(struct analysis *analysis);
MUST_CHECK bool counting_absorb(struct analysis *analysis, struct analysis *other);

/* What a row is made from. */
struct row_source {
    const struct analysis *analysis;
    const struct report *report;
    const struct group *group;
    const struct group *next; /* in the same part, or NULL */
    bool in_last_part;
};

/* Fills in an analysis's own columns. */
typedef void row_function(tsb_value *row, struct row_source from);

/* Begins the table, writes a row for each group (with snapshots, for each group so far), and
 * empties the groups. The second does so with those of the analysis's own group-by. */
MUST_CHECK bool report_groups(struct analysis *analysis, struct report *report,
                              struct groups *groups, row_function *make_row);
MUST_CHECK bool report_counts(struct analysis *analysis, struct report *report,
                              row_function *make_row);

/* Adds a row that was read back, in which `marked` may be missing. Fails if its numbers are
 * impossible. */
MUST_CHECK bool merge_group(struct groups *groups, uint64_t part, tsb_value depth, double value,
                            tsb_value count, tsb_value marked);

#endif
