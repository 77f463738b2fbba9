/* Smooths one column of a table, each run on its own. */
#ifndef SMOOTH_SMOOTH_H
#define SMOOTH_SMOOTH_H

#include "analysis/signal/kernel.h"
#include "cli/tool.h"

struct smoothing {
    struct kernel kernel;
    const char *column;
};

/* Copies the tool's input to its output, with that column smoothed. */
MUST_CHECK bool smooth_tables(struct tool *tool, const struct smoothing *smoothing);

#endif
