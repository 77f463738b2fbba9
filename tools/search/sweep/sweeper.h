/* The work of one thread in a sweep. A pass is cut into tasks, each of which is some consecutive
 * subtrees at one depth. After sweeper_begin_task, call sweeper_next until a part ends the task. */
#ifndef SEARCH_SWEEPER_H
#define SEARCH_SWEEPER_H

#include "base/ordered_jobs.h"
#include "search/sweep/generations.h"

/* What all the threads of a sweep share. None of it depends on how many there are. */
struct sweep_plan {
    const struct space *space;
    struct modes modes;
    tsb_mode trace_modes[MODE_COUNT]; /* the same, as a trace holds them */
    bool records;                     /* the visits, and not just their totals */

    double weight, bound;
    uint32_t depth_limit;
    size_t task_count;
};

/* Fills in the plan's modes, by exploring from the start until no new one turns up. */
MUST_CHECK bool tabulate_modes(struct sweep_plan *plan, bool allow_undo);

/* Consecutive visits of a task: their totals, and the block that records them. */
struct sweep_part {
    struct job_result result;
    tsb_block *block; /* if the plan records */
    uint64_t visits, expanded;
    uint32_t max_depth;
    double least_cut; /* the least f beyond the bound */
    bool met_depth_limit;
    bool ends_task;
    bool meets_goal; /* as the visit after its last */
    uint32_t goal_depth;
    uint8_t goal_moves[MOST_LEVELS];
};

void part_free(struct job_result *part);

struct sweeper;

/* The plan must outlive it. NULL on failure. */
MUST_CHECK struct sweeper *sweeper_new(const struct sweep_plan *plan);
/* Accepts NULL. */
void sweeper_free(struct sweeper *sweeper);

/* Call it once the plan describes a new pass. */
MUST_CHECK bool sweeper_begin_pass(struct sweeper *sweeper);

/* `task` is below the plan's task_count. */
void sweeper_begin_task(struct sweeper *sweeper, size_t task);

/* The task's next part, for the caller to free. It has at most `most_visits`, and perhaps none.
 * The root is in no part. NULL on failure. */
MUST_CHECK struct sweep_part *sweeper_next(struct sweeper *sweeper, uint64_t most_visits);

#endif
