#include "analysis/counters.h"

#include <tsb.h>

static void send_waiting(struct counters *counters)
{
    counters->failed |=
        !tally_add_all(&counters->tally, counters->waiting, counters->waiting_count);
    counters->waiting_count = 0;
}

void count_directly(struct counters *counters, uint32_t tag, double value, uint64_t count)
{
    counters->waiting[counters->waiting_count++] =
        (struct cell){counters->part, tag / 2 - 1, value, count, tag % 2 * count};
    if (counters->waiting_count == WAITING_CELLS)
        send_waiting(counters);
}

void counters_claim(struct counters *counters, struct counter *counter, uint32_t tag, double value)
{
    if (counter->tag)
        count_directly(counters, counter->tag, counter->value, counter->count);
    else
        counters->used[counters->used_count++] = (uint16_t)(counter - counters->slots);
    *counter = (struct counter){value, tag, 0};
}

void counters_flush(struct counters *counters)
{
    counters->failed |= !sheet_flush(&counters->sheet, &counters->tally, counters->part);
    for (size_t i = 0; i < counters->used_count; i++) {
        struct counter *counter = &counters->slots[counters->used[i]];
        count_directly(counters, counter->tag, counter->value, counter->count);
        counter->tag = 0;
    }
    send_waiting(counters);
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
