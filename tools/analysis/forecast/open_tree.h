/* Estimates a branch-and-bound tree, in any node order, from the nodes that wait. Give it every
 * event and incumbent in turn; open_tree_estimate then takes constant time.
 *
 * A node's *gap* is the distance from its bound to the incumbent, as a share of the root's, so the
 * objective's sense does not matter. Its *weight* is its parent's, shared among the
 * children, and 1 at the root. A waiting node is known only by its parent, whose gap it takes. */
#ifndef ANALYSIS_FORECAST_OPEN_TREE_H
#define ANALYSIS_FORECAST_OPEN_TREE_H

#include "analysis/forecast/estimate.h"
#include "base/error.h"

#include <tsb.h>

/* All that an estimate needs. Those of waiting nodes are in fixed point, so that taking a node out
 * leaves no rounding behind. */
struct open_sums {
    uint64_t waiting, waiting_weight, waiting_gap, waiting_depth;
    uint64_t visits, leaves;
    double visit_depth, leaf_gap; /* the second of the leaves' parents, when each was visited */
};

/* Start from {0}. Memory follows the nodes that have children waiting. */
struct open_tree {
    struct open_parent *parents; /* in order of visit */
    size_t count, capacity, finished;
    uint64_t root_visit;
    double root_bound, incumbent;
    struct open_sums sums;
};

/* Makes ready for a tree. The incumbent is INFINITY if there is none. */
void open_tree_begin(struct open_tree *tree, double incumbent);
void open_tree_free(struct open_tree *tree);

/* Adds an event of any outcome. `bound` may be NaN. Fails when out of memory, or past the limits
 * that keep a node to 16 bytes. */
MUST_CHECK bool open_tree_add(struct open_tree *tree, uint64_t visit, uint64_t parent,
                              unsigned outcome, double bound);

/* Takes a solution's cost, unless the incumbent is nearer to the root's bound. */
void open_tree_improve(struct open_tree *tree, double cost);

/* From the sums as they were after some visit. */
struct size_estimate open_tree_estimate(const struct open_sums *sums);

#endif
