/* Quantiles of a sample, as box plots and bands show them. They are R's type 7 and NumPy's default:
 * a share that falls between two values is taken on the line that joins them. */
#ifndef FIGURE_QUANTILES_H
#define FIGURE_QUANTILES_H

#include <math.h>
#include <stdbool.h>
#include <stddef.h>

/* The least value, the three quartiles and the greatest. */
enum { QUARTILE_COUNT = 5 };

/* Beyond this, the arithmetic on an axis's range could overflow. */
#define LARGEST_DRAWABLE 1e100

static inline bool is_drawable_number(double value)
{
    return fabs(value) <= LARGEST_DRAWABLE;
}

/* In rising order. None may be NaN. */
void sort_reals(double *values, size_t count);

/* The value at `place`, which counts from 0, given those at the whole places on either side. Either
 * may be HUGE_VAL. */
static inline double value_between(double below, double above, double place)
{
    return below == above ? below : below + (place - floor(place)) * (above - below);
}

/* Of one sorted value or more. */
void find_quartiles(const double *sorted, size_t count, double quartiles[QUARTILE_COUNT]);

#endif
