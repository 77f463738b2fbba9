#include "figure/timeline.h"

#include "base/compiler.h"

#include <math.h>

struct span span_join(struct span a, struct span b)
{
    if (!a.count || !b.count)
        return a.count ? a : b;
    return (struct span){a.count + b.count, a.sum + b.sum, a.least < b.least ? a.least : b.least,
                         a.greatest > b.greatest ? a.greatest : b.greatest};
}

VECTORISED static struct span measure_depths(const uint32_t *depths, size_t count)
{
    uint32_t least = UINT32_MAX, greatest = 0;
    uint64_t sum = 0;
    for (size_t i = 0; i < count; i++) {
        least = depths[i] < least ? depths[i] : least;
        greatest = depths[i] > greatest ? depths[i] : greatest;
        sum += depths[i];
    }
    return (struct span){count, (double)sum, least, greatest};
}

static struct span measure_finite(const double *values, size_t count)
{
    struct span all = {0};
    for (size_t i = 0; i < count; i++)
        if (isfinite(values[i]))
            all = span_join(all, (struct span){1, values[i], values[i], values[i]});
    return all;
}

/* Separate lanes let the compiler use vectors without reordering any sum. */
VECTORISED static struct span measure_values(const double *values, size_t count)
{
    enum { LANES = 16 };
    if (count < LANES)
        return measure_finite(values, count);
    double sum[LANES], least[LANES], greatest[LANES];
    const size_t whole = count - count % LANES;
    for (size_t lane = 0; lane < LANES; lane++)
        sum[lane] = least[lane] = greatest[lane] = values[lane];
    for (const double *next = values + LANES; next < values + whole; next += LANES)
        for (size_t lane = 0; lane < LANES; lane++) {
            sum[lane] += next[lane];
            least[lane] = next[lane] < least[lane] ? next[lane] : least[lane];
            greatest[lane] = next[lane] > greatest[lane] ? next[lane] : greatest[lane];
        }
    struct span all = measure_finite(values + whole, count - whole);
    for (size_t lane = 0; lane < LANES; lane++)
        all = span_join(all, (struct span){whole / LANES, sum[lane], least[lane], greatest[lane]});
    return isfinite(all.sum) ? all : measure_finite(values, count);
}

struct span span_of_rows(const tsb_batch *batch, const double *values, size_t first, size_t count)
{
    return values ? measure_values(values + first, count)
                  : measure_depths(batch->depth + first, count);
}

struct span timeline_span(const struct timeline *line, size_t first, size_t end)
{
    struct span all = {0};
    for (size_t i = first; i < end && i < SPANS; i++)
        all = span_join(all, line->spans[i]);
    return all;
}

/* The rows from `row` up to `end` are consecutive visits, from `offset` after the start. */
static void add_rows(struct timeline *line, uint64_t offset, const tsb_batch *batch,
                     const double *values, size_t row, size_t end)
{
    while (row < end) {
        for (; offset >> line->shift >= SPANS; line->shift++)
            for (size_t i = 0; i < SPANS; i++)
                line->spans[i] = timeline_span(line, 2 * i, 2 * i + 2);
        uint64_t size = UINT64_C(1) << line->shift, room = size - (offset & (size - 1));
        size_t taken = room < end - row ? (size_t)room : end - row;
        struct span *span = &line->spans[offset >> line->shift];
        *span = span_join(*span, span_of_rows(batch, values, row, taken));
        row += taken;
        line->length = offset += taken;
        line->last_value = values ? values[row - 1] : batch->depth[row - 1];
    }
}

/* A filtered run keeps its visits' numbers, and so may have gaps. An event that is no visit
 * shares its number with the next, and so always ends a stretch. */
static void add_batch(struct timeline *line, const tsb_batch *batch, const double *values)
{
    if (!batch->visit) {
        add_rows(line, line->length, batch, values, 0, batch->count);
        return;
    }
    if (!line->length && batch->count)
        line->start = batch->visit[0];
    for (size_t i = 0, end = 0; i < batch->count; i = end) {
        while (++end < batch->count && batch->visit[end] == batch->visit[end - 1] + 1)
            continue;
        add_rows(line, batch->visit[i] - line->start, batch, values, i,
                 end - (batch->outcome && !tsb_is_visit(batch->outcome[end - 1])));
    }
}

void timeline_add_values(struct timeline *line, const tsb_item *item, const double *values)
{
    if (item->type == TSB_ITEM_RUN) {
        line->solution = TSB_NO_VISIT;
    } else if (item->type == TSB_ITEM_EVENTS) {
        add_batch(line, item->batch, values);
    } else if (item->type == TSB_ITEM_SOLUTION) {
        line->solution = item->solution->visit;
        line->solution_depth = item->solution->count ? (double)(item->solution->count - 1) : NAN;
        bool is_latest = line->length && line->solution == line->start + line->length - 1;
        line->solution_value = is_latest ? line->last_value : NAN;
    } else if (item->type == TSB_ITEM_ITERATION) {
        line->iterations[line->iteration_count++ % MOST_ITERATIONS] = item->iteration->first_visit;
    }
}
