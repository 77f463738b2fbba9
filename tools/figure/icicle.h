/* The subtrees that ts-subtrees lists, laid out as an icicle: each node is a bar as wide as its
 * weight, and its children lie side by side under it.
 *
 *     icicle = icicle_new(weight, most_runs);
 *     icicle_add(icicle, item);                     for each item
 *     icicle_finish(icicle);
 *
 * It keeps only the nodes that are large enough to see. */
#ifndef FIGURE_ICICLE_H
#define FIGURE_ICICLE_H

#include "figure/row_query.h"

#define NO_BAR SIZE_MAX

struct icicle_bar {
    size_t run, parent;
    size_t place;  /* its run, iteration and path, as a number of the icicle's places */
    size_t name;   /* its path's last step, as a number of the icicle's names; "" for a root */
    size_t branch; /* numbers its path's first step; NO_BAR for a root */
    double iteration, depth;
    double start, weight;
    double filled; /* by the children that have been placed */
};

struct icicle_run {
    char *name;   /* with its status */
    double total; /* the weight of the whole run, listed or not */
    double filled;
    size_t roots;
};

struct icicle {
    struct row_query query; /* its y is the weight */
    bool weighs_visits;
    struct icicle_bar *bars; /* parents come before their children, once it is finished */
    size_t count, capacity;
    struct icicle_run *runs; /* the first `most_runs` of those in `run_keys` */
    size_t most_runs;
    struct dictionary run_keys, places, names, branches;
    size_t too_small, weightless; /* rows that were left out */
    size_t streams;
    struct buffer key;
};

/* `weight` is an expression, or NULL for the visits. Returns NULL at a mistake in it, or when out
 * of memory. */
MUST_CHECK struct icicle *icicle_new(const char *weight, size_t most_runs);

/* Both fail if the weight does not suit the table, or is not a sum over subtrees. */
MUST_CHECK bool icicle_add(struct icicle *icicle, const tsb_item *item);
MUST_CHECK bool icicle_finish(struct icicle *icicle);

static inline size_t icicle_run_count(const struct icicle *icicle)
{
    return icicle->run_keys.count < icicle->most_runs ? icicle->run_keys.count : icicle->most_runs;
}

/* Accepts NULL. */
void icicle_free(struct icicle *icicle);

#endif
