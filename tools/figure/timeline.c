#include "figure/timeline.h"

#include <math.h>

static struct span join(struct span a, struct span b)
{
    if (!a.count || !b.count)
        return a.count ? a : b;
    return (struct span){a.count + b.count, a.sum + b.sum, a.least < b.least ? a.least : b.least,
                         a.greatest > b.greatest ? a.greatest : b.greatest};
}

struct span timeline_span(const struct timeline *line, size_t first, size_t end)
{
    struct span all = {0};
    for (size_t i = first; i < end && i < SPANS; i++)
        all = join(all, line->spans[i]);
    return all;
}

static struct span measure(const uint32_t *depths, size_t count)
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

/* Of consecutive visits, the first of them `offset` after the start. */
static void add_depths(struct timeline *line, uint64_t offset, const uint32_t *depths, size_t count)
{
    while (count) {
        for (; offset >> line->shift >= SPANS; line->shift++)
            for (size_t i = 0; i < SPANS; i++)
                line->spans[i] = timeline_span(line, 2 * i, 2 * i + 2);
        uint64_t size = UINT64_C(1) << line->shift, room = size - (offset & (size - 1));
        size_t taken = room < count ? (size_t)room : count;
        struct span *span = &line->spans[offset >> line->shift];
        *span = join(*span, measure(depths, taken));
        depths += taken;
        count -= taken;
        offset += taken;
    }
    line->length = offset;
}

/* A filtered run keeps its visits' numbers, and so may have gaps. An event that is no visit
 * shares its number with the next, and so always ends a stretch. */
static void add_batch(struct timeline *line, const tsb_batch *batch)
{
    if (!batch->visit) {
        add_depths(line, line->length, batch->depth, batch->count);
        return;
    }
    if (!line->length && batch->count)
        line->start = batch->visit[0];
    for (size_t i = 0, end = 0; i < batch->count; i = end) {
        while (++end < batch->count && batch->visit[end] == batch->visit[end - 1] + 1)
            continue;
        size_t count = end - i - (batch->outcome && !tsb_is_visit(batch->outcome[end - 1]));
        if (count)
            add_depths(line, batch->visit[i] - line->start, batch->depth + i, count);
    }
}

void timeline_add(struct timeline *line, const tsb_item *item)
{
    if (item->type == TSB_ITEM_RUN) {
        line->solution = TSB_NO_VISIT;
    } else if (item->type == TSB_ITEM_EVENTS) {
        add_batch(line, item->batch);
    } else if (item->type == TSB_ITEM_SOLUTION) {
        line->solution = item->solution->visit;
        line->solution_depth = item->solution->count ? (double)(item->solution->count - 1) : NAN;
    } else if (item->type == TSB_ITEM_ITERATION) {
        line->iterations[line->iteration_count++ % MOST_ITERATIONS] = item->iteration->first_visit;
    }
}
