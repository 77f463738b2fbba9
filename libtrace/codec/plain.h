/* The plain encoding: one series for each column. It holds any events in any order. */
#ifndef TSB_CODEC_PLAIN_H
#define TSB_CODEC_PLAIN_H

#include "codec/block_header.h"
#include "codec/event_store.h"
#include "codec/series.h"

enum { MOST_STATE_BYTES = 8 << 20 };

/* The store has the header's columns but the states, which stand end to end in `states`.
 * If it has parents, it has visits too. */
void tsb_put_plain(struct bytes *out, struct series_space *space, const struct block_header *header,
                   const struct event_store *store, const struct bytes *states);

/* Fills those of the store's columns that the block has, and its visits. Visits need the
 * outcomes, and parents need the visits. The states will point into `states`. */
bool tsb_get_plain(struct cursor *cursor, struct series_space *space,
                   const struct block_header *header, struct event_store *store,
                   struct bytes *states);

#endif
