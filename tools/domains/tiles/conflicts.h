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
        uint8_t first, stride, length;
        uint8_t digit[MAX_CELLS]; /* by tile */
    } lines[MAX_LINES];           /* the rows, then the columns */
    unsigned line_count;
    /* Indexed as puzzle.change: the home line that the tile enters or leaves, or MAX_LINES. */
    uint8_t crossed[MAX_CELLS][SLIDE_COUNT][32];
    uint8_t penalty[KEY_COUNT];
};

void describe_conflicts(struct conflicts *conflicts, const struct puzzle *puzzle);

static inline int line_penalty(const struct conflicts *conflicts, unsigned number,
                               packed_board board, bool wide)
{
    const struct conflict_line *line = &conflicts->lines[number];
    unsigned key = 0;
    for (unsigned i = line->length; i-- > 0;)
        key = key * KEY_BASE + line->digit[tile_at(board, line->first + i * line->stride, wide)];
    return conflicts->penalty[key];
}

#endif
