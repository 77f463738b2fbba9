/* Solvable boards, drawn at random or listed. */
#ifndef DOMAINS_TILES_SAMPLE_H
#define DOMAINS_TILES_SAMPLE_H

#include "domains/tiles/puzzle.h"

/* Every solvable board is as likely as any other. */
struct board shuffled_board(const struct board *goal, struct random *random);

/* The end of a random walk from the goal that never undoes its last slide. */
struct board walked_board(const struct board *goal, uint64_t slides, struct random *random);

enum { MAX_LISTED_CELLS = 10, MAX_LISTED_DISTANCE = 63 };

/* All solvable boards of a small size, packed, nearest the goal first. Free `boards`. */
struct board_list {
    uint64_t *boards;
    size_t first[MAX_LISTED_DISTANCE + 2]; /* by distance; the last is the count */
};

MUST_CHECK bool list_boards(struct board_list *list, const struct board *goal);

#endif
