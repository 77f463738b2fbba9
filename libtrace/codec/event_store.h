/* Columns of events that the library owns, and tsb_batch views of them. */
#ifndef TSB_CODEC_EVENT_STORE_H
#define TSB_CODEC_EVENT_STORE_H

#include "container/bytes.h"

/* Column n is the bit 1 << n of a set; the extras share one bit. */
enum column {
    COLUMN_DEPTH,
    COLUMN_OUTCOME,
    COLUMN_VISIT,
    COLUMN_PARENT,
    COLUMN_G,
    COLUMN_H,
    COLUMN_ACTION,
    COLUMN_STATE,
    COLUMN_TIME,
    COLUMN_EXTRAS,
    MOST_COLUMNS = COLUMN_EXTRAS + TSB_MAX_EXTRAS
};

/* A block leaves these out when their values are the implied ones. */
enum { IMPLIED_COLUMNS = TSB_VISIT | TSB_PARENT };

static inline bool has_column(unsigned set, size_t column)
{
    return set >> (column < COLUMN_EXTRAS ? column : COLUMN_EXTRAS) & 1;
}

/* Start from {0}. */
struct event_store {
    unsigned columns;
    size_t column_end, count;
    struct bytes memory[MOST_COLUMNS];
    const double *extras_view[TSB_MAX_EXTRAS];
};

static inline void *store_column(const struct event_store *store, size_t column)
{
    return store->memory[column].bytes;
}

/* Empties the store, and makes room for `capacity` events. False when out of memory. */
bool tsb_store_reset(struct event_store *store, unsigned columns, size_t extras, size_t capacity);

/* There must be room. States are copied as pointers. */
void tsb_store_append(struct event_store *store, const tsb_batch *batch);

void tsb_store_keep_visits(struct event_store *store);

/* Shows only `columns`. It lasts until the next view. */
tsb_batch tsb_store_view(struct event_store *store, unsigned columns, size_t first, size_t count);

/* Part of a batch; `extras_view` has room for the `extras` columns. */
tsb_batch tsb_slice(const tsb_batch *batch, size_t first, size_t count, size_t extras,
                    const double **extras_view);

/* Whether the batch has all those columns. */
bool tsb_batch_has(const tsb_batch *batch, unsigned columns, size_t extras);

void tsb_store_free(struct event_store *store);

#endif
