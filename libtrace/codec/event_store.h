/* Columns of events that the library owns: a block that is being built, or one that was decoded. */
#ifndef TSB_CODEC_EVENT_STORE_H
#define TSB_CODEC_EVENT_STORE_H

#include "codec/columns.h"

#define ALL_EXTRAS UINT64_MAX

/* Copies of texts, which never move. */
struct text_pool {
    struct text_page *pages;
    char *next;  /* in the latest page, */
    size_t room; /* which has this much left */
    size_t size; /* of all the texts, with their NULs */
};

/* Start from {0}. */
struct event_store {
    unsigned columns;
    struct extra_types extras;
    uint64_t held_extras; /* a bit for each that has an array */
    size_t count;
    bool failed; /* a text could not be copied */
    struct bytes memory[MOST_COLUMNS], missing[TSB_MAX_EXTRAS];
    struct text_pool texts;
    struct batch_view view;
};

static inline void *store_column(const struct event_store *store, size_t column)
{
    return store->memory[column].bytes;
}

static inline bool *store_missing(const struct event_store *store, size_t extra)
{
    return ITEMS(bool, store->missing[extra]);
}

static inline bool store_holds(const struct event_store *store, size_t column)
{
    return has_column(store->columns, column) &&
           (column < COLUMN_EXTRAS || store->held_extras >> (column - COLUMN_EXTRAS) & 1);
}

/* Empties the store, and makes room for `capacity` events. False when out of memory. */
bool tsb_store_reset(struct event_store *store, unsigned columns, const struct extra_types *extras,
                     uint64_t held_extras, size_t capacity);

/* Empties it, keeping its columns. */
void tsb_store_clear(struct event_store *store);

/* There must be room, and the batch's `values` must have the store's types. Texts are copied. */
void tsb_store_append(struct event_store *store, const tsb_batch *batch);

/* Sets those of `columns` that the store holds, for one event, whose `values` have the store's
 * types. Texts are copied. */
void tsb_store_set(struct event_store *store, size_t position, const tsb_event *event,
                   unsigned columns);

/* A copy that lasts until the store is emptied. When out of memory, "", and `failed` is set. */
const char *tsb_store_copy_text(struct event_store *store, const char *text, size_t length);

/* Sets one extra from a value whose type is that extra's or a narrower one. */
void tsb_store_set_extra(struct event_store *store, size_t position, size_t extra, tsb_type type,
                         tsb_value value);

/* Adds and widens extras to match those, as extras_fit allows. False when out of memory. */
bool tsb_store_widen(struct event_store *store, const struct extra_types *extras);

/* Drops the events that are not visits. */
void tsb_store_keep_visits(struct event_store *store);

/* Shows only `columns`, with the extras as `values` alone. It lasts until the next view. */
const tsb_batch *tsb_store_view(struct event_store *store, unsigned columns, size_t first,
                                size_t count);

void tsb_store_free(struct event_store *store);

#endif
