/* Imported events in memory, each linked to its parent, so that paths can be followed back. */
#ifndef CONVERT_STEPS_H
#define CONVERT_STEPS_H

#include "base/buffer.h"

#include <tsb.h>

#define NO_STEP SIZE_MAX

struct step {
    double g, h;
    uint64_t visit, parent;
    size_t up;    /* where the parent is among the visits, or NO_STEP */
    size_t state; /* 0 for none, or one more than its place in `states` */
    uint32_t action;
    uint32_t depth : 24, outcome : 7,
        unless_parent : 1; /* a child will make the outcome "expanded" */
};

/* Start from {0}. */
struct steps {
    struct step *items;
    size_t count, capacity;
    struct buffer states;
};

/* Keeps a copy of `state`, which may be NULL, for a step of this list. */
MUST_CHECK bool steps_keep_state(struct steps *steps, struct step *step, const char *state);

static inline const char *steps_state(const struct steps *steps, const struct step *step)
{
    return step->state ? steps->states.bytes + step->state - 1 : "";
}

/* Where that visit is, or NO_STEP. */
size_t steps_find(const struct steps *visits, uint64_t visit);

/* Forgets all but `tip`, which may be NO_STEP, and its ancestors. Returns the tip's new place. */
size_t steps_keep_path(struct steps *visits, size_t tip);

/* Fills in the path from the root through `up` to `end`, or none if the root is out of reach.
 * The caller frees solution->path. */
MUST_CHECK bool steps_path(const struct steps *visits, size_t up, uint32_t depth, tsb_waypoint end,
                           tsb_solution *solution);

void steps_free(struct steps *steps);

#endif
