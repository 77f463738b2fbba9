/* Boards as people write them: 724506831, "7 2 4 / 5 _ 6 / 8 3 1", a row a line, or numbered. */
#ifndef DOMAINS_TILES_NOTATION_H
#define DOMAINS_TILES_NOTATION_H

#include "base/buffer.h"
#include "domains/tiles/line.h"

/* Text that holds exactly one board, which must have this size unless that is {0}. */
MUST_CHECK bool parse_board(const char *text, struct size size, struct board *board);

/* Takes each board that is read, and the name or number that it was listed under, or "". */
typedef bool board_taker(void *context, const struct board *board, const char *name);

/* Makes boards of lines. Set the first three fields, and zero the rest. At the end call
 * finish_boards, and whatever happens, free `doubtful`. */
struct board_reader {
    struct size size;
    board_taker *take;
    void *context;
    const char *name;      /* optional: for a board that the next line completes */
    struct tile_line rows; /* of a board that is written a row a line, so far */
    uint64_t boards;
    struct size stated;     /* by a line of its own, for the next board */
    bool numbers_lead;      /* an extra number on a line is known to come before the board */
    struct buffer doubtful; /* lines that wait for that to be known */
};

/* In a list, ten numbers are a numbered 3x3 board; elsewhere they are a 2x5 one. A list may
 * also give the side of a board on the line before it. */
MUST_CHECK bool read_board_line(struct board_reader *reader, const char *text, size_t length,
                                bool listed);
MUST_CHECK bool finish_boards(struct board_reader *reader);

#endif
