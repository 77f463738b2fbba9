/* Columns of events that the library owns: a block that is being built, or one that was decoded. */
#ifndef TSB_CODEC_EVENT_STORE_H
#define TSB_CODEC_EVENT_STORE_H

#include "codec/columns.h"
#include "container/text_pool.h"

#define ALL_EXTRAS UINT64_MAX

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

/* Makes room for `capacity` events, keeping those that it has. False when out of memory. */
bool tsb_store_reserve(struct event_store *store, size_t capacity);

/* Makes those of `columns` that the store holds unknown, or missing, in `count` events. */
void tsb_store_set_unknown(struct event_store *store, unsigned columns, size_t first, size_t count);

/* Adds standard columns, which are unknown in all `capacity` events. False when out of memory. */
bool tsb_store_add_columns(struct event_store *store, unsigned columns, size_t capacity);

/* Drops the first `count` events, and frees the texts that no other event has. */
void tsb_store_drop_first(struct event_store *store, size_t count);

/* There must be room, and the batch's `values` must have the store's types. Texts are copied. */
void tsb_store_append(struct event_store *store, const tsb_batch *batch);

/* Sets those of `columns` that the store holds, for one event, whose `values` have the store's
 * types. Texts are copied. */
void tsb_store_set(struct event_store *store, size_t position, const tsb_event *event,
                   unsigned columns);

/* One event, with the columns that the store lacks as unknown. `values` is room for its extras. */
tsb_event tsb_store_event(struct event_store *store, size_t position, tsb_value *values);

/* A value as a column of text holds it, using `room` for a number; NULL if it is missing. */
enum { NUMBER_ROOM = 32 };
const char *tsb_value_as_text(tsb_type type, tsb_value value, char room[NUMBER_ROOM]);
/* Ten times as quick as snprintf. Returns where in the room the digits begin. */
char *tsb_spell_unsigned(char room[NUMBER_ROOM], uint64_t number);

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
