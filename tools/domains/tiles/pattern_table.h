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

#include "domains/tiles/board.h"

#include <stddef.h>

enum { MAX_PATTERN_TILES = 8, NO_CELL = 31, HALF_SET_BITS = 13, HALF_SETS = 1 << HALF_SET_BITS };

struct pattern_table {
    struct size size;
    uint32_t homes; /* the cells of the pattern's tiles in the goal, as a bit set */
    unsigned blank_home, tile_count;
    uint32_t order_count, order_weight[MAX_PATTERN_TILES];
    uint64_t spare_cells; /* NO_CELL in each byte past the tile_count */
    size_t entry_bytes;   /* of one layout */

    /* The rank of a set of tile_count cells is the sum of these for its two halves. */
    uint32_t high_rank[HALF_SETS];
    uint16_t low_rank[HALF_SETS];
    uint32_t set_count, layout_count;
    uint32_t *first_layout; /* by a set's rank */
    uint8_t *region;        /* by a set's rank, then the blank's cell */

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

static inline uint32_t layout_of(const struct pattern_table *table, uint32_t set, unsigned blank)
{
    size_t rank = table->high_rank[set >> HALF_SET_BITS] + table->low_rank[set % HALF_SETS];
    return table->first_layout[rank] + table->region[rank * cell_count(table->size) + blank];
}

/* The bytes of `cells`, from the lowest, are where the pattern's tiles stand, in the order of
 * their homes; spare bytes may hold any cell. This computes order_rank on all eight at once,
 * because loops whose length varies with the pattern would cost more than the look-up. */
static inline unsigned pattern_distance(const struct pattern_table *table, uint64_t cells,
                                        unsigned blank)
{
    const uint64_t ones = UINT64_MAX / 255;
    cells |= table->spare_cells;
    uint64_t later = cells, smaller_later = 0;
#pragma GCC unroll 8
    for (unsigned i = 1; i < MAX_PATTERN_TILES; i++) {
        later = later >> 8 | (uint64_t)NO_CELL << 56;
        smaller_later += (cells + 127 * ones - later) >> 7 & ones;
    }
    uint32_t set = 0, order = 0;
#pragma GCC unroll 8
    for (unsigned i = 0; i < MAX_PATTERN_TILES; i++) {
        set |= 1U << (cells >> 8 * i & NO_CELL);
        order += (uint8_t)(smaller_later >> 8 * i) * table->order_weight[i];
    }
    uint32_t layout = layout_of(table, set & ~(1U << NO_CELL), blank);
    unsigned pair = table->data[table->layout_count + layout * table->entry_bytes + order / 2];
    return table->data[layout] + 2 * (pair >> order % 2 * 4 & 15);
}

#endif
