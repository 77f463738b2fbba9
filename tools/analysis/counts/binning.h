/* Cuts the range of h into cells of one width: gather a range, take its range_width (or a user's),
 * make a binning of that, and ask it for each value's cell. Nothing here allocates or fails. */
#ifndef ANALYSIS_COUNTS_BINNING_H
#define ANALYSIS_COUNTS_BINNING_H

#include <math.h>
#include <stdbool.h>
#include <stddef.h>

/* The least and greatest of the finite values seen, and whether all of them were whole. */
struct range {
    double least, most;
    bool whole;
};

#define EMPTY_RANGE ((struct range){INFINITY, -INFINITY, true})

/* These widen the range to hold more values, or another range. */
void range_add(struct range *range, const double *values, size_t count);
void range_join(struct range *range, struct range other);

/* The smallest power of two, at least 1 for whole values, that needs at most 256 cells. It is 0,
 * which leaves values as they are, while the range is a single point. As a range widens, each old
 * cell still lies inside one new cell, so counts can be moved across exactly. */
double range_width(struct range range);

/* Whether that width leaves every value of the range as it is. */
bool range_is_exact(struct range range);

/* A width of numerator / denominator, so that the third cell of 0.1 starts at 0.3. */
struct binning {
    double width, numerator, denominator;
    double slack; /* a value this close below an edge, relatively, is on it */
};

struct binning binning_of(double width);

/* The lower edge of the value's cell. NaN and the infinities stay as they are. */
double bin_edge(const struct binning *binning, double value);
void bin_edges(const struct binning *binning, const double *values, size_t count, double *edges);

#endif
