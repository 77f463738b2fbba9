/* Finds the path to a run's solution among its visits. Read the run once to learn its last
 * solution, if it reports any; then begin a search and give it the run's visits.
 *
 * A solution that names no visit is the first goal of its cost. A run that reports none is taken
 * to have found its cheapest goal or, without costs, its shallowest. A filtered run may have lost
 * that goal, so there nothing is inferred. */
#ifndef TREE_SOLUTION_H
#define TREE_SOLUTION_H

#include "tree/nodes.h"
#include "tree/visits.h"

#include <math.h>

#define NO_SOLUTION ((tsb_solution){.cost = NAN, .visit = TSB_NO_VISIT})

enum {
    SOLUTION_WAYPOINTS = 1, /* fill in `found.path` too */
    /* Keep only the latest visit at each depth. That is quickest, and enough in depth-first order;
     * in another the path may stop short. */
    SOLUTION_BY_DEPTH = 2
};

/* Start from {0}. The first four fields are the result, and last until the next search. */
struct solution_search {
    tsb_solution found;      /* its count is 0 unless the path reaches a root */
    struct tree_node *links; /* the solution's visit and its known ancestors, from the top */
    size_t link_count;
    bool is_done; /* later visits cannot change the result */

    tsb_solution reported;
    bool has_waypoints, may_infer, costs_are_bounds;
    struct node_store store;
    struct visit_set roots;
    uint32_t root_depth, found_depth;
    uint64_t visits, goals;
    struct node_path path;
    tsb_waypoint *waypoints;
    size_t link_capacity, waypoint_capacity;
    struct buffer states;
};

/* Whether one of the commands that made a run, which are one a line, ran that tool. */
bool has_command(const char *commands, const char *tool);

/* Whether those commands include one of our own searches, which report every solution and path. */
bool is_own_search(const char *commands);

/* Whether a search could find anything. `commands` are those that made the run. */
bool solution_may_be_found(const tsb_run *run, const char *commands, tsb_solution reported);

/* Returns the columns to select. Of `reported`, only the cost and the visit are read. */
unsigned solution_search_begin(struct solution_search *search, const tsb_run *run,
                               tsb_solution reported, unsigned options);

/* These fail when out of memory, or of room for the temporary file. */
MUST_CHECK bool solution_search_add(struct solution_search *search, const tsb_batch *visits);
MUST_CHECK bool solution_search_end(struct solution_search *search);

void solution_search_free(struct solution_search *search);

#endif
