/* ts-diff --subtrees: where one run spent more visits than another. */
#ifndef DIFF_SUBTREE_DIFF_H
#define DIFF_SUBTREE_DIFF_H

#include "cli/input.h"
#include "tree/subtrees.h"

/* Pairs the runs of two inputs, which stay the caller's, and writes the tool's table. */
MUST_CHECK bool diff_subtrees(struct tool *tool, struct input *a, struct input *b,
                              struct subtree_limits limits);

#endif
