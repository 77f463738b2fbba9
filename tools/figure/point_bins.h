/* Any number of points of several series, in bounded memory. Equal points share a bin. When the
 * bins run out, the grid that defines "equal" grows coarser, and neighbours join. A bin always lies
 * at one of its own points, and knows their count and the extremes of their y.
 *
 * Set the two grids' rules and `most`, zero the rest, call point_bins_add for each point, and then
 * point_bins_sort. */
#ifndef FIGURE_POINT_BINS_H
#define FIGURE_POINT_BINS_H

#include "base/error.h"
#include "figure/quantiles.h"
#include "figure/timeline.h"

#include <stdint.h>

enum grid_rule {
    GRID_EXACT,    /* values are never joined */
    GRID_ONE_CELL, /* all are */
    GRID_LINEAR,
    GRID_LOG,     /* for values above 0 */
    GRID_RELATIVE /* values that agree in their leading bits */
};

struct bin_grid {
    enum grid_rule rule;
    /* A cell's width: in the value, in its logarithm to base 2, or as a share of it. It is a power
     * of two, or 0 while no values are joined. */
    double step;
    double least, greatest; /* of the values so far */
};

struct point_bin {
    double x, y; /* of its first point */
    double sum, least, greatest;
    double cell_x, cell_y;
    uint64_t count;
    size_t series;
};

struct point_bins {
    struct bin_grid x, y;
    size_t most; /* a power of two */
    struct point_bin *bins;
    size_t count, capacity;
    uint32_t *slots; /* a hash table of bins, each as its number plus one */
    size_t latest;
};

/* Fails for lack of memory, or if the rules allow too little to be joined. */
MUST_CHECK bool point_bins_add(struct point_bins *bins, size_t series, double x, double y);

/* The same for points that all lie in the cell of `x`, where y has one cell. */
MUST_CHECK bool point_bins_add_span(struct point_bins *bins, size_t series, double x,
                                    struct span ys);

/* Joins the values of x in each range of that width, and moves their bins to its start. The step
 * is a power of two, no less than the grid's. There must be a bin, and they are left unsorted. */
void point_bins_coarsen_x(struct point_bins *bins, double step);

/* Moves the points of each series i to series `moves[i]`. */
void point_bins_regroup(struct point_bins *bins, const size_t *moves);

/* Orders the bins by series, x and y. No more points may be added. */
void point_bins_sort(struct point_bins *bins);

/* Of the y of one or more bins in a row, which are in order of y. */
void point_bins_quartiles(const struct point_bin *bins, size_t count,
                          double quartiles[QUARTILE_COUNT]);

/* Adds the points of `more` to `bin`. */
void point_bin_join(struct point_bin *bin, const struct point_bin *more);

/* Leaves it as {0}. */
void point_bins_free(struct point_bins *bins);

#endif
