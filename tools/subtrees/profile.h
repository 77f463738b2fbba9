/* ts-subtrees: which nodes hold a run's visits, or its time. */
#ifndef SUBTREES_PROFILE_H
#define SUBTREES_PROFILE_H

#include "cli/subtree_options.h"
#include "cli/tool.h"
#include "table/expression.h"

enum { MOST_SUMS = 64 };

struct profile_settings {
    struct subtree_options chosen;
    bool by_path, folded, seconds;
    struct expression sums[MOST_SUMS]; /* parsed, and the caller's to free */
    size_t sum_count;
};

/* Reads the tool's traces, and writes its table or folded stacks. */
MUST_CHECK bool profile_runs(struct tool *tool, struct profile_settings *settings);

#endif
