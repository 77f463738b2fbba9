/* The layout of a run in any order, found by following each visit's link to its parent. A subtree's
 * visits may lie anywhere in the run, so every node is kept: in 12 bytes, or 20 where the numbers
 * have gaps, and 8 more while the layout is built. See tree/layout.h for the rest. */
#ifndef TREE_LINKED_LAYOUT_H
#define TREE_LINKED_LAYOUT_H

#include "tree/laid_nodes.h"

/* Start from {0}. A node's slot is its rank. */
struct linked_layout {
    size_t count;
    struct placed_node {
        uint32_t rank, size;
    } * placed;      /* by position */
    uint32_t *kinds; /* by rank: the depth, above the outcome's byte */
    uint64_t first_visit;
    uint64_t *visits; /* by rank; NULL if the numbers have no gaps */

    /* For each 64 positions: which hold a visit that counts, and how many before them do. */
    struct counted_positions {
        uint64_t bits, before;
    } * counted;
    bool counts_all;
};

/* `numbers` run from the first visit's to just past the last one's. */
MUST_CHECK bool linked_layout_build(struct linked_layout *layout, struct run_blocks *blocks,
                                    struct visit_interval numbers);

void linked_layout_free(struct linked_layout *layout);

/* Counts only the visits that have these ranks. */
void linked_layout_count(struct linked_layout *layout, struct interval ranks);

/* How many of those lie before that position. */
uint64_t counted_before(const struct linked_layout *layout, uint64_t position);

uint64_t position_of_rank(const struct linked_layout *layout, uint64_t rank);

/* These two add to `found`. With `counts`, the window and the least size are of counted visits. */
MUST_CHECK bool linked_layout_find(const struct linked_layout *layout, struct interval window,
                                   uint64_t least, bool counts, struct laid_nodes *found);

MUST_CHECK bool linked_layout_children(const struct linked_layout *layout,
                                       const struct laid_node *parent, size_t most,
                                       struct laid_nodes *found);

#endif
