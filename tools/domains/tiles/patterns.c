#include "domains/tiles/patterns.h"

#include "base/memory.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Row by row, a letter a cell names its group. The first for each size is its default. */
static const struct split {
    const char *name;
    unsigned side;
    const char *groups;
} square_splits[] = {
    {"6-6-3", 4, ".aab aabb aabb cccb"},
    {"7-8", 4, ".aaa aaaa bbbb bbbb"},
    {"5-5-5", 4, ".abb aabb aacb cccc"},
    {"5-5-5-5-4", 5, ".aabb aabbb ccedd ccedd ceeed"},
    {"6-6-6-6", 5, ".aabb aaabb ccabb ccddd ccddd"},
};

/* Bands across the board's length, of equal size and small enough to build in a moment. */
static void split_into_bands(struct size size, char *groups)
{
    unsigned tiles = cell_count(size) - 1, largest = tiles < 16 ? 6 : 5;
    unsigned count = (tiles + largest - 1) / largest;
    for (unsigned i = 1; i <= tiles; i++) {
        unsigned cell =
            size.rows >= size.columns ? i : i % size.rows * size.columns + i / size.rows;
        groups[cell] = (char)('a' + (i * count - 1) / tiles);
    }
}

static bool choose_split(struct size size, const char *name, char *groups)
{
    for (const struct split *split = square_splits; split < square_splits + COUNT_OF(square_splits);
         split++) {
        bool fits = size.rows == split->side && size.columns == split->side;
        if (name ? strcmp(name, split->name) != 0 : !fits)
            continue;
        if (!fits)
            return fail("pdb-%s is for %ux%u boards, not %ux%u; --heuristic pdb suits any size",
                        name, split->side, split->side, size.rows, size.columns);
        for (unsigned cell = 0; cell < cell_count(size); cell++)
            groups[cell] = split->groups[cell + cell / size.columns];
        return true;
    }
    split_into_bands(size, groups);
    return true;
}

enum { FLIP_ROWS = 1, FLIP_COLUMNS = 2, TRANSPOSE = 4 };

static unsigned symmetry_count(struct size size)
{
    return size.rows == size.columns ? 2 * TRANSPOSE : TRANSPOSE;
}

static unsigned reflect(struct size size, unsigned symmetry, unsigned cell)
{
    unsigned row = cell / size.columns, column = cell % size.columns;
    row = symmetry & FLIP_ROWS ? size.rows - 1 - row : row;
    column = symmetry & FLIP_COLUMNS ? size.columns - 1 - column : column;
    return symmetry & TRANSPOSE ? column * size.columns + row : row * size.columns + column;
}

static unsigned least_image(struct size size, unsigned cell)
{
    unsigned least = cell;
    for (unsigned symmetry = 1; symmetry < symmetry_count(size); symmetry++)
        if (reflect(size, symmetry, cell) < least)
            least = reflect(size, symmetry, cell);
    return least;
}

static void fill_view(struct patterns *patterns, unsigned view, const struct board *goal,
                      unsigned symmetry, const char *groups)
{
    uint8_t tiles[MAX_CELLS] = {0};
    for (unsigned cell = 0; cell < cell_count(goal->size); cell++) {
        patterns->cell[view][cell] = (uint8_t)reflect(goal->size, symmetry, cell);
        tiles[patterns->cell[view][cell]] = goal->tiles[cell];
    }
    for (unsigned cell = 0; cell < cell_count(goal->size); cell++) {
        if (!tiles[cell])
            continue;
        struct tile_groups *own = &patterns->groups[tiles[cell]];
        own->number[view] = (uint8_t)(groups[cell] - 'a');
        own->table[view] = &patterns->tables[own->number[view]];
        uint8_t *members = memset(own->members[view], NO_TILE, MAX_PATTERN_TILES);
        for (unsigned other = cell_count(goal->size), place = MAX_PATTERN_TILES; other-- > 0;)
            if (tiles[other] && groups[other] == groups[cell])
                members[--place] = tiles[other];
    }
}

static bool fill_table(const void *table, uint8_t *bytes)
{
    return build_pattern_data(table, bytes);
}

static bool open_table(struct patterns *patterns, struct size size, uint32_t homes, unsigned blank)
{
    struct pattern_table *table = &patterns->tables[patterns->group_count];
    struct cached *file = &patterns->files[patterns->group_count++];
    char name[64];
    snprintf(name, sizeof name, "tiles-v1-%ux%u-%u-%" PRIx32 ".pdb", size.rows, size.columns, blank,
             homes);
    if (!index_pattern_table(table, size, homes, blank) ||
        !cache_open(file, name, pattern_data_size(table), fill_table, table))
        return false;
    table->data = file->bytes;
    return true;
}

static bool open_tables(struct patterns *patterns, struct size size, const char *groups,
                        unsigned blank)
{
    uint32_t homes[MAX_GROUPS] = {0};
    for (unsigned cell = 0; cell < cell_count(size); cell++)
        if (cell != blank)
            homes[groups[cell] - 'a'] |= 1U << cell;
    for (unsigned group = 0; group < MAX_GROUPS && homes[group]; group++)
        if (!open_table(patterns, size, homes[group], blank))
            return false;
    return true;
}

struct patterns *open_patterns(const struct board *goal, const char *split)
{
    char groups[MAX_CELLS] = {0};
    struct patterns *patterns;
    if (!choose_split(goal->size, split, groups) || !(patterns = allocate(1, sizeof *patterns)))
        return NULL;
    unsigned blank = least_image(goal->size, board_blank(goal));
    /* Splits are drawn with the blank in the corner; the group that it displaces takes that. */
    groups[0] = groups[blank];
    for (unsigned view = 0, symmetry = 0; view < MAX_VIEWS;
         symmetry = (symmetry + 1) % symmetry_count(goal->size))
        if (reflect(goal->size, symmetry, board_blank(goal)) == blank)
            fill_view(patterns, view++, goal, symmetry, groups);
    if (open_tables(patterns, goal->size, groups, blank))
        return patterns;
    close_patterns(patterns);
    return NULL;
}

void close_patterns(struct patterns *patterns)
{
    for (unsigned group = 0; patterns && group < patterns->group_count; group++) {
        cache_close(&patterns->files[group]);
        free_pattern_index(&patterns->tables[group]);
    }
    free(patterns);
}
