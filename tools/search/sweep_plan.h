/* What all the threads of a sweep share. None of it depends on how many there are. */
#ifndef SEARCH_SWEEP_PLAN_H
#define SEARCH_SWEEP_PLAN_H

#include "search/levels.h"

struct sweep_plan {
    const struct space *space;
    struct modes modes;
    tsb_mode trace_modes[MODE_COUNT]; /* the same, as a trace holds them */
    bool records;

    double weight, bound;
    uint32_t depth_limit;
    size_t task_count;
};

/* Explores from the start until no new mode turns up. */
MUST_CHECK bool tabulate_modes(struct sweep_plan *plan, bool allow_undo);

#endif
