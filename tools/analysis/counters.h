/* Small counters in front of a tally. What the sheet cannot take goes to a cache, where counting a
 * visit is two comparisons and an increment. The caller picks each visit's slot: any choice gives
 * the right counts, and a good one keeps busy cells apart. */
#ifndef ANALYSIS_COUNTERS_H
#define ANALYSIS_COUNTERS_H

#include "analysis/sheet.h"

enum { COUNTER_SLOTS = 1 << 15, WAITING_CELLS = 512 };

struct counter {
    double value;
    uint32_t tag; /* 0 when the slot is free */
    uint32_t count;
};

/* Start from zeros. */
struct counters {
    struct sheet sheet;
    struct counter slots[COUNTER_SLOTS];
    uint16_t used[COUNTER_SLOTS];
    struct cell waiting[WAITING_CELLS]; /* the tally is quicker with many at once */
    size_t used_count, waiting_count;
    uint64_t part, pending;
    bool failed;        /* it sticks, so a batch needs one check at its end */
    struct tally tally; /* has all the counts only after a flush */
};

/* Call it before counting up to `count` visits. */
void counters_prepare(struct counters *counters, uint64_t part, size_t count);

void counters_flush(struct counters *counters);

/* For a cell that is unlikely to come again soon. */
void count_directly(struct counters *counters, uint32_t tag, double value, uint64_t count);

void counters_claim(struct counters *counters, struct counter *counter, uint32_t tag, double value);

static inline uint32_t counter_tag(uint32_t depth, bool marked)
{
    return 2 * (depth + 1) + marked;
}

static inline void count_visit(struct counters *counters, size_t slot, uint32_t tag, double value)
{
    struct counter *counter = &counters->slots[slot % COUNTER_SLOTS];
    if (__builtin_expect(counter->tag != tag || bits_of(counter->value) != bits_of(value), 0))
        counters_claim(counters, counter, tag, value);
    counter->count++;
}

/* Counts a batch by depth alone. If there are outcomes, it marks the expanded visits. */
MUST_CHECK bool count_levels(struct counters *counters, uint64_t part, const uint32_t *depths,
                             const uint8_t *outcomes, size_t count);

#endif
