#include "figure/quantiles.h"

#include <stdlib.h>

static int compare_reals(const void *first, const void *second)
{
    double a = *(const double *)first, b = *(const double *)second;
    return (a > b) - (a < b);
}

void sort_reals(double *values, size_t count)
{
    qsort(values, count, sizeof *values, compare_reals);
}

void find_quartiles(const double *sorted, size_t count, double quartiles[QUARTILE_COUNT])
{
    for (int i = 0; i < QUARTILE_COUNT; i++) {
        double place = i / 4.0 * (double)(count - 1);
        quartiles[i] =
            value_between(sorted[(size_t)floor(place)], sorted[(size_t)ceil(place)], place);
    }
}
