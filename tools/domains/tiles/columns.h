/* Which columns of a table of boards hold what, as its header row shows. */
#ifndef DOMAINS_TILES_COLUMNS_H
#define DOMAINS_TILES_COLUMNS_H

#include "domains/tiles/board.h"
#include "table/delimited.h"

/* Start from {0}, which stands for no header. */
struct tile_columns {
    size_t width;
    size_t name;             /* `width` if there is none */
    size_t tiles[MAX_CELLS]; /* in the board's reading order; one column may hold them all */
    size_t tile_count;
};

/* Whether a cell heads a column of names or of whole boards. */
header_test names_tile_columns;

/* Leaves `columns` as it was if the row is only a title. */
MUST_CHECK bool read_tile_columns(struct tile_columns *columns, const struct row *row);

#endif
