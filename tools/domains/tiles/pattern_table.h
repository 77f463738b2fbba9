/* One pattern database: for each placing of a few tiles and the blank, how many slides of
 * those tiles must be made to bring them home.
 *
 * The usual database forgets the blank, and is then inconsistent. This one keeps the blank's
 * region: the cells it can reach without moving a tile of the pattern. A set of occupied cells
 * with a region is a "layout", and an entry is a layout with an order of the tiles. All the
 * distances of a layout have one parity, so an entry is four bits: half its excess over the
 * layout's least distance, at most 15. */
#ifndef DOMAINS_TILES_PATTERN_TABLE_H
#define DOMAINS_TILES_PATTERN_TABLE_H

#include "base/compiler.h"
#include "domains/tiles/board.h"

#include <stddef.h>

enum { MAX_PATTERN_TILES = 8, HALF_SET_BITS = 13, HALF_SETS = 1 << HALF_SET_BITS };

/* The layouts of one set of cells, in half a cache line. */
struct set_layouts {
    uint32_t first;
    uint8_t region[28]; /* by the blank's cell */
};

struct pattern_table {
    struct size size;
    uint32_t homes; /* the cells of the pattern's tiles in the goal, as a bit set */
    unsigned blank_home, tile_count;
    uint32_t order_count;
    size_t entry_bytes; /* of one layout */

    /* The rank of a set of tile_count cells is the sum of these for its two halves. */
    uint32_t high_rank[HALF_SETS];
    uint16_t low_rank[HALF_SETS];
    uint32_t set_count, layout_count;
    struct set_layouts *sets; /* by rank */

    /* Each layout's least distance, then each layout's entries. Not owned. */
    const uint8_t *data;
};

/* Sets up all but `data`. Free the table even after a failure. */
MUST_CHECK bool index_pattern_table(struct pattern_table *table, struct size size, uint32_t homes,
                                    unsigned blank_home);
void free_pattern_index(struct pattern_table *table);

static inline size_t pattern_data_size(const struct pattern_table *table)
{
    return table->layout_count * (1 + table->entry_bytes);
}

/* Fills `data`, which must be zeroed. When interrupted it gives up, with no failure recorded. */
MUST_CHECK bool build_pattern_data(const struct pattern_table *table, uint8_t *data);

/* The next larger set with as many cells. */
static inline uint32_t next_cell_set(uint32_t set)
{
    uint32_t carried = set + (set & -set);
    return carried | (set ^ carried) >> 2 >> __builtin_ctz(set);
}

static inline const struct set_layouts *find_set(const struct pattern_table *table, uint32_t set)
{
    return &table->sets[table->high_rank[set >> HALF_SET_BITS] + table->low_rank[set % HALF_SETS]];
}

static inline uint32_t layout_of(const struct set_layouts *set, unsigned blank)
{
    return set->first + set->region[blank];
}

/* Where a pattern's tiles stand, in the order of their homes: 1 more than each one's cell. They
 * take the last places, and zeros come before them, so that patterns of any size rank alike. */
struct placing {
    uint8_t cell[MAX_PATTERN_TILES];
};

/* This and placing_order have no branch and no table, so a loop over them becomes vectors. */
ALWAYS_INLINE uint32_t placing_set(const struct placing *placing)
{
    uint32_t set = 0;
#pragma GCC unroll 8
    for (unsigned i = 0; i < MAX_PATTERN_TILES; i++)
        set |= 1U << placing->cell[i];
    return set >> 1;
}

/* As order_rank, in the narrowest numbers that will do. */
ALWAYS_INLINE uint16_t placing_order(const struct placing *placing)
{
    uint16_t order = 0;
#pragma GCC unroll 8
    for (unsigned i = 0; i < MAX_PATTERN_TILES; i++) {
        uint8_t smaller = 0;
#pragma GCC unroll 8
        for (unsigned later = i + 1; later < MAX_PATTERN_TILES; later++)
            smaller =
                (uint8_t)(smaller + ((int8_t)placing->cell[later] < (int8_t)placing->cell[i]));
        order = (uint16_t)(order * (MAX_PATTERN_TILES - i) + smaller);
    }
    return order;
}

/* The byte that holds an entry. */
static inline const uint8_t *entry_pair(const struct pattern_table *table, uint32_t layout,
                                        unsigned order)
{
    return table->data + table->layout_count + layout * table->entry_bytes + order / 2;
}

/* `least` is the layout's byte of `data`. */
static inline uint8_t entry_distance(uint8_t least, uint8_t pair, unsigned order)
{
    return (uint8_t)(least + 2 * (order % 2 ? pair >> 4 : pair & 15));
}

static inline unsigned pattern_distance(const struct pattern_table *table, struct placing placing,
                                        unsigned blank)
{
    uint32_t layout = layout_of(find_set(table, placing_set(&placing)), blank);
    unsigned order = placing_order(&placing);
    return entry_distance(table->data[layout], *entry_pair(table, layout, order), order);
}

#endif
