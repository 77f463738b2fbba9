/* ts-diff: where two runs first differ. */
#ifndef DIFF_DIFF_H
#define DIFF_DIFF_H

#include "analysis/divergence/matcher.h"
#include "cli/subtree_options.h"
#include "cli/tool.h"

struct diff_settings {
    struct match_settings matching;
    uint64_t states; /* to list, of those that only one run expanded */
    bool subtrees;   /* compare the sizes of these, and not the visits in turn */
    struct subtree_options chosen;
};

/* Compares the runs of the tool's two operands, in pairs. */
MUST_CHECK bool diff_runs(struct tool *tool, struct diff_settings settings);

#endif
