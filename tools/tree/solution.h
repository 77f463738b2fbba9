/* The path to a visit, and the visit at which a run found its solution. All of these seek in the
 * reader's current run, so call them on its RUN item. They change the reader's selection, and
 * return its status.
 *
 * A solution that names no visit is the first goal of its cost. A run that reports none is taken
 * to have found its cheapest goal or, without costs, its shallowest. A filtered run may have lost
 * that goal, so there nothing is inferred. */
#ifndef TREE_SOLUTION_H
#define TREE_SOLUTION_H

#include "base/error.h"

#include <math.h>
#include <tsb.h>

#define NO_SOLUTION ((tsb_solution){.cost = NAN, .visit = TSB_NO_VISIT})

/* Start from {0}, and free `visits`. */
struct visit_path {
    uint64_t *visits; /* from the top. The first may be a parent that a filter removed. */
    size_t count, capacity;
    uint64_t first_known; /* the first that the run holds */
    bool reaches_root;
};

/* Sets `path` to the visit and its ancestors, or to none if the run has no such visit. */
MUST_CHECK tsb_status find_path(tsb_reader *reader, const tsb_run *run, uint64_t visit,
                                struct visit_path *path);

/* Takes the last solution that the run reports, or NO_SOLUTION, and fills in its visit and its cost
 * from the run's goals, where they are missing and can be known. */
MUST_CHECK tsb_status find_solution(tsb_reader *reader, const tsb_run *run, tsb_solution *solution);

#endif
