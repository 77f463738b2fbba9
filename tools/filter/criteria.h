/* What ts-filter is asked to keep. An event must meet every criterion that is given. */
#ifndef FILTER_CRITERIA_H
#define FILTER_CRITERIA_H

#include "cli/options.h"

#include <tsb.h>

/* Both ends are inside. */
struct bounds {
    bool given;
    uint64_t first, last;
};

struct chosen_visit {
    bool given;
    uint64_t visit;
};

struct criteria {
    const char *label;
    struct bounds run_numbers, iterations, depths, visits;
    struct chosen_visit subtree, ancestors;
    bool last_iteration, solution_path, salvage;
    unsigned outcomes; /* a bit for each; 0 for any */
    const char *state, *where;
};

/* A second value would look like a further criterion, so these refuse one. */
option_parser option_one_text;  /* const char * */
option_parser option_visit;     /* struct chosen_visit */
option_parser option_bounds;    /* struct bounds: A:B, A:, :B or A */
option_parser option_iteration; /* struct criteria: bounds, or "last" */

option_parser option_outcomes; /* unsigned */

static inline bool within(struct bounds bounds, uint64_t value)
{
    return !bounds.given || value - bounds.first <= bounds.last - bounds.first;
}

/* Whether the run is kept. Runs are numbered from 1. */
bool wants_run(const struct criteria *criteria, const tsb_run *run, uint64_t number);

bool picks_iterations(const struct criteria *criteria);
/* Whether only visits on one path from the root are picked. */
bool picks_path(const struct criteria *criteria);
/* Whether anything finer than an iteration is picked. */
bool picks_events(const struct criteria *criteria);

#endif
