/* ts-check: reads traces and writes a table of what is wrong with each search. */
#ifndef CHECK_CHECK_H
#define CHECK_CHECK_H

#include "analysis/check/checker.h"
#include "cli/tool.h"

/* Checks every run of the tool's input, and adds to `totals`. False on failure, but not for a
 * fault in a search. */
MUST_CHECK bool check_runs(struct tool *tool, struct check_settings settings,
                           struct check_totals *totals);

#endif
