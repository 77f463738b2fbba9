/* ts-check: reads traces and writes a table of what is wrong with each search. */
#ifndef CHECK_CHECK_H
#define CHECK_CHECK_H

#include "cli/tool.h"

struct check_settings {
    double tolerance; /* relative; NaN leaves it to the costs themselves */
    bool graph, optimal;
};

/* Over all runs. Each check that applies to a run adds to one of these. */
struct check_totals {
    uint64_t passed, failed, not_made, notes;
};

/* Checks every run of the tool's input, and adds to `totals`. False on failure, but not for a
 * fault in a search. */
MUST_CHECK bool check_runs(struct tool *tool, struct check_settings settings,
                           struct check_totals *totals);

#endif
