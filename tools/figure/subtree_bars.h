/* The subtrees that ts-subtrees lists, laid out as an icicle: each node is a bar as wide as its
 * weight, and its children lie side by side under it.
 *
 *     icicle = subtree_bars_new(weight, most_runs);
 *     subtree_bars_add(icicle, item);                     for each item
 *     subtree_bars_finish(icicle);
 *
 * It keeps only the nodes that are large enough to see. */
#ifndef FIGURE_SUBTREE_BARS_H
#define FIGURE_SUBTREE_BARS_H

#include "figure/row_query.h"

#define NO_BAR SIZE_MAX

struct subtree_bar {
    size_t run, parent;
    size_t place;  /* its run, iteration and path, as a number of the icicle's places */
    size_t name;   /* its path's last step, as a number of the icicle's names; "" for a root */
    size_t branch; /* numbers its path's first step; NO_BAR for a root */
    double iteration, depth;
    double start, weight;
    double filled; /* by the children that have been placed */
};

struct run_of_bars {
    char *name;   /* with its status */
    double total; /* the weight of the whole run, listed or not */
    double filled;
    size_t roots;
};

struct subtree_bars {
    struct row_query query; /* its y is the weight */
    bool weighs_visits;
    struct subtree_bar *bars; /* parents come before their children, once it is finished */
    size_t count, capacity;
    struct run_of_bars *runs; /* the first `most_runs` of those in `run_keys` */
    size_t most_runs;
    struct dictionary run_keys, places, names, branches;
    size_t weightless; /* rows that were left out for lack of a number */
    size_t streams;
    struct buffer key;
};

/* `weight` is an expression, or NULL for the visits. Returns NULL at a mistake in it, or when out
 * of memory. */
MUST_CHECK struct subtree_bars *subtree_bars_new(const char *weight, size_t most_runs);

/* Both fail if the weight does not suit the table, or is not a sum over subtrees. */
MUST_CHECK bool subtree_bars_add(struct subtree_bars *icicle, const tsb_item *item);
MUST_CHECK bool subtree_bars_finish(struct subtree_bars *icicle);

static inline size_t kept_run_count(const struct subtree_bars *icicle)
{
    return icicle->run_keys.count < icicle->most_runs ? icicle->run_keys.count : icicle->most_runs;
}

/* Accepts NULL. */
void subtree_bars_free(struct subtree_bars *icicle);

#endif
