#include "analysis/counters.h"

#include <tsb.h>

static void write_back(struct counters *counters, size_t slot)
{
    const struct counter *counter = &counters->slots[slot];
    struct cell *cell = &counters->tally.cells[counters->cell_of[slot]];
    cell->count += counter->count;
    cell->marked += counter->tag % 2 * counter->count;
}

static struct cell *find_cell(struct counters *counters, uint32_t tag, double value)
{
    struct cell *cell = tally_find(&counters->tally, counters->part, tag / 2 - 1, value);
    counters->failed |= !cell;
    return cell;
}

void count_directly(struct counters *counters, uint32_t tag, double value)
{
    struct cell *cell = find_cell(counters, tag, value);
    if (cell) {
        cell->count++;
        cell->marked += tag % 2;
    }
}

void counters_claim(struct counters *counters, struct counter *counter, uint32_t tag, double value)
{
    struct cell *cell = find_cell(counters, tag, value);
    if (!cell)
        return;
    size_t slot = (size_t)(counter - counters->slots);
    if (counter->tag)
        write_back(counters, slot);
    else
        counters->used[counters->used_count++] = (uint16_t)slot;
    counters->cell_of[slot] = (uint32_t)(cell - counters->tally.cells);
    *counter = (struct counter){bits_of(value), tag, 0};
}

void counters_flush(struct counters *counters)
{
    counters->failed |= !sheet_flush(&counters->sheet, &counters->tally, counters->part);
    for (size_t i = 0; i < counters->used_count; i++) {
        write_back(counters, counters->used[i]);
        counters->slots[counters->used[i]].tag = 0;
    }
    counters->used_count = 0;
    counters->pending = 0;
}

void counters_prepare(struct counters *counters, uint64_t part, size_t count)
{
    if (part != counters->part || counters->pending + count > UINT32_MAX)
        counters_flush(counters);
    counters->part = part;
    counters->pending += count;
}

bool count_levels(struct counters *counters, uint64_t part, const uint32_t *depths,
                  const uint8_t *outcomes, size_t count)
{
    counters_prepare(counters, part, count);
    if (sheet_add_levels(&counters->sheet, depths, outcomes, count))
        return !counters->failed;
    for (size_t i = 0; i < count; i++) {
        uint32_t tag = counter_tag(depths[i], outcomes && outcomes[i] == TSB_EXPANDED);
        count_visit(counters, tag, tag, 0);
    }
    return !counters->failed;
}
