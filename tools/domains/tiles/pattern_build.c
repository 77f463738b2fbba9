/* Builds a pattern database by breadth-first search from the goal, a layout at a time.
 *
 * A layout's frontier is a bit for each order of the tiles. Sliding a tile sideways keeps the
 * order, so it carries a whole frontier over by OR; sliding it up or down moves it past a few
 * others, which is one look in a table. Either way the work stays inside the processor's cache.
 * Every slide changes the parity of the layout, so one array holds this level and the next. */
#include "domains/tiles/pattern_table.h"

#include "base/interrupt.h"
#include "base/memory.h"
#include "cli/progress.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_EXCESS = 15 };

struct layout {
    bool reached;  /* by any order, so that its least distance is known */
    bool frontier; /* whether any bit of it may be set */
};

struct builder {
    const struct pattern_table *table;
    uint8_t *data;
    size_t words; /* of one layout's bits */
    uint64_t *seen, *frontier;
    struct layout *layouts;
    /* By a tile's place in reading order before and after a slide, then the order: the new one. */
    uint16_t *reordered;
    uint64_t found;
};

static uint16_t *reordering(const struct builder *builder, unsigned from, unsigned to)
{
    const struct pattern_table *table = builder->table;
    return builder->reordered + (size_t)(from * table->tile_count + to) * table->order_count;
}

/* The inverse of order_rank, on the values from 0. */
static void unrank_order(uint32_t rank, unsigned count, uint8_t *places)
{
    for (unsigned i = count; i-- > 0;) {
        places[i] = (uint8_t)(rank % (count - i));
        rank /= count - i;
        for (unsigned later = i + 1; later < count; later++)
            places[later] = (uint8_t)(places[later] + (places[later] >= places[i]));
    }
}

/* Moving a tile one place on swaps two places; longer moves are chains of those. */
static void tabulate_reorderings(struct builder *builder)
{
    unsigned count = builder->table->tile_count;
    for (uint32_t order = 0; order < builder->table->order_count; order++)
        for (unsigned from = 0; from < count; from++) {
            uint8_t places[MAX_PATTERN_TILES];
            unrank_order(order, count, places);
            for (unsigned to = from + 1; to < count && to - from < MAX_SIDE; to++) {
                for (unsigned i = 0; i < count; i++)
                    if (places[i] == to || places[i] == to - 1)
                        places[i] = (uint8_t)(2 * to - 1 - places[i]);
                uint32_t moved = order_rank(places, count);
                reordering(builder, from, to)[order] = (uint16_t)moved;
                reordering(builder, to, from)[moved] = (uint16_t)order;
            }
        }
}

static unsigned place_of(uint32_t set, unsigned cell)
{
    return (unsigned)__builtin_popcount(set & ((1U << cell) - 1));
}

/* Carries the frontier over the slide of the tile at `cell` into the blank. */
static void carry(struct builder *builder, uint32_t set, unsigned cell, unsigned blank)
{
    uint32_t source = layout_of(find_set(builder->table, set), blank);
    if (!builder->layouts[source].frontier)
        return;
    uint32_t next_set = set ^ 1U << cell ^ 1U << blank;
    uint32_t target = layout_of(find_set(builder->table, next_set), cell);
    const size_t words = builder->words;
    const uint64_t *restrict in = builder->frontier + source * words;
    uint64_t *restrict out = builder->frontier + target * words;
    builder->layouts[target].frontier = true;

    unsigned from = place_of(set, cell), to = place_of(next_set, blank);
    if (from == to) {
        for (size_t word = 0; word < words; word++)
            out[word] |= in[word];
        return;
    }
    const uint16_t *reordered = reordering(builder, from, to);
    for (size_t word = 0; word < words; word++, reordered += 64)
        for (uint64_t bits = in[word]; bits; bits &= bits - 1) {
            unsigned order = reordered[__builtin_ctzll(bits)];
            out[order / 64] |= (uint64_t)1 << order % 64;
        }
}

static void expand_set(struct builder *builder, uint32_t set, const uint8_t *slides)
{
    for (uint32_t tiles = set; tiles; tiles &= tiles - 1) {
        unsigned cell = (unsigned)__builtin_ctz(tiles);
        for (unsigned open = slides[cell]; open; open &= open - 1) {
            unsigned slide = (unsigned)__builtin_ctz(open);
            unsigned blank = cell + (unsigned)slide_step(builder->table->size, slide);
            if (!(set >> blank & 1))
                carry(builder, set, cell, blank);
        }
    }
}

/* Keeps of a layout's frontier only what is new, and enters that at `distance`. */
static void settle(struct builder *builder, uint32_t layout, unsigned distance)
{
    const struct pattern_table *table = builder->table;
    if (!builder->layouts[layout].reached)
        builder->data[layout] = (uint8_t)distance;
    unsigned excess = (distance - builder->data[layout]) / 2;
    excess = excess < MAX_EXCESS ? excess : MAX_EXCESS;

    const size_t words = builder->words;
    uint64_t *frontier = builder->frontier + layout * words, *seen = builder->seen + layout * words;
    uint8_t *entries = builder->data + table->layout_count + layout * table->entry_bytes;
    uint64_t found = 0;
    for (size_t word = 0; word < words; word++, entries += 32) {
        uint64_t bits = frontier[word] &= ~seen[word];
        for (seen[word] |= bits; bits; bits &= bits - 1, found++) {
            unsigned bit = (unsigned)__builtin_ctzll(bits);
            entries[bit / 2] |= (uint8_t)(excess << bit % 2 * 4);
        }
    }
    builder->layouts[layout] = (struct layout){.reached = true, .frontier = found > 0};
    builder->found += found;
}

/* The cells that are dark on a chessboard. */
static uint32_t dark_cells(struct size size)
{
    uint32_t dark = 0;
    for (unsigned cell = 0; cell < cell_count(size); cell++)
        dark |= cell_distance(size, cell, 0) % 2 << cell;
    return dark;
}

static void retire(struct builder *builder, uint32_t layout)
{
    memset(builder->frontier + layout * builder->words, 0, builder->words * sizeof(uint64_t));
    builder->layouts[layout].frontier = false;
}

/* Settles the layouts at `distance` from the goal, and carries their frontiers onward. */
static void search_level(struct builder *builder, unsigned distance)
{
    const struct pattern_table *table = builder->table;
    uint8_t slides[MAX_CELLS] = {0};
    for (unsigned cell = 0; cell < cell_count(table->size); cell++)
        slides[cell] = (uint8_t)open_slides(table->size, cell);
    uint32_t dark = dark_cells(table->size), set = (1U << table->tile_count) - 1;
    for (uint32_t rank = 0; rank < table->set_count; rank++, set = next_cell_set(set)) {
        if ((unsigned)__builtin_parity((set ^ table->homes) & dark) != distance % 2)
            continue;
        uint32_t first = table->sets[rank].first;
        uint32_t end =
            rank + 1 < table->set_count ? table->sets[rank + 1].first : table->layout_count;
        uint64_t before = builder->found;
        for (uint32_t layout = first; layout < end; layout++)
            if (builder->layouts[layout].frontier)
                settle(builder, layout, distance);
        if (builder->found == before)
            continue;
        expand_set(builder, set, slides);
        for (uint32_t layout = first; layout < end; layout++)
            if (builder->layouts[layout].frontier)
                retire(builder, layout);
        progress("building a pattern database of %u tiles: %.0f%%", table->tile_count,
                 100.0 * (double)builder->found / table->layout_count / table->order_count);
    }
}

static bool search(struct builder *builder)
{
    const struct pattern_table *table = builder->table;
    uint32_t goal = layout_of(find_set(table, table->homes), table->blank_home);
    tabulate_reorderings(builder);
    builder->frontier[goal * builder->words] = 1;
    builder->layouts[goal].frontier = true;
    for (unsigned distance = 0; !interrupted(); distance++) {
        uint64_t before = builder->found;
        search_level(builder, distance);
        if (builder->found == before)
            return true;
    }
    return false;
}

bool build_pattern_data(const struct pattern_table *table, uint8_t *data)
{
    size_t words = (table->order_count + 63) / 64;
    struct builder builder = {
        .table = table,
        .data = data,
        .words = words,
        .seen = allocate(table->layout_count, words * sizeof(uint64_t)),
        .frontier = allocate(table->layout_count, words * sizeof(uint64_t)),
        .layouts = allocate(table->layout_count, sizeof(struct layout)),
        .reordered = allocate((size_t)table->tile_count * table->tile_count * table->order_count,
                              sizeof(uint16_t)),
    };
    bool built = builder.seen && builder.frontier && builder.layouts && builder.reordered &&
                 search(&builder);
    free(builder.seen);
    free(builder.frontier);
    free(builder.layouts);
    free(builder.reordered);
    return built;
}
