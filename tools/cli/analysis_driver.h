/* Runs an analysis over a tool's input: a table for each run, or a pool for each method. */
#ifndef CLI_ANALYSIS_DRIVER_H
#define CLI_ANALYSIS_DRIVER_H

#include "analysis/analysis.h"
#include "cli/input.h"

/* The options that analyses share. Start from {0}. */
struct analysis_options {
    bool pool, by_iteration;
    uint64_t every;   /* visits between snapshots, or 0 */
    uint64_t threads; /* 0 unless the option is given */
};

/* Entries for a tool's option table. */
#define POOL_OPTION(common)                                                                   \
    {                                                                                         \
        "pool", NULL, "add up the runs of each method", option_flag, .target = &(common).pool \
    }
#define BY_ITERATION_OPTION(common)                                           \
    {                                                                         \
        "by-iteration", NULL, "count each iteration on its own", option_flag, \
            .target = &(common).by_iteration                                  \
    }
#define EVERY_OPTION(common)                                                      \
    {                                                                             \
        "every", "N", "give the counts so far after each N visits", option_count, \
            .target = &(common).every, .least = 1                                 \
    }
#define THREADS_OPTION(common)                                                                     \
    {                                                                                              \
        "threads", "N", "read a large file on at most N threads (all usable cores)", option_count, \
            .target = &(common).threads, .least = 1, .unrecorded = true                            \
    }

/* Reads the tool's traces and writes its table. kinds.def gives the type of the settings. */
MUST_CHECK bool analyse(struct tool *tool, const struct analysis_kind *kind, const void *settings,
                        struct analysis_options common);

/* The same for a tool that opens its own input, with this request or a wider one. The input stays
 * the caller's, who may have read its first item. */
struct input_request analysis_request(struct analysis_options common);
MUST_CHECK bool analyse_input(struct tool *tool, struct input *input,
                              const struct analysis_kind *kind, const void *settings,
                              struct analysis_options common);

#endif
