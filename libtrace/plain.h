/* The plain encoding: one series for each column. It holds any events in any order. */
#ifndef TSB_PLAIN_H
#define TSB_PLAIN_H

#include "block.h"
#include "series.h"
#include "store.h"

enum { MOST_STATE_BYTES = 8 << 20 };

/* The store has the header's columns but the states, which stand end to end in `states`.
 * If it has parents, it has visits too. */
void tsb_put_plain(struct sink *sink, struct series_space *space, const struct block_header *header,
                   const struct store *store, const struct sink *states);

/* Fills those of the store's columns that the block has, and its visits. Visits need the
 * outcomes, and parents need the visits. The states will point into `states`. */
bool tsb_get_plain(struct cursor *cursor, struct series_space *space,
                   const struct block_header *header, struct store *store, struct sink *states);

#endif
