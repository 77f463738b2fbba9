/* An analysis takes batches of visits in and gives a table out. It knows nothing of files, labels,
 * pooling or snapshots: the driver decides what it is shown, and when it reports. */
#ifndef ANALYSIS_ANALYSIS_H
#define ANALYSIS_ANALYSIS_H

#include "analysis/report.h"

/* The first member of each analysis's own state. */
struct analysis {
    const struct analysis_kind *kind;
    unsigned select; /* what the reader must decode */
};

struct analysis_kind {
    struct layout layout;

    /* `part` is the iteration or snapshot that the visits belong to, or 0. */
    bool (*add)(struct analysis *analysis, const tsb_batch *batch, uint64_t part);
    bool (*add_solution)(struct analysis *analysis, const tsb_solution *solution); /* optional */
    bool (*end_run)(struct analysis *analysis);                                    /* optional */
    /* Writes the table of all the runs since the last report, and forgets them. */
    bool (*report)(struct analysis *analysis, struct report *report);
    void (*free)(struct analysis *analysis);

    /* For merging: an empty analysis set up like the one that wrote these fields, and the way
     * to add what such a one reported. A row is given without its run and part. */
    struct analysis *(*resume)(tsb_fields fields);
    bool (*merge_fields)(struct analysis *analysis, tsb_fields fields); /* optional */
    bool (*merge_row)(struct analysis *analysis, const tsb_value *row, uint64_t part);
};

struct grouping {
    bool pool, by_iteration;
    uint64_t every; /* visits between snapshots, or 0 */
};

/* Entries for a tool's option table. */
#define POOL_OPTION(grouping)                                                                     \
    {                                                                                             \
        "pool", NULL, "add all runs into one, named all", option_flag, .target = &(grouping).pool \
    }
#define BY_ITERATION_OPTION(grouping)                                         \
    {                                                                         \
        "by-iteration", NULL, "count each iteration on its own", option_flag, \
            .target = &(grouping).by_iteration                                \
    }
#define EVERY_OPTION(grouping)                                                    \
    {                                                                             \
        "every", "N", "give the counts so far after each N visits", option_count, \
            .target = &(grouping).every, .least = 1                               \
    }

/* Analyses the tool's input, and frees the analysis. That may be NULL, after a failure. */
MUST_CHECK bool analyse(struct tool *tool, struct analysis *analysis, struct grouping grouping);

#endif
