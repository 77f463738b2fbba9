/* Visit numbers, which rise through a run but may have gaps: a search for one in an array, and a
 * set of them. Also which visits count as expansions. */
#ifndef TREE_VISITS_H
#define TREE_VISITS_H

#include "base/error.h"

#include <tsb.h>

/* A leaf was expanded too, though nothing came of it. */
static inline bool is_expansion(unsigned outcome)
{
    return (outcome == TSB_EXPANDED) | (outcome == TSB_LEAF);
}

/* How many of the items come before that visit, which is where it is if it is there. Each item
 * takes `size` bytes and begins with a visit number, and the numbers never fall. */
static inline size_t visits_before(const void *items, size_t count, size_t size, uint64_t visit)
{
    size_t passed = 0;
    while (count) {
        size_t half = count / 2;
        const uint64_t *middle = (const void *)((const char *)items + (passed + half) * size);
        passed += *middle < visit ? count - half : 0;
        count = half;
    }
    return passed;
}

/* Kept as ranges, so a whole depth-first subtree costs no more than one visit. Start from {0},
 * and set `count` to 0 to empty it. */
struct visit_set {
    struct visit_range {
        uint64_t last, first;
    } * ranges;
    size_t count, capacity;
};

/* The visit must be no lower than any in the set. False when out of memory. */
MUST_CHECK bool visit_set_add(struct visit_set *set, uint64_t visit);

bool visit_set_has(const struct visit_set *set, uint64_t visit);

/* Leaves it empty and ready for use. */
void visit_set_free(struct visit_set *set);

#endif
