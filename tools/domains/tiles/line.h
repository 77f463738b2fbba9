/* One line of a board's notation, split into numbers. */
#ifndef DOMAINS_TILES_LINE_H
#define DOMAINS_TILES_LINE_H

#include "domains/tiles/board.h"

#include <stddef.h>

enum { LINE_ROOM = MAX_CELLS + 1, INSTANCE_ROOM = 24 };

struct tile_line {
    uint64_t values[LINE_ROOM];
    unsigned count;
    unsigned width;               /* of its rows, if it marks where they end; else 0 */
    char instance[INSTANCE_ROOM]; /* a leading number that is plainly no tile, or "" */
};

MUST_CHECK bool split_tile_line(const char *text, size_t length, struct tile_line *line);

/* Whether one begins here. A spreadsheet's error, such as #REF! or #N/A, is none. */
bool is_comment(const char *text);

/* Whether it is words, rather than a board with a slip in it. */
bool is_title_line(const char *text, size_t length);

#endif
