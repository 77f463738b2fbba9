#include "domains/tiles/board.h"

#include <stdlib.h>
#include <string.h>

static bool is_side(char digit)
{
    return digit >= '0' + MIN_SIDE && digit <= '0' + MAX_SIDE;
}

bool parse_board_size(const char *text, struct size *size)
{
    if (strlen(text) != 3 || !is_side(text[0]) || !strchr("xX", text[1]) || !is_side(text[2]))
        return fail("expected rows by columns from 2x2 to 5x5, not '%s'", text);
    *size = (struct size){(unsigned)(text[0] - '0'), (unsigned)(text[2] - '0')};
    return true;
}

unsigned open_slides(struct size size, unsigned cell)
{
    unsigned row = cell / size.columns, column = cell % size.columns;
    return (unsigned)((row > 0) << SLIDE_UP | (column > 0) << SLIDE_LEFT |
                      (column + 1 < size.columns) << SLIDE_RIGHT |
                      (row + 1 < size.rows) << SLIDE_DOWN);
}

int slide_step(struct size size, unsigned slide)
{
    const int steps[SLIDE_COUNT] = {-(int)size.columns, -1, 1, (int)size.columns};
    return steps[slide];
}

unsigned cell_distance(struct size size, unsigned from, unsigned to)
{
    return (unsigned)(abs((int)(from / size.columns) - (int)(to / size.columns)) +
                      abs((int)(from % size.columns) - (int)(to % size.columns)));
}

struct board ordered_board(struct size size)
{
    struct board board = {.size = size};
    for (unsigned cell = 0; cell < cell_count(size); cell++)
        board.tiles[cell] = (uint8_t)cell;
    return board;
}

unsigned board_blank(const struct board *board)
{
    unsigned cell = 0;
    while (board->tiles[cell])
        cell++;
    return cell;
}

/* A slide swaps two values and moves the blank one cell, so it leaves this unchanged. */
static unsigned parity(const struct board *board)
{
    unsigned sum = cell_distance(board->size, board_blank(board), 0);
    for (unsigned cell = 0; cell < cell_count(board->size); cell++)
        for (unsigned earlier = 0; earlier < cell; earlier++)
            sum += board->tiles[earlier] > board->tiles[cell];
    return sum % 2;
}

bool boards_connect(const struct board *board, const struct board *goal)
{
    return parity(board) == parity(goal);
}

const char *board_text(const struct board *board, char text[BOARD_TEXT_ROOM])
{
    unsigned cells = cell_count(board->size);
    char *end = text;
    for (unsigned cell = 0; cell < cells; cell++) {
        if (cell && cells > MAX_DIGIT_CELLS)
            *end++ = ' ';
        /* Without a branch, which would go either way at random. */
        *end = (char)('0' + board->tiles[cell] / 10);
        end += board->tiles[cell] >= 10;
        *end++ = (char)('0' + board->tiles[cell] % 10);
    }
    *end = '\0';
    return text;
}
