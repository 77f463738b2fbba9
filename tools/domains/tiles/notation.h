/* Boards as people write them: 724506831, "7 2 4 / 5 _ 6 / 8 3 1", a row a line, or numbered. */
#ifndef DOMAINS_TILES_NOTATION_H
#define DOMAINS_TILES_NOTATION_H

#include "cli/source.h"
#include "domains/tiles/board.h"

/* Takes each board that is read, and the number that it was listed under, or "". */
typedef bool board_taker(void *context, const struct board *board, const char *number);

/* In each of these, `size` is the one that boards must have, or {0} to tell it from the text. */

/* A list, which may have a title and comments. */
MUST_CHECK bool read_boards(struct source *source, struct size size, board_taker *take,
                            void *context);

/* Text that holds exactly one board. */
MUST_CHECK bool parse_board(const char *text, struct size size, struct board *board);

#endif
