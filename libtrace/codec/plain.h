/* The plain encoding: one series for each column. It holds any events in any order. */
#ifndef TSB_CODEC_PLAIN_H
#define TSB_CODEC_PLAIN_H

#include "codec/block_header.h"
#include "codec/event_store.h"
#include "codec/series.h"

/* The store has the header's columns. If it has parents, it has visits too. */
void tsb_put_plain(struct bytes *out, struct series_space *space, const struct block_header *header,
                   const struct event_store *store);

/* Fills those of the store's columns that the block has, and its visits. Visits need the
 * outcomes, and parents need the visits. A column's texts will point into texts[column]. */
bool tsb_get_plain(struct cursor *cursor, struct series_space *space,
                   const struct block_header *header, struct event_store *store,
                   struct bytes texts[MOST_COLUMNS]);

/* One column of such a block. h is stored with the help of g only if that is plain too; a reader
 * then says where g is stored, and otherwise gives NULL. */
void tsb_put_plain_column(struct bytes *out, struct series_space *space,
                          const struct block_header *header, const struct event_store *store,
                          size_t column, bool g_is_plain);
void tsb_get_plain_column(struct cursor *cursor, struct series_space *space,
                          const struct block_header *header, struct event_store *store,
                          size_t column, struct bytes *texts, const struct cursor *g_series);

/* Fills the store's visits from its outcomes. `gaps` may be NULL. False if one is out of range. */
bool tsb_number_visits(const struct block_header *header, struct event_store *store,
                       const uint64_t *gaps);

#endif
