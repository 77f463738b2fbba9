/* Sparse counts by part, depth and one more value. It takes memory only for cells that are used,
 * so it suits any depth and any value. Start from {0}. */
#ifndef ANALYSIS_TALLY_H
#define ANALYSIS_TALLY_H

#include "base/error.h"

#include <stddef.h>
#include <stdint.h>

enum { MOST_CELLS = 100000000 };

struct cell {
    uint64_t part;
    uint32_t depth;
    double value; /* such as h; NaN is a value too */
    uint64_t count;
    uint64_t marked; /* how many of them were expanded, or ghosts, or on the path */
};

struct tally {
    struct cell *cells; /* in order of first use, until sorted */
    size_t count, capacity;
    uint32_t *slots; /* a hash table of indices plus one */
    size_t slot_count;
};

static inline uint64_t bits_of(double value)
{
    union {
        double real;
        uint64_t bits;
    } both = {value};
    return both.bits;
}

/* Adds both counts to the cell at the same place. */
MUST_CHECK bool tally_add(struct tally *tally, const struct cell *cell);
MUST_CHECK bool tally_add_all(struct tally *tally, const struct cell *cells, size_t count);

/* By part, then depth, then value with NaN last. To add more, index or clear it first. */
MUST_CHECK bool tally_sort(struct tally *tally);
void tally_index(struct tally *tally);

/* Takes time in proportion to what it held. */
void tally_clear(struct tally *tally);
void tally_free(struct tally *tally);

#endif
