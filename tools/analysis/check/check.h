/* ts-check: what is wrong with a search. */
#ifndef ANALYSIS_CHECK_CHECK_H
#define ANALYSIS_CHECK_CHECK_H

#include "cli/tool.h"

struct check_settings {
    double tolerance; /* relative */
    bool tolerance_given;
    bool graph;
};

MUST_CHECK bool check_runs(struct tool *tool, struct check_settings settings);

#endif
