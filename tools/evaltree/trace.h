/* An evaluation as a run in a trace: an event for each node, whether visited or skipped. */
#ifndef EVALTREE_TRACE_H
#define EVALTREE_TRACE_H

#include "cli/tool.h"
#include "evaltree/evaluate.h"

#include <tsb.h>

/* `run` gives the label, algorithm, problem and settings. A signal cuts the run short. */
MUST_CHECK bool trace_evaluation(struct tool *tool, tsb_run run, const struct game_tree *tree,
                                 const struct node_value *found_values, bool *cut_short);

#endif
