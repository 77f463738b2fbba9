#include "search/marks.h"

enum { FIRST_CAPACITY = 128 };

static bool open_table(struct run *run, struct marks *marks, enum region_use use, size_t capacity)
{
    struct region *region = &run->workspace->regions[use];
    size_t size = capacity * size_with_state(run->rules, run, sizeof(uint64_t));
    region_drop(run->workspace, region);
    size_t used_before = region->mapped;
    char *slots = run_reserve(run, use, size);
    if (!slots)
        return false;
    /* New pages are zeros already. But one that is read before it is written faults twice, and the
     * second time stops every thread, so only a large table is left to fill as it is used. */
    memset(slots, 0, size < used_before || size <= 4 * (size_t)HUGE_PAGE ? size : used_before);
    *marks =
        (struct marks){.slots = slots, .count = marks->count, .capacity = capacity, .region = use};
    return true;
}

bool marks_open(struct run *run, struct marks *marks)
{
    *marks = (struct marks){0};
    if (!run->rules->numbered)
        return open_table(run, marks, REGION_TABLE, FIRST_CAPACITY);
    size_t count = (size_t)run->space->state_count + 1;
    marks->slots = run_reserve(run, REGION_NUMBERED, count * sizeof(uint64_t));
    marks->touched = run_reserve(run, REGION_TOUCHED, count * sizeof(uint32_t));
    return marks->slots && marks->touched;
}

void marks_close(struct run *run, struct marks *marks)
{
    for (size_t i = 0; run->rules->numbered && i < marks->count; i++)
        ((uint64_t *)marks->slots)[marks->touched[i]] = 0;
    *marks = (struct marks){0};
}

/* The old table is given up as the new one fills, so the two are never both resident. */
ALWAYS_INLINE void move_slots(struct region *old, const struct marks *from, const struct marks *to,
                              size_t state_size, size_t stride)
{
    for (size_t i = 0, discarded = 0; i < from->capacity; i++) {
        if (i * stride >= discarded + HUGE_PAGE) {
            discard_pages(old->bytes + discarded, HUGE_PAGE);
            discarded += HUGE_PAGE;
        }
        const uint64_t *mark = (const uint64_t *)(from->slots + i * stride);
        if (*mark == 0)
            continue;
        size_t slot = home_slot(mark + 1, state_size, to->capacity);
        while (*(const uint64_t *)(to->slots + slot * stride) != 0)
            slot = slot + 1 == to->capacity ? 0 : slot + 1;
        memcpy(to->slots + slot * stride, mark, stride);
    }
}

bool marks_grow(struct run *run, struct marks *marks)
{
    struct marks old = *marks;
    struct region *region = &run->workspace->regions[old.region];
    size_t stride = size_with_state(run->rules, run, sizeof(uint64_t));
    size_t capacity = old.capacity * stride < HUGE_PAGE ? old.capacity * 4 : old.capacity / 2 * 3;
    if (!open_table(run, marks, old.region == REGION_TABLE ? REGION_OTHER_TABLE : REGION_TABLE,
                    capacity))
        return false;
    if (run->state_size == sizeof(uint64_t))
        move_slots(region, &old, marks, sizeof(uint64_t), 2 * sizeof(uint64_t));
    else
        move_slots(region, &old, marks, run->state_size, stride);
    region_drop(run->workspace, region);
    return true;
}
