/* Sorts the children of every node so that the cheap and decisive ones come first. */
#ifndef EVALTREE_REORDER_H
#define EVALTREE_REORDER_H

#include "evaltree/game_tree.h"

enum ordering { ORDER_NONE, ORDER_DEPTH, ORDER_SIZE, ORDER_ODDS, ORDERING_COUNT };

/* Ties keep the order of the input, which ORDER_NONE restores. No leaf's value is looked at.
 * After a failure the tree is whole, but only partly sorted. */
MUST_CHECK bool reorder_tree(struct game_tree *tree, enum ordering ordering);

#endif
