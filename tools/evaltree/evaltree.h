/* The work of ts-evaltree: each tree of its input, by each method asked for. */
#ifndef EVALTREE_EVALTREE_H
#define EVALTREE_EVALTREE_H

#include "cli/tool.h"
#include "evaltree/evaluate.h"
#include "evaltree/parse.h"
#include "evaltree/reorder.h"

struct evaltree_settings {
    enum pruning pruning;
    enum ordering ordering;
    bool pruning_given, ordering_given;
    bool compare;
    struct leaf_range range; /* as --range gave it */
    const char *label;
};

/* The tool's product says what to write: a table, traces, or the trees as text. */
MUST_CHECK bool evaluate_inputs(struct tool *tool, const struct evaltree_settings *settings);

#endif
