#include "figure/point_bins.h"

#include "base/memory.h"
#include "base/random.h"

#include <stdlib.h>
#include <string.h>

/* The first grid has about so many cells across its values, and the last relative one this step. */
static const double FINEST_CELLS = 0x1p16, COARSEST_SHARE = 0x1p-6;
/* A relative grid stays exact until the other has been reduced to so many cells. */
static const double RELATIVE_FINENESS = 128;

static uint64_t bits_of(double value)
{
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

static inline double cell_of(const struct bin_grid *grid, double value)
{
    if (grid->step == 0)
        return grid->rule == GRID_ONE_CELL ? 0 : value + 0.0;
    if (grid->rule != GRID_RELATIVE)
        return floor((grid->rule == GRID_LOG ? log2(value) : value) / grid->step) + 0.0;
    uint64_t bits = bits_of(value + 0.0) & ~((uint64_t)(grid->step * 0x1p52) - 1);
    memcpy(&value, &bits, sizeof value);
    return value;
}

static bool share_cell(const struct point_bin *a, const struct point_bin *b)
{
    return a->cell_x == b->cell_x && a->cell_y == b->cell_y && a->series == b->series;
}

void point_bin_join(struct point_bin *bin, const struct point_bin *more)
{
    bin->sum += more->sum;
    bin->least = more->least < bin->least ? more->least : bin->least;
    bin->greatest = more->greatest > bin->greatest ? more->greatest : bin->greatest;
    bin->count += more->count;
}

/* There must be room for one more. */
static void insert(struct point_bins *bins, const struct point_bin *bin)
{
    size_t mask = 2 * bins->most - 1;
    size_t slot = mix_bits(mix_bits(bits_of(bin->cell_x) + bin->series) + bits_of(bin->cell_y));
    for (slot &= mask; bins->slots[slot]; slot = (slot + 1) & mask)
        if (share_cell(&bins->bins[bins->slots[slot] - 1], bin)) {
            point_bin_join(&bins->bins[bins->latest = bins->slots[slot] - 1], bin);
            return;
        }
    bins->bins[bins->latest = bins->count++] = *bin;
    bins->slots[slot] = (uint32_t)bins->count;
}

static void rebuild(struct point_bins *bins, const size_t *moves)
{
    size_t count = bins->count;
    memset(bins->slots, 0, 2 * bins->most * sizeof *bins->slots);
    bins->count = 0;
    for (size_t i = 0; i < count; i++) {
        struct point_bin bin = bins->bins[i];
        bin.series = moves ? moves[bin.series] : bin.series;
        bin.cell_x = cell_of(&bins->x, bin.x);
        bin.cell_y = cell_of(&bins->y, bin.y);
        insert(bins, &bin);
    }
}

static double span_of(const struct bin_grid *grid)
{
    return grid->rule == GRID_LOG ? log2(grid->greatest) - log2(grid->least)
                                  : grid->greatest - grid->least;
}

/* How many cells lie across the values, or 0 if the grid can grow no coarser. */
static double fineness(const struct bin_grid *grid)
{
    if (grid->rule == GRID_RELATIVE)
        return grid->step < COARSEST_SHARE ? RELATIVE_FINENESS : 0;
    if (grid->rule < GRID_LINEAR || grid->step >= span_of(grid))
        return 0;
    return grid->step > 0 ? span_of(grid) / grid->step : HUGE_VAL;
}

static bool make_room(struct point_bins *bins)
{
    while (bins->count > bins->most / 4 * 3) {
        struct bin_grid *grid = fineness(&bins->x) >= fineness(&bins->y) ? &bins->x : &bins->y;
        if (fineness(grid) == 0)
            return fail("there are too many different values to draw; round them, as in "
                        "floor(x / 10), or keep fewer with --where");
        double size = fmax(fabs(grid->least), fabs(grid->greatest));
        double first = span_of(grid) / FINEST_CELLS / (grid->rule == GRID_RELATIVE ? 16 * size : 1);
        first = fmax(first, grid->rule == GRID_RELATIVE ? 0x1p-52 : 0x1p-500);
        grid->step = grid->step > 0 ? 2 * grid->step : ldexp(1, ilogb(first));
        rebuild(bins, NULL);
    }
    return true;
}

static inline void widen(struct bin_grid *grid, double value, bool is_first)
{
    grid->least = is_first || value < grid->least ? value : grid->least;
    grid->greatest = is_first || value > grid->greatest ? value : grid->greatest;
}

static inline bool add_points(struct point_bins *bins, size_t series, double x, struct span ys)
{
    if (bins->count == bins->most && !make_room(bins))
        return false;
    double y = ys.least;
    widen(&bins->x, x, !bins->count);
    widen(&bins->y, y, !bins->count);
    struct point_bin bin = {
        x,        y,     ys.sum, ys.least, ys.greatest, cell_of(&bins->x, x), cell_of(&bins->y, y),
        ys.count, series};
    if (bins->count && share_cell(&bins->bins[bins->latest], &bin)) {
        point_bin_join(&bins->bins[bins->latest], &bin);
        return true;
    }
    if ((!bins->slots && !(bins->slots = allocate(2 * bins->most, sizeof *bins->slots))) ||
        !RESERVE_UNCLEARED(bins->bins, bins->capacity, bins->count + 1))
        return false;
    insert(bins, &bin);
    return true;
}

bool point_bins_add(struct point_bins *bins, size_t series, double x, double y)
{
    return add_points(bins, series, x, (struct span){1, y, y, y});
}

bool point_bins_add_span(struct point_bins *bins, size_t series, double x, struct span ys)
{
    return add_points(bins, series, x, ys);
}

void point_bins_coarsen_x(struct point_bins *bins, double step)
{
    bins->x.step = step;
    rebuild(bins, NULL);
    for (struct point_bin *at = bins->bins; at < bins->bins + bins->count; at++)
        at->x = bins->x.rule == GRID_LOG ? exp2(at->cell_x * step) : at->cell_x * step;
}

void point_bins_regroup(struct point_bins *bins, const size_t *moves)
{
    if (bins->count)
        rebuild(bins, moves);
}

static int compare_bins(const void *first, const void *second)
{
    const struct point_bin *a = first, *b = second;
    if (a->series != b->series)
        return a->series > b->series ? 1 : -1;
    return a->x != b->x ? (a->x > b->x) - (a->x < b->x) : (a->y > b->y) - (a->y < b->y);
}

void point_bins_sort(struct point_bins *bins)
{
    if (bins->count)
        qsort(bins->bins, bins->count, sizeof *bins->bins, compare_bins);
}

static double value_at(const struct point_bin *bin, double place)
{
    for (uint64_t rank = (uint64_t)place; rank >= bin->count; bin++)
        rank -= bin->count;
    return bin->y;
}

void point_bins_quartiles(const struct point_bin *bins, size_t count,
                          double quartiles[QUARTILE_COUNT])
{
    uint64_t points = 0;
    for (size_t i = 0; i < count; i++)
        points += bins[i].count;
    for (int i = 1; i < QUARTILE_COUNT - 1; i++) {
        double place = i / 4.0 * (double)(points - 1);
        quartiles[i] =
            value_between(value_at(bins, floor(place)), value_at(bins, ceil(place)), place);
    }
    quartiles[0] = bins[0].least;
    quartiles[QUARTILE_COUNT - 1] = bins[count - 1].greatest;
}

void point_bins_free(struct point_bins *bins)
{
    free(bins->bins);
    free(bins->slots);
    *bins = (struct point_bins){0};
}
