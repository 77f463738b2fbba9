/* Gives ts-stat the length and the path of a solution that a run did not store, from its visits.
 * It looks ahead at the start of each run that is not from one of our own searches. */
#ifndef STAT_SOLUTION_PATH_H
#define STAT_SOLUTION_PATH_H

#include "base/buffer.h"
#include "cli/input.h"
#include "tree/solution.h"

/* Start from {0}, with the first three fields set. */
struct path_finder {
    struct input *input;
    unsigned selection; /* the caller's own; with TSB_PATHS, paths get their waypoints */
    bool finds_all;     /* even where a path is stored, `path` gets the solution's visits */

    tsb_solution found; /* its count is 0 unless the path reaches a root */
    double cost;        /* with `finds_all`: the run's, known from its start */
    tsb_result result;
    struct visit_path path;
    tsb_waypoint *waypoints;
    size_t waypoint_capacity;
    struct buffer states;
};

/* Takes each item of the input. If it is the result of a run whose path could be found, this
 * completes `item->result` and sets `*found`, both until the next call; else `*found` is NULL. */
MUST_CHECK bool path_finder_take(struct path_finder *finder, tsb_item *item,
                                 const tsb_solution **found);

void path_finder_free(struct path_finder *finder);

#endif
