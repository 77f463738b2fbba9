/* A word for each state that a search has met: its closed set, or what it has learned.
 * Numbered states index an array, and others are hashed. A state not yet met has the mark 0. */
#ifndef SEARCH_MARKS_H
#define SEARCH_MARKS_H

#include "search/successors.h"

struct marks {
    /* Numbered: the marks alone. Hashed: each a mark and then its state, probed linearly. */
    char *slots;
    size_t count, capacity;
    uint32_t *touched;      /* the numbers to clear afterwards, so that no run pays for the map */
    enum region_use region; /* of the hashed slots */
};

/* Starts an empty set. Here and below, false means that memory ran out, which stops the run. */
MUST_CHECK bool marks_open(struct run *run, struct marks *marks);
/* Accepts marks that are {0}, or that failed to open. */
void marks_close(struct run *run, struct marks *marks);
/* For set_mark. */
MUST_CHECK bool marks_grow(struct run *run, struct marks *marks);

/* The slot where the search for a hashed state begins. Slots keep their order as the table
 * grows, so growing reads and writes memory in sequence. */
ALWAYS_INLINE size_t home_slot(const void *state, size_t size, size_t capacity)
{
    uint64_t hash = 0;
    for (size_t at = 0; at < size; at += 8) {
        uint64_t word = 0;
        if (size - at >= 8)
            memcpy(&word, (const char *)state + at, 8);
        else
            memcpy(&word, (const char *)state + at, 4);
        hash = mix_bits(hash ^ word);
    }
    return (size_t)(((__uint128_t)hash * capacity) >> 64);
}

ALWAYS_INLINE void prefetch_mark(const struct rules *rules, const struct run *run,
                                 const struct marks *marks, const void *state)
{
    size_t slot = home_slot(state, state_size_of(rules, run), marks->capacity);
    __builtin_prefetch(marks->slots + slot * size_with_state(rules, run, sizeof(uint64_t)));
}

/* Where the state's mark is or would be, until another is set. */
ALWAYS_INLINE uint64_t *find_mark(const struct rules *rules, const struct run *run,
                                  const struct marks *marks, const void *state)
{
    if (rules->numbered)
        return (uint64_t *)marks->slots + *(const uint32_t *)state;
    size_t size = state_size_of(rules, run), stride = size_with_state(rules, run, sizeof(uint64_t));
    for (size_t slot = home_slot(state, size, marks->capacity);;) {
        uint64_t *mark = (uint64_t *)(marks->slots + slot * stride);
        if (*mark == 0 || memcmp(mark + 1, state, size) == 0)
            return mark;
        if (++slot == marks->capacity)
            slot = 0;
    }
}

/* Sets the mark that find_mark gave for the state, to anything but 0. */
ALWAYS_INLINE bool set_mark(const struct rules *rules, struct run *run, struct marks *marks,
                            const void *state, uint64_t *mark, uint64_t value)
{
    if (rules->numbered)
        marks->touched[marks->count] = *(const uint32_t *)state;
    else
        memcpy(mark + 1, state, state_size_of(rules, run));
    marks->count += *mark == 0;
    *mark = value;
    return rules->numbered || !RARELY(marks->count > marks->capacity / 4 * 3) ||
           marks_grow(run, marks);
}

#endif
