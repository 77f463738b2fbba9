/* More runs than can be told apart, as bands between their quantiles. */
#include "plot/chart.h"

#include "base/memory.h"
#include "figure/quantiles.h"

#include <math.h>
#include <stdlib.h>

enum { MOST_SLICES = 600 };

/* The greatest y from `start` to `end`, so that peaks survive; failing that, the line that
 * passes through. NaN where the series does not reach. `next` moves on past the slice. */
static double value_in(const struct series *series, size_t *next, double start, double end)
{
    double value = NAN;
    for (; *next < series->count && series->points[*next].x < end; ++*next)
        if (series->points[*next].x >= start)
            value = fmax(value, series->points[*next].y);
    if (!isnan(value) || *next == 0 || *next == series->count)
        return value;
    const struct data_point *before = &series->points[*next - 1], *after = before + 1;
    double share = ((start + end) / 2 - before->x) / (after->x - before->x);
    return before->y + share * (after->y - before->y);
}

bool put_quantiles(struct page *page, const struct series *const *members, size_t count)
{
    struct axis slices = page->x;
    size_t slice_count = MOST_SLICES;
    if (slices.whole && !slices.log && slices.high - slices.low < (double)MOST_SLICES) {
        slices.low = floor(slices.low) - 0.5;
        slices.high = ceil(slices.high) + 0.5;
        slice_count = (size_t)(slices.high - slices.low);
    }
    size_t *next = allocate(count, sizeof *next);
    double *values = allocate(count, sizeof *values);
    bool done = next && values;
    size_t rows = 0;
    for (size_t slice = 0; done && slice < slice_count; slice++) {
        double start = axis_value(&slices, (double)slice / (double)slice_count);
        double end = axis_value(&slices, (double)(slice + 1) / (double)slice_count + 1e-12);
        size_t n = 0;
        for (size_t i = 0; i < count; i++) {
            values[n] = value_in(members[i], &next[i], start, end);
            n += axis_admits(&page->y, values[n]);
        }
        if (!n)
            continue;
        double row[1 + QUARTILE_COUNT] = {(start + end) / 2};
        sort_reals(values, n);
        find_quartiles(values, n, row + 1);
        page_values(page, row, COUNT_OF(row));
        rows++;
    }
    if (!rows) /* gnuplot does not count an empty block */
        page_row(page, page->x.low, NAN, NAN, NAN, NAN, NAN);
    free(next);
    free(values);
    return done;
}
