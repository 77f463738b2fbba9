/* What a box plot shows: the quartiles of each series at each place along x. */
#ifndef FIGURE_BOX_SET_H
#define FIGURE_BOX_SET_H

#include "figure/experiment.h"
#include "figure/xy_data.h"

struct box_summary {
    double x; /* a place's number, if places have names */
    size_t series;
    uint64_t count, unsolved;
    double quartiles[QUARTILE_COUNT]; /* HUGE_VAL where they fall among unsolved runs */
};

/* Start from {0}. */
struct box_set {
    struct box_summary *boxes;
    size_t count, capacity;
    char **names; /* of the places; NULL if they lie on a scale */
    size_t name_count;
    double pitch;                    /* the least distance between two places */
    double covers;                   /* the width in x of each box, or 0 if each has one x */
    const struct series_set *series; /* NULL if the places' names tell all */
};

/* A box for each method. These fail only for lack of memory, and the set must be freed even so. */
MUST_CHECK bool boxes_of_methods(struct box_set *set, const struct experiment *experiment);

/* A box for each series and x, of data in the form XY_BOXES that has a point at least. Numbers that
 * need more than `most_places` on a scale are joined in ranges. The data must outlast the set. */
MUST_CHECK bool boxes_of_points(struct box_set *set, struct xy_data *data, size_t most_places);

void box_set_free(struct box_set *set);

#endif
