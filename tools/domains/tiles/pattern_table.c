#include "domains/tiles/pattern_table.h"

#include "base/platform.h"

#include <sys/mman.h>

/* Sets rank in numerical order: by their high half, then among low halves of the right count. */
static void rank_sets(struct pattern_table *table)
{
    unsigned cells = cell_count(table->size);
    unsigned low_bits = cells < HALF_SET_BITS ? cells : HALF_SET_BITS;
    uint16_t with_count[HALF_SET_BITS + 1] = {0};
    for (uint32_t low = 0; low < 1U << low_bits; low++)
        table->low_rank[low] = with_count[__builtin_popcount(low)]++;
    for (uint32_t high = 0; high < 1U << (cells - low_bits); high++) {
        unsigned count = (unsigned)__builtin_popcount(high);
        table->high_rank[high] = table->set_count;
        if (count <= table->tile_count)
            table->set_count += with_count[table->tile_count - count];
    }
}

/* The cells of `open` that connect to its lowest one. */
static uint32_t lowest_region(uint32_t open, unsigned columns, uint32_t left_edge)
{
    uint32_t region = 0;
    for (uint32_t grown = open & -open; grown != region;) {
        region = grown;
        grown |= open & (region << columns | region >> columns | (region << 1 & ~left_edge) |
                         (region & ~left_edge) >> 1);
    }
    return region;
}

static void number_layouts(struct pattern_table *table)
{
    unsigned cells = cell_count(table->size);
    uint32_t board = (1U << cells) - 1, left_edge = board / ((1U << table->size.columns) - 1);
    uint32_t set = (1U << table->tile_count) - 1;
    for (size_t rank = 0; rank < table->set_count; rank++, set = next_cell_set(set)) {
        struct set_layouts *layouts = &table->sets[rank];
        layouts->first = table->layout_count;
        uint8_t number = 0;
        for (uint32_t open = board & ~set; open; number++) {
            uint32_t region = lowest_region(open, table->size.columns, left_edge);
            for (open &= ~region; region; region &= region - 1)
                layouts->region[__builtin_ctz(region)] = number;
        }
        table->layout_count += number;
    }
}

bool index_pattern_table(struct pattern_table *table, struct size size, uint32_t homes,
                         unsigned blank_home)
{
    *table = (struct pattern_table){.size = size, .homes = homes, .blank_home = blank_home};
    table->tile_count = (unsigned)__builtin_popcount(homes);
    table->order_count = order_count(table->tile_count);
    table->entry_bytes = (table->order_count + 1) / 2;
    rank_sets(table);
    /* Pages, since they are aligned. */
    table->sets = grow_pages(NULL, 0, table->set_count * sizeof *table->sets);
    if (!table->sets)
        return fail("out of memory");
    number_layouts(table);
    return true;
}

void free_pattern_index(struct pattern_table *table)
{
    if (table->sets)
        munmap(table->sets, table->set_count * sizeof *table->sets);
}
