/* Counts over two axes, gathered into as many cells as a panel can show. Choose the panels,
 * divide the axes, measure every panel, and then gather each as it is drawn. Free `counts`. */
#ifndef PLOT_HEAT_CELLS_H
#define PLOT_HEAT_CELLS_H

#include "plot/figure.h"

enum { MOST_CLASSES = 300 };

/* Class i holds the values from edges[i] up to edges[i + 1]. */
struct classes {
    size_t count;
    double edges[MOST_CLASSES + 1];
};

/* At most `most` classes over the axis's range, each a whole number of units wide. On a log
 * axis, which must be of whole numbers from 1, they widen as they go. */
void divide(struct classes *classes, const struct axis *axis, double unit, size_t most);

/* Set the dataset, and start the rest from 0. */
struct cells {
    const struct dataset *dataset;
    const struct series *panels[MOST_PANELS];
    struct classes x, y;
    double *counts; /* of the series last gathered, row by row */
};

/* Gives the page a panel for each series, or for some of them, and the ranges of their data. */
void cells_choose_panels(struct cells *cells, struct page *page, size_t usual);

/* Narrows the page's axes to the user's ranges, so that the cells divide only what is shown. */
void cells_limit_axes(struct page *page);

/* Sets whether intervals, which are on the x axis, have a log scale: as the user asks, or else if
 * the longest is above `most_linear`. Fails if one is asked for and some interval is below 1. */
MUST_CHECK bool choose_interval_scale(struct page *page, double most_linear);

/* Once the classes are set: widens `counts` to hold those of the series. */
MUST_CHECK bool cells_measure(struct cells *cells, const struct series *series,
                              struct axis *counts);

void cells_gather(struct cells *cells, const struct series *series);

/* The count in the cell around a point, or NaN if it is empty. For page_shades. */
double cells_sample(const void *cells, double x, double y);

#endif
