/* Counts rows by a key of three parts: a part (such as an iteration), a depth, and one real value.
 *
 * `struct groups` is the result: a hash table that takes memory only for the keys that occur.
 * `struct group_by` fills one from batches, through two faster stages. Where all of a batch's keys
 * are small and whole, which one vectorised pass proves, each row is an increment in a dense array.
 * Other rows go to a direct-mapped cache, where each is two comparisons and an increment.
 *
 *     group_by_prepare(by, part, count);    for each batch, then any of the counting calls
 *     group_by_flush(by);                   by->groups is now complete, unless by->failed
 *
 * Both start from zeros. A group_by is large, but touches only the memory that it needs. */
#ifndef TABLE_GROUP_BY_H
#define TABLE_GROUP_BY_H

#include "base/compiler.h"
#include "base/error.h"

#include <stddef.h>
#include <stdint.h>

enum { MAX_GROUPS = 100000000 };

struct group {
    uint64_t part;
    uint32_t depth;
    double value; /* such as h; NaN is a value too */
    uint64_t count;
    uint64_t marked; /* how many of them were expanded, or ghosts, or on the path */
};

struct groups {
    struct group *items; /* in order of first use, until sorted */
    size_t count, capacity;
    uint32_t *slots; /* a hash table of indices plus one */
    size_t slot_count;
};

/* The group with that key, which is added if it is new. It lasts until the next is. NULL on
 * failure. */
MUST_CHECK struct group *groups_find(struct groups *groups, uint64_t part, uint32_t depth,
                                     double value);

/* Adds both counts to the group with the same key. They fail past MAX_GROUPS. */
MUST_CHECK bool groups_add(struct groups *groups, const struct group *group);
MUST_CHECK bool groups_add_all(struct groups *groups, const struct group *more, size_t count);

/* By part, then depth, then value with NaN last. To add more, index or clear them first. */
MUST_CHECK bool groups_sort(struct groups *groups);
void groups_index(struct groups *groups);

/* Takes time in proportion to what they held. */
void groups_clear(struct groups *groups);
void groups_free(struct groups *groups);

/* Fails if the sum would pass what a table can hold. */
MUST_CHECK static inline bool add_count(uint64_t *sum, uint64_t count)
{
    if (count > INT64_MAX - *sum)
        return fail("the counts add up to more than a table can hold");
    *sum += count;
    return true;
}

/* ---- Counting batches ---- */

enum {
    DENSE_SIDE = 256,
    DENSE_ROW = DENSE_SIDE + 4, /* so that neighbouring depths fall in different cache sets */
    LEVEL_LANES = 8,
    GRID_LANES = 4,
    COUNTER_SLOTS = 1 << 15,
    WAITING_GROUPS = 512
};

struct group_by {
    struct dense {
        /* Rows take the lanes in turn, as an increment waits for the last one to the same place. */
        uint32_t levels[DENSE_SIDE * 2 * LEVEL_LANES]; /* by depth, whether marked, and lane */
        uint32_t grid[DENSE_SIDE * DENSE_ROW * GRID_LANES];
        uint32_t level_bound, depth_bound, h_bound; /* at least the greatest in use */
    } dense;
    struct counter {
        double value;
        uint32_t tag; /* 0 when the slot is free */
        uint32_t count;
    } slots[COUNTER_SLOTS];
    uint16_t used[COUNTER_SLOTS];
    struct group waiting[WAITING_GROUPS]; /* the hash table is quicker with many at once */
    size_t used_count, waiting_count;
    uint64_t part, pending;
    bool failed; /* it sticks, so a batch needs one check at its end */
    struct groups groups;
};

/* Call it before counting up to `count` rows of that part. */
void group_by_prepare(struct group_by *by, uint64_t part, size_t count);
void group_by_flush(struct group_by *by);

/* Prepares, and counts a batch by depth alone. If there are outcomes, it marks expanded visits. */
MUST_CHECK bool group_by_depth(struct group_by *by, uint64_t part, const uint32_t *depths,
                               const uint8_t *outcomes, size_t count);

/* Counts up to TSB_BATCH_EVENTS rows by depth and value, and gives the least and greatest value.
 * If any key is too large for the dense array, or is not whole, it counts none and returns false.
 */
bool group_by_small_values(struct group_by *by, const uint32_t *depths, const double *values,
                           size_t count, double *least, double *most);

/* A depth and a mark, as the next two take them. */
static inline uint32_t counter_tag(uint32_t depth, bool marked)
{
    return 2 * (depth + 1) + marked;
}

/* Counts rows whose key is unlikely to come again soon. */
void group_by_rare(struct group_by *by, uint32_t tag, double value, uint64_t count);

/* For group_by_row: gives a slot of the cache to another key. */
void group_by_claim(struct group_by *by, struct counter *counter, uint32_t tag, double value);

static inline uint64_t bits_of(double value)
{
    union {
        double real;
        uint64_t bits;
    } both = {value};
    return both.bits;
}

/* Counts one row through the cache. Any slot gives the right counts; a good choice keeps busy keys
 * apart. */
static inline void group_by_row(struct group_by *by, size_t slot, uint32_t tag, double value)
{
    struct counter *counter = &by->slots[slot % COUNTER_SLOTS];
    if (RARELY(counter->tag != tag || bits_of(counter->value) != bits_of(value)))
        group_by_claim(by, counter, tag, value);
    counter->count++;
}

/* Adding this to a double leaves the nearest whole number in its low bits. */
#define ROUNDER 0x1.8p52

/* At least the greatest depth, under twice it, and quicker to find. */
uint32_t bound_of_depths(const uint32_t *depths, size_t count);

#endif
