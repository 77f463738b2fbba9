/* Finds the large subtrees in one pass over a run whose parents are implied by its depths, be the
 * order depth-first or not. It keeps only the nodes that could still be wanted, given the visits
 * so far, and those that could still gain a descendant.
 *
 * Start from {0}, add each batch of the run, and free it. See tree/subtrees.h for the rest. */
#ifndef TREE_IMPLIED_FOLD_H
#define TREE_IMPLIED_FOLD_H

#include "tree/subtrees.h"

struct implied_fold {
    /* If the caller can read the run again, and sets the first of these, the fold is faster. It
     * then forgets the visits whose subtrees have ended. Should a later visit jump down several
     * levels, to a parent among those, the second is set: begin the tree and the fold anew. */
    bool may_start_again, must_start_again;
    bool has_forgotten;

    /* By depth plus one, so that the roots have a level above them. */
    struct fold_level {
        uint32_t latest;   /* the node of the latest visit, or TOP */
        uint32_t children; /* that it has had, where they go by number */
        double below;      /* as `below`, for the sum in hand */
    } * levels;
    uint32_t *below; /* within a batch: the visits that await the next earlier one at this level */
    size_t level_count, level_capacity, below_capacity;
    size_t last_level; /* of the last visit */
    size_t spared;     /* nodes, by the last pruning */
};

/* The batch needs visit numbers, depths and the column in tree->naming. */
MUST_CHECK bool implied_fold_add(struct implied_fold *fold, struct subtrees *tree,
                                 const struct weighted_batch *visits);

/* Leaves it as {0}. */
void implied_fold_free(struct implied_fold *fold);

#endif
