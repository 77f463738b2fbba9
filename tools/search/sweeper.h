/* One thread's part in a sweep. A pass is cut into tasks, each some consecutive subtrees at one
 * depth, and a task gives its visits in stretches. */
#ifndef SEARCH_SWEEPER_H
#define SEARCH_SWEEPER_H

#include "base/relay.h"
#include "search/sweep_plan.h"

struct stretch {
    struct piece piece;
    tsb_block *block; /* if the plan records */
    uint64_t visits, expanded;
    uint32_t max_depth;
    double least_cut;
    bool met_depth_limit;
    bool ends_task;
    bool meets_goal; /* as the visit after its last */
    uint32_t goal_depth;
    uint8_t goal_moves[MOST_LEVELS];
};

void stretch_free(struct piece *stretch);

struct sweeper;

/* The plan must outlive it. NULL on failure. */
MUST_CHECK struct sweeper *sweeper_new(const struct sweep_plan *plan);
/* Accepts NULL. */
void sweeper_free(struct sweeper *sweeper);

/* Call it once the plan describes a new pass. */
MUST_CHECK bool sweeper_begin_pass(struct sweeper *sweeper);

void sweeper_begin_task(struct sweeper *sweeper, size_t task);

/* The next stretch, of `most_visits` or fewer, and perhaps none. The root is in no stretch.
 * NULL on failure. */
MUST_CHECK struct stretch *sweeper_next(struct sweeper *sweeper, uint64_t most_visits);

#endif
