/* The layout of a run whose visits are in depth-first order, so that a visit's position is its
 * rank. Only the large nodes are kept. Any other lies close to its whole subtree, and is read when
 * it is wanted. Memory follows the tree's depth, but not its size. See tree/layout.h for the rest.
 */
#ifndef TREE_ORDERED_LAYOUT_H
#define TREE_ORDERED_LAYOUT_H

#include "tree/laid_nodes.h"

/* Start from {0}. */
struct ordered_layout {
    struct laid_nodes kept;
    uint64_t least;       /* every node of this size is kept, and no smaller one */
    uint32_t first_depth; /* no root is deeper */
};

/* Reads the run, for `other` too, and keeps about `budget` nodes. It gives up as soon as the order
 * proves not to be depth-first, which is no failure. */
MUST_CHECK bool ordered_layout_build(struct ordered_layout *layout, struct run_blocks *blocks,
                                     size_t budget, const struct block_task *other,
                                     bool *is_depth_first);

/* Each of these two adds to `found`. */
MUST_CHECK bool ordered_layout_find(const struct ordered_layout *layout, struct run_blocks *blocks,
                                    struct interval window, uint64_t least,
                                    struct laid_nodes *found);

/* The first children of a node, or of none: the roots. */
MUST_CHECK bool ordered_layout_children(const struct ordered_layout *layout,
                                        struct run_blocks *blocks, const struct laid_node *parent,
                                        size_t most, struct laid_nodes *found);

/* How many of the kept nodes start before that position. */
size_t kept_before(const struct ordered_layout *layout, uint64_t position);

#endif
