/* Linear conflicts. Of the tiles that are in their home row, those outside a longest run in
 * the right order must step out of the row and back, two slides that Manhattan distance
 * misses; likewise for columns. Counting pairs instead would overestimate. */
#ifndef DOMAINS_TILES_CONFLICTS_H
#define DOMAINS_TILES_CONFLICTS_H

#include "domains/tiles/puzzle.h"

/* A line's key has a digit a cell: 0 for a stranger, else 1 + the tile's place at home. */
enum { KEY_BASE = MAX_SIDE + 1, KEY_COUNT = 6 * 6 * 6 * 6 * 6, MAX_LINES = 2 * MAX_SIDE };

struct conflicts {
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
