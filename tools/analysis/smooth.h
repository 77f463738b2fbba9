/* Smooths one column of a table, each run on its own. */
#ifndef ANALYSIS_SMOOTH_H
#define ANALYSIS_SMOOTH_H

#include "analysis/kernel.h"
#include "cli/tool.h"

struct smoothing {
    struct kernel kernel;
    const char *column;
};

MUST_CHECK bool smooth_tables(struct tool *tool, const struct smoothing *smoothing);

#endif
