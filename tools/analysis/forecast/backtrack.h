/* Estimates a depth-first tree from the part that is finished, by the weighted backtrack estimator
 * of Kilby, Slaney, Thiebaux and Walsh (2006). Give it each visit in turn. Nothing here fails.
 *
 * A trace does not say how many children a node on the current path has still to come. It is taken
 * to have as many as the finished nodes of its depth had, on average. Only children that
 * are expanded share a node's weight, if it has any, since one that is cut off holds no work. */
#ifndef ANALYSIS_FORECAST_BACKTRACK_H
#define ANALYSIS_FORECAST_BACKTRACK_H

#include "analysis/forecast/estimate.h"

#include <tsb.h>

/* Deeper visits are counted, but weigh too little for their places to matter. */
enum { BACKTRACK_LEVELS = 1024 };

struct backtrack {
    uint32_t length;  /* of the current path */
    uint32_t reached; /* how many levels are in use */
    bool is_open;     /* the latest visit was expanded, so its children are to come */
    bool out_of_order, tightens;
    struct backtrack_level {
        uint64_t visit; /* of the latest node at this depth */
        struct child_counts {
            uint64_t latest;         /* of that node */
            uint64_t parents, total; /* of the earlier nodes that had any */
        } all, expanded;
    } levels[BACKTRACK_LEVELS];
};

/* Makes ready for a tree. If each solution `tightens` the bound, the later subtrees will be far
 * smaller than their weights say, and the estimate allows for that. */
static inline void backtrack_begin(struct backtrack *tree, bool tightens)
{
    tree->tightens = tightens;
    tree->length = tree->reached = 0;
    tree->out_of_order = false;
}

static inline void finish_parent(struct child_counts *counts)
{
    counts->parents += counts->latest > 0;
    counts->total += counts->latest;
    counts->latest = 0;
}

/* Adds a visit. Where parents are implied, `parent` is TSB_NO_VISIT and `visit` may be anything. */
static inline void backtrack_add(struct backtrack *tree, uint64_t visit, uint64_t parent,
                                 uint32_t depth, unsigned outcome)
{
    if (depth >= BACKTRACK_LEVELS || tree->out_of_order)
        return;
    struct backtrack_level *level = &tree->levels[depth];
    tree->out_of_order =
        depth == 0 ? tree->length > 0
                   : depth > tree->length || (parent != TSB_NO_VISIT && parent != level[-1].visit);
    if (depth >= tree->reached) {
        *level = (struct backtrack_level){0};
        tree->reached++;
    }
    if (depth > 0) {
        level[-1].all.latest++;
        level[-1].expanded.latest += outcome == TSB_EXPANDED;
    }
    finish_parent(&level->all);
    finish_parent(&level->expanded);
    level->visit = visit;
    tree->length = depth + 1;
    tree->is_open = outcome == TSB_EXPANDED;
}

/* After `made` visits. It is no_estimate out of order, and until some parent is finished. */
struct size_estimate backtrack_estimate(const struct backtrack *tree, uint64_t made);

#endif
