/* A sliding-tile board of any supported size. */
#ifndef DOMAINS_TILES_BOARD_H
#define DOMAINS_TILES_BOARD_H

#include "base/buffer.h"
#include "base/error.h"

#include <stdint.h>

enum { MIN_SIDE = 2, MAX_SIDE = 5, MAX_CELLS = MAX_SIDE * MAX_SIDE };

/* Up to this many cells, every tile is one digit, and a board is written without spaces. */
enum { MAX_DIGIT_CELLS = 10, BOARD_TEXT_ROOM = 3 * MAX_CELLS + 1 };

/* Of the blank. The opposite of a slide is SLIDE_DOWN less the slide. */
enum slide { SLIDE_UP, SLIDE_LEFT, SLIDE_RIGHT, SLIDE_DOWN, SLIDE_COUNT };

/* Cells are numbered in reading order. */
struct size {
    unsigned rows, columns;
};

struct board {
    struct size size;
    uint8_t tiles[MAX_CELLS]; /* by cell; 0 is the blank */
};

static inline unsigned cell_count(struct size size)
{
    return size.rows * size.columns;
}

/* "RxC". */
MUST_CHECK bool parse_board_size(const char *text, struct size *size);

/* The slides open to a blank at `cell`, as a bit mask, and what one adds to the cell. */
unsigned open_slides(struct size size, unsigned cell);
int slide_step(struct size size, unsigned slide);

unsigned cell_distance(struct size size, unsigned from, unsigned to);

/* 0 1 2 ... */
struct board ordered_board(struct size size);

unsigned board_blank(const struct board *board);

/* Whether slides can turn one into the other. */
bool boards_connect(const struct board *board, const struct board *goal);

/* Returns `text`. */
const char *board_text(const struct board *board, char text[BOARD_TEXT_ROOM]);
void append_board_text(struct buffer *text, const struct board *board);

/* Numbers the orders that up to 12 distinct values can stand in, from 0 for ascending. */
static inline uint32_t order_rank(const uint8_t *values, unsigned count)
{
    uint32_t rank = 0;
    for (unsigned i = 0; i < count; i++) {
        rank *= count - i;
        for (unsigned later = i + 1; later < count; later++)
            rank += values[later] < values[i];
    }
    return rank;
}

/* One more than the greatest such rank. */
static inline uint32_t order_count(unsigned count)
{
    uint32_t product = 1;
    while (count > 1)
        product *= count--;
    return product;
}

#endif
