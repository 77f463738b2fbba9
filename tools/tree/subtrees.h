/* The large subtrees of a run, with their visits and other sums, in any search order.
 *
 * A struct subtrees holds some of a run's nodes, each after its parent. Every visit is counted in
 * the nearest of them on its path, so leaving a node out loses no visit. Fill it in one of three
 * ways, then finish it:
 *
 *     subtrees_begin(&tree, run->columns, limits, sum_count);
 *     tree/implied_fold.h     in one pass, where parents are implied
 *     subtrees_of_run         or by reading the run more than once (tree/run_fold.h)
 *     subtrees_by_path        or the same, with equal paths as one node
 *     subtrees_finish(&tree);
 *
 * Whatever can fail records why. */
#ifndef TREE_SUBTREES_H
#define TREE_SUBTREES_H

#include "base/buffer.h"
#include "base/number.h"

#include <tsb.h>

/* A node is wanted if it meets both. */
struct subtree_limits {
    double share;   /* of its run's visits, at least */
    uint64_t depth; /* at most */
};

#define ANY_DEPTH UINT64_MAX

/* Node 0 is no visit. It is above the roots, and above any visit whose parent the run lacks. */
enum { TOP = 0 };

/* The sum of no values. Only this has a minus sign, since adding 0.0 to a value removes one. */
#define EMPTY_SUM (-0.0)

struct subtree {
    uint64_t visit, iteration;
    uint64_t own;    /* visits that are counted here */
    uint64_t visits; /* with those below, once finished */
    char *name;      /* of the step to it, or NULL if `step` gives that */
    uint32_t step;   /* its action or child number */
    uint32_t parent, depth;
    bool marked; /* to be spared by subtrees_prune; by path, to have its children told apart */
};

/* Start from {0}. */
struct subtrees {
    struct subtree_limits limits;
    unsigned naming; /* what names a step: TSB_ACTION, TSB_STATE, or 0 for its child number */
    uint64_t visits; /* of the run, so far */
    struct subtree *nodes;
    size_t count, capacity;
    double *sums; /* sum_count for each node */
    size_t sum_count, sum_capacity;
    uint32_t *moved; /* where subtrees_prune put each node that it spared */
    size_t moved_capacity;
};

/* Consecutive visits of one iteration, with what each adds to the sums. */
struct weighted_batch {
    const tsb_batch *batch;
    uint64_t iteration;
    const double *weights; /* TSB_BATCH_EVENTS for each sum; EMPTY_SUM where missing */
    const double *late;    /* for each sum, what the visit before the batch adds after all */
};

/* Empties it for runs that have these columns. */
MUST_CHECK bool subtrees_begin(struct subtrees *tree, unsigned columns,
                               struct subtree_limits limits, size_t sum_count);

/* Leaves it as {0}. */
void subtrees_free(struct subtrees *tree);

/* Drops the nodes that are not wanted, and gives the rest their visits and whole sums. */
MUST_CHECK bool subtrees_finish(struct subtrees *tree);

/* Every node but TOP, each before its children, which go from the largest down. Roots keep their
 * order. The caller frees it. NULL on failure. */
MUST_CHECK uint32_t *subtrees_order(const struct subtrees *tree);

/* Sets `text` to the steps from the root, joined by ';', and returns it; NULL on failure. The
 * path of a node whose ancestors are missing begins with "?". */
MUST_CHECK const char *subtrees_path(const struct subtrees *tree, uint32_t node, const tsb_run *run,
                                     struct buffer *text);

/* Appends a name as one step: ';', '\' and control characters are escaped. */
void append_step(struct buffer *text, const char *name);

/* ---- For the folds ---- */

/* Whether a subtree is wanted in a run of `total` visits. */
static inline bool is_wanted(struct subtree_limits limits, uint32_t depth, uint64_t visits,
                             uint64_t total)
{
    return visits && depth <= limits.depth && (double)visits / (double)total >= limits.share;
}

/* No smaller subtree is wanted. */
static inline uint64_t least_wanted(double share, uint64_t total)
{
    uint64_t least = (uint64_t)(share * (double)total);
    return least ? least : 1;
}

static inline double *sums_of(const struct subtrees *tree, size_t node)
{
    return tree->sums + node * tree->sum_count;
}

/* Leaves it as it was begun, if it has no sums. */
void subtrees_empty(struct subtrees *tree);

/* Makes room for that many more nodes, with empty sums. */
MUST_CHECK bool subtrees_reserve(struct subtrees *tree, size_t more);

/* Adds the visit in that row as a node, for which there must be room. `number` counts from 1 among
 * its parent's children, and is read only if nothing else names steps. */
MUST_CHECK bool subtrees_add(struct subtrees *tree, const struct weighted_batch *visits, size_t row,
                             uint32_t parent, uint32_t number);

/* Merges into its parent each node that is not wanted, marked or above one that is. */
MUST_CHECK bool subtrees_prune(struct subtrees *tree);

/* Sets each node's `visits`. */
void subtrees_add_up(struct subtrees *tree);

/* The name of the step to a node, unescaped: "" for a root that has none. */
enum { STEP_ROOM = NUMBER_ROOM + 1 };
const char *step_name(const struct subtrees *tree, const struct subtree *node, const tsb_run *run,
                      char room[STEP_ROOM]);

#endif
