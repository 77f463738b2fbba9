#include "analysis/counters.h"

#include <tsb.h>

enum { LANES = 4 };

static void write_back(struct counters *counters, size_t slot)
{
    const struct counter *counter = &counters->slots[slot];
    struct cell *cell = &counters->tally.cells[counters->cell_of[slot]];
    cell->count += counter->count;
    cell->marked += counter->tag % 2 * counter->count;
}

void counters_claim(struct counters *counters, struct counter *counter, uint32_t tag, double value)
{
    struct cell *cell = tally_find(&counters->tally, counters->part, tag / 2 - 1, value);
    if (!cell) {
        counters->failed = true;
        return;
    }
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

static inline void count_level(struct counters *counters, const uint32_t *depths,
                               const uint8_t *outcomes, size_t i, size_t lane)
{
    uint32_t tag = counter_tag(depths[i], outcomes && outcomes[i] == TSB_EXPANDED);
    struct counter *counter = &counters->slots[tag % (COUNTER_SLOTS / LANES) * LANES] + lane;
    if (__builtin_expect(counter->tag != tag, 0))
        counters_claim(counters, counter, tag, 0);
    counter->count++;
}

__attribute__((always_inline)) static inline void count_in_lanes(struct counters *counters,
                                                                 const uint32_t *depths,
                                                                 const uint8_t *outcomes,
                                                                 size_t count)
{
    size_t i = 0;
    for (; i + LANES <= count; i += LANES) {
#pragma GCC unroll 4
        for (size_t lane = 0; lane < LANES; lane++)
            count_level(counters, depths, outcomes, i + lane, lane);
    }
    for (; i < count; i++)
        count_level(counters, depths, outcomes, i, 0);
}

bool count_levels(struct counters *counters, uint64_t part, const uint32_t *depths,
                  const uint8_t *outcomes, size_t count)
{
    counters_prepare(counters, part, count);
    /* Two calls, so that each loop is compiled without the test. */
    if (outcomes)
        count_in_lanes(counters, depths, outcomes, count);
    else
        count_in_lanes(counters, depths, NULL, count);
    return !counters->failed;
}
