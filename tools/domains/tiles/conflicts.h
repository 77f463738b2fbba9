/* Linear conflicts. Of the tiles that are in their home row, those outside a longest run in
 * the right order must step out of the row and back, two slides that Manhattan distance
 * misses; likewise for columns. Counting pairs instead would overestimate. */
#ifndef DOMAINS_TILES_CONFLICTS_H
#define DOMAINS_TILES_CONFLICTS_H

#include "domains/tiles/puzzle.h"

/* A line's key has a digit a cell: 0 for a stranger, else 1 + the tile's place at home. */
enum { KEY_BASE = MAX_SIDE + 1, KEY_COUNT = 6 * 6 * 6 * 6 * 6, MAX_LINES = 2 * MAX_SIDE };

/* Vectors have no room for a table of keys, so they find the longest run in the sliding tile's home
 * line, with that tile and without it. If the two are equal, it costs 2 to enter the line.
 *
 * Each pair of tables is for rows, which slides up and down cross, and then for columns. */
struct line_tables {
    uint8_t line[2][VECTOR_CELLS]; /* by cell */
    /* By tile. The bit is that of its place at home; the blank has none. */
    uint8_t home_line[2][VECTOR_CELLS], home_bit[2][VECTOR_CELLS];
    /* By place and line. Past a line's end, its last cell again, which lengthens no run. */
    uint8_t cell[MAX_SIDE][2][VECTOR_CELLS];
    uint8_t bit_count[VECTOR_CELLS];
    unsigned longest; /* of the lines */
};

/* Patience sorting. `ends` has a bit for each length of run so far: the least that such a run ends
 * in. The next tile's bit, if it has one, takes the place of the nearest above it. */
#define EXTEND_RUNS(subtract, ends, bit) (((ends)&subtract(ends, bit)) | (bit))

struct conflicts {
    struct line_tables vectors;
    struct conflict_line {
        uint8_t cell[MAX_SIDE];
        uint16_t worth[MAX_SIDE][MAX_CELLS]; /* in the key, by place and tile; 0 past the end */
    } lines[MAX_LINES];                      /* the rows, then the columns */
    unsigned line_count;
    /* Indexed as puzzle.change: the home line that the tile enters or leaves. */
    struct crossing {
        int16_t key_change; /* 0 if there is no such line */
        uint8_t line;
    } crossings[MAX_CELLS][SLIDE_COUNT][32];
    uint8_t penalty[KEY_COUNT];
};

void describe_conflicts(struct conflicts *conflicts, const struct puzzle *puzzle);

static inline int line_key(const struct conflict_line *line, packed_board board, bool wide)
{
    int key = 0;
#pragma GCC unroll 5
    for (unsigned place = 0; place < MAX_SIDE; place++)
        key += line->worth[place][tile_at(board, line->cell[place], wide)];
    return key;
}

#endif
