/* The one evaluator. Every pruning and every order of children gives the same value, to the bit. */
#ifndef EVALTREE_EVALUATE_H
#define EVALTREE_EVALUATE_H

#include "evaltree/game_tree.h"

/* In order of how much they cut. */
enum pruning { PRUNE_NONE, PRUNE_ALPHABETA, PRUNE_CLASSIC, PRUNE_WINDOW, PRUNING_COUNT };

struct evaluation {
    double value;
    uint32_t inner, leaves; /* visited */
    uint32_t choice; /* a best child of the root, from 1 as in the input; 0 if it does not choose */
};

/* What the evaluation learnt of one node. A value at an end of the window, or beyond it, may
 * be only a bound: the true value is then as far out, or further. */
struct node_value {
    double value;
    struct value_window window;
    bool visited;
};

/* Evaluates the tree with its children in their present order, and fails only for lack of memory.
 * `found_values` is NULL, or has a zeroed item for each node. */
MUST_CHECK bool evaluate_tree(const struct game_tree *tree, enum pruning pruning,
                              struct node_value *found_values, struct evaluation *evaluation);

#endif
