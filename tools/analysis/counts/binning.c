#include "analysis/counts/binning.h"

#include "base/compiler.h"

#include <float.h>
#include <stdint.h>

enum { MOST_COLUMNS = 256 };

/* From here up, every double is whole. */
static const double all_whole = 0x1p52;

/* For a size below `all_whole`. On baseline x86-64, floor would be a call. */
static inline double round_down(double value)
{
    int64_t truncated = (int64_t)value;
    return (double)(truncated - ((double)truncated > value));
}

static inline bool is_whole(double value)
{
    return fabs(value) >= all_whole || round_down(value) == value;
}

/* Most batches leave a range as it is, and that much can be told with vectors. */
VECTORISED static bool may_change(struct range range, const double *values, size_t count)
{
    uint64_t outside = 0, fractional = 0;
    for (size_t i = 0; i < count; i++) {
        double size = fabs(values[i]);
        outside |= (uint64_t)((values[i] < range.least) | (values[i] > range.most));
        fractional |= size + all_whole - all_whole != size;
    }
    return outside || (fractional && range.whole);
}

void range_add(struct range *range, const double *values, size_t count)
{
    if (!may_change(*range, values, count))
        return;
    for (size_t i = 0; i < count; i++) {
        double value = values[i];
        if ((value < range->least || value > range->most || range->whole) && isfinite(value))
            range_join(range, (struct range){value + 0.0, value + 0.0, is_whole(value)});
    }
}

void range_join(struct range *range, struct range other)
{
    range->least = other.least < range->least ? other.least : range->least;
    range->most = other.most > range->most ? other.most : range->most;
    range->whole &= other.whole;
}

double range_width(struct range range)
{
    if (range.least >= range.most)
        return 0;
    double too_narrow =
        fmax(range.most / (double)MOST_COLUMNS - range.least / (double)MOST_COLUMNS, DBL_MIN);
    double width = fmax(ldexp(1, ilogb(too_narrow)), range.whole);
    while (floor(range.most / width) - floor(range.least / width) >= (double)MOST_COLUMNS)
        width *= 2;
    return width;
}

bool range_is_exact(struct range range)
{
    return range.least >= range.most ||
           (range.whole && range.most - range.least < (double)MOST_COLUMNS);
}

struct binning binning_of(double width)
{
    int exponent;
    if (width == 0 || frexp(width, &exponent) == 0.5)
        return (struct binning){width, width, 1, 0};
    double slack = 4 * DBL_EPSILON, scale = 1;
    for (int digits = 0; digits <= DBL_DIG; digits++, scale *= 10)
        if (round(width * scale) / scale == width)
            return (struct binning){width, round(width * scale), scale, slack};
    return (struct binning){width, width, 1, slack};
}

static inline double edge_of(struct binning binning, double value)
{
    double cells = value / binning.width;
    if (!(fabs(cells) < all_whole))
        return value;
    return round_down(cells + fabs(cells) * binning.slack) * binning.numerator /
           binning.denominator;
}

double bin_edge(const struct binning *binning, double value)
{
    return binning->width == 0 ? value : edge_of(*binning, value);
}

void bin_edges(const struct binning *binning, const double *values, size_t count, double *edges)
{
    for (size_t i = 0; i < count; i++)
        edges[i] = edge_of(*binning, values[i]);
}
