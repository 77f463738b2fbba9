/* Reads the input ahead of the filter, to learn what must be known at the start of each run but
 * shows only at its end: its last iteration, its solution's path, and whether it is damaged. */
#ifndef FILTER_PREPASS_H
#define FILTER_PREPASS_H

#include "filter/criteria.h"
#include "filter/spool.h"
#include "tree/solution.h"

struct run_facts {
    bool damaged;
    uint64_t last_iteration;
    tsb_solution solution; /* the last that the run reports; it has no path */

    /* For --solution-path. */
    bool awaits_search;
    bool needs_every_parent; /* the latest visit at each depth is not enough */
    bool path_is_whole;
    tsb_solution found;
    size_t path_start, path_length; /* in the prepass's links */
};

/* Start from {0}. */
struct prepass {
    struct run_facts *runs; /* for every run of the input */
    size_t run_count, run_capacity;
    struct tree_node *links;
    size_t link_count, link_capacity;
};

bool needs_prepass(const struct criteria *criteria);

/* How to read the input, in every pass. */
struct input_request filter_request(const struct criteria *criteria);

/* Fills in the facts. Fails on input that the filter would refuse as damaged. */
MUST_CHECK bool prepass_read(struct prepass *prepass, struct spool *spool,
                             const struct criteria *criteria);

/* Whether damage took the solution that a run's result describes, given the last that is left. */
bool lost_solution(const tsb_result *result, tsb_solution last);

void prepass_free(struct prepass *prepass);

#endif
