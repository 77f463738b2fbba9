/* Runs an analysis over a tool's input: a table for each run, or a pool for each method. */
#ifndef ANALYSIS_DRIVER_H
#define ANALYSIS_DRIVER_H

#include "analysis/analysis.h"
#include "cli/tool.h"

struct grouping {
    bool pool, by_iteration;
    uint64_t every; /* visits between snapshots, or 0 */
};

/* Entries for a tool's option table. */
#define POOL_OPTION(grouping)                                                                   \
    {                                                                                           \
        "pool", NULL, "add up the runs of each method", option_flag, .target = &(grouping).pool \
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

/* Reads the tool's traces and writes its table. kinds.def gives the type of the settings. */
MUST_CHECK bool analyse(struct tool *tool, const struct analysis_kind *kind, const void *settings,
                        struct grouping grouping);

#endif
