/* Files of boards: a board or a row a line, perhaps under a title or a header. */
#ifndef DOMAINS_TILES_LIST_H
#define DOMAINS_TILES_LIST_H

#include "base/source.h"
#include "domains/tiles/notation.h"

/* `size` is as for parse_board. */
MUST_CHECK bool read_boards(struct source *source, struct size size, board_taker *take,
                            void *context);

#endif
