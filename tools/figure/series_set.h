/* Decides which series each row of a figure belongs to, and what to call it. A series has one
 * method and one group. Runs have a series each while they are few, and then those of one method
 * and group are pooled.
 *
 * Start from {0}. Call series_begin_run before a run's rows, series_find for each row, and
 * series_end_run after them. Whenever series_are_crowded, call series_pool. */
#ifndef FIGURE_SERIES_SET_H
#define FIGURE_SERIES_SET_H

#include "base/dictionary.h"
#include "scan/method.h"

enum { MOST_SERIES = 1000, MOST_RUNS_APART = 14 };

/* The numbers are of the set's texts. */
struct named_series {
    size_t run, method, group;
    size_t caution;     /* what every row's own outcome calls for, such as "cut short" */
    double group_value; /* NaN unless the group is one number */
    struct run_status status;
    uint64_t runs, latest_run;
    double latest_x; /* the caller's; NaN at the start of each run */
    char *name;      /* set by series_finish */
};

struct series_set {
    bool is_pooled; /* may be set at the start */
    struct named_series *series;
    size_t count, capacity;
    struct dictionary texts, keys;
    size_t run, method, caution; /* of the current run */
    uint64_t run_number;
    struct buffer key;
};

/* Each text may be "". These fail for lack of memory, and series_find past MOST_SERIES too. */
MUST_CHECK bool series_begin_run(struct series_set *set, const char *label, const char *method,
                                 const char *caution);
MUST_CHECK bool series_find(struct series_set *set, const char *group, double group_value,
                            size_t *series);
MUST_CHECK bool series_end_run(struct series_set *set, const struct run_status *status);

static inline bool series_are_crowded(const struct series_set *set)
{
    return !set->is_pooled && set->count > MOST_RUNS_APART &&
           set->series[0].run != set->series[set->count - 1].run;
}

/* Series i becomes series moves[i]. Fails only for lack of memory. */
MUST_CHECK bool series_pool(struct series_set *set, size_t moves[MOST_SERIES]);

/* Orders the series by group if those are numbers, with `moves` as above, and names each by as much
 * as tells it apart. A group that is a number is named after `group_title`, as in "depth = 3". */
MUST_CHECK bool series_finish(struct series_set *set, const char *group_title,
                              size_t moves[MOST_SERIES]);

/* Whether nothing but the numbers that are their groups tells the series apart. */
bool series_differ_by_number(const struct series_set *set);

void series_free(struct series_set *set);

#endif
