/* The open and closed lists of a search after each of its steps, as a student would write them.
 *
 *     struct step_lists lists;
 *     steps_begin(&lists, forest, tree, run);
 *     while (steps_next(&lists))
 *         ... lists.popped, lists.open, lists.closed ...
 *     steps_free(&lists);
 *
 * They are true only if the tree's `doubt` is below DOUBT_NO_STATES, the forest does not lack
 * generated nodes, and the tree has them. A step takes time in proportion to the tree. */
#ifndef FIGURE_STEP_LISTS_H
#define FIGURE_STEP_LISTS_H

#include "figure/forest.h"

/* What the search takes first from its open list: the least of some cost, or else by age. */
enum queue_key {
    KEY_PRIORITY,
    KEY_F,
    KEY_WEIGHTED,
    KEY_G,
    KEY_H,
    KEY_OLDEST,
    KEY_NEWEST,
    KEY_COUNT
};

/* Nodes go by their place in the forest. */
struct step_lists {
    enum queue_key key;
    bool key_is_obeyed; /* every visit took the node that the key puts first */
    uint32_t step;
    size_t popped;
    size_t *open, open_count; /* the next to be taken comes first */
    /* In order of expansion. A state that is reached by a cheaper path leaves it again. */
    size_t *closed, closed_count;

    const struct forest *forest;
    const struct iteration_tree *tree;
    double weight;
    bool maximises, merges_paths;
    struct ranked_node *ranking; /* every node that was ever queued, in the key's order */
    size_t ranked_count;
};

/* For a finished tree of `run`. The key is the algorithm's own or, if that is not known, the first
 * that the visits obey. Fails when out of memory. Call steps_free either way. */
MUST_CHECK bool steps_begin(struct step_lists *lists, const struct forest *forest,
                            const struct iteration_tree *tree, const tsb_run *run);

/* Moves on to the lists after the next visit. False after the last. */
bool steps_next(struct step_lists *lists);

/* The cost by which the node waits; NaN if it has none, or the list goes by age. */
double steps_cost(const struct step_lists *lists, const struct forest_node *node);

void steps_free(struct step_lists *lists);

#endif
