#include "codec/event_store.h"

#include "vectorised.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>

/* ---- Texts ---- */

const char *tsb_store_copy_text(struct event_store *store, const char *text, size_t length)
{
    const char *copy = pool_copy(&store->texts, text, length);
    store->failed |= !copy;
    return copy ? copy : "";
}

static inline const char *copy_text(struct event_store *store, const char *text)
{
    return tsb_store_copy_text(store, text, strlen(text));
}

/* The fewest digits from 15 to 17 that read back exactly, with a point in any locale. */
static void spell_real(char *text, size_t room, double real)
{
    for (int digits = DBL_DIG; digits <= DBL_DECIMAL_DIG; digits++)
        if (snprintf(text, room, "%.*g", digits, real) > 0 && strtod(text, NULL) == real)
            break;
    char *comma = strchr(text, ',');
    if (comma)
        *comma = '.';
}

char *tsb_spell_unsigned(char room[NUMBER_ROOM], uint64_t number)
{
    char *digits = room + NUMBER_ROOM - 1;
    *digits = '\0';
    do
        *--digits = (char)('0' + number % 10);
    while (number /= 10);
    return digits;
}

static const char *spell_integer(char room[NUMBER_ROOM], int64_t integer)
{
    char *digits = tsb_spell_unsigned(room, integer < 0 ? -(uint64_t)integer : (uint64_t)integer);
    if (integer < 0)
        *--digits = '-';
    return digits;
}

const char *tsb_value_as_text(tsb_type type, tsb_value value, char room[NUMBER_ROOM])
{
    if (value.missing || (type == TSB_REAL && isnan(value.real)))
        return NULL;
    if (type != TSB_REAL)
        return type == TSB_TEXT ? value.text : spell_integer(room, value.integer);
    spell_real(room, NUMBER_ROOM, value.real);
    return room;
}

/* ---- Columns ---- */

static size_t value_size(const struct event_store *store, size_t column)
{
    switch (column) {
    case COLUMN_OUTCOME:
        return sizeof(uint8_t);
    case COLUMN_DEPTH:
    case COLUMN_ACTION:
        return sizeof(uint32_t);
    default:
        return holds_texts(&store->extras, column) ? sizeof(const char *) : sizeof(uint64_t);
    }
}

static size_t column_end(const struct event_store *store)
{
    return COLUMN_EXTRAS + store->extras.count;
}

/* Every extra has room for 8 bytes an event, so that it can be widened where it lies. */
static bool make_room(struct event_store *store, size_t column, size_t capacity)
{
    size_t size = column < COLUMN_EXTRAS ? value_size(store, column) : sizeof(uint64_t);
    return tsb_bytes_scratch(&store->memory[column], capacity, size) &&
           (!holds_integers(&store->extras, column) ||
            tsb_bytes_scratch(&store->missing[column - COLUMN_EXTRAS], capacity, sizeof(bool)));
}

void tsb_store_clear(struct event_store *store)
{
    tsb_pool_clear(&store->texts);
    store->count = 0;
}

bool tsb_store_reserve(struct event_store *store, size_t capacity)
{
    for (size_t column = 0; column < column_end(store); column++)
        if (store_holds(store, column) && !make_room(store, column, capacity))
            return false;
    return true;
}

bool tsb_store_reset(struct event_store *store, unsigned columns, const struct extra_types *extras,
                     uint64_t held_extras, size_t capacity)
{
    store->columns = columns;
    store->extras = *extras;
    store->held_extras = held_extras;
    tsb_store_clear(store);
    return tsb_store_reserve(store, capacity);
}

VECTORISED static void fill_words(uint64_t *words, size_t count, uint64_t word)
{
    for (size_t i = 0; i < count; i++)
        words[i] = word;
}

void tsb_store_set_unknown(struct event_store *store, unsigned columns, size_t first, size_t count)
{
    for (size_t column = COLUMN_G; count && column < column_end(store); column++) {
        if (!has_column(columns, column) || !store_holds(store, column))
            continue;
        void *start = store->memory[column].bytes + first * value_size(store, column);
        if (column == COLUMN_ACTION) {
            memset(start, 0xff, count * sizeof(uint32_t));
        } else if (holds_integers(&store->extras, column)) {
            memset(store_missing(store, column - COLUMN_EXTRAS) + first, true, count);
        } else if (holds_texts(&store->extras, column)) {
            for (size_t i = 0; i < count; i++)
                ((const char **)start)[i] = column == COLUMN_STATE ? "" : NULL;
        } else {
            fill_words(start, count, bits_of_real(NAN));
        }
    }
}

bool tsb_store_add_columns(struct event_store *store, unsigned columns, size_t capacity)
{
    for (size_t column = 0; column < COLUMN_EXTRAS; column++)
        if (has_column(columns, column) && !make_room(store, column, capacity))
            return false;
    store->columns |= columns;
    tsb_store_set_unknown(store, columns, 0, capacity);
    return true;
}

/* Replaces each text by a copy in the store's pool. */
static void copy_texts(struct event_store *store, const char **texts, size_t count)
{
    for (size_t i = 0; i < count; i++)
        texts[i] = texts[i] ? copy_text(store, texts[i]) : NULL;
}

void tsb_store_drop_first(struct event_store *store, size_t count)
{
    struct text_page *old_pages = tsb_pool_detach(&store->texts);
    const size_t kept = store->count -= count;
    for (size_t column = 0; kept && column < column_end(store); column++) {
        if (!store_holds(store, column))
            continue;
        size_t size = value_size(store, column);
        memmove(store_column(store, column), store->memory[column].bytes + count * size,
                kept * size);
        if (holds_texts(&store->extras, column)) {
            copy_texts(store, store_column(store, column), kept);
        } else if (holds_integers(&store->extras, column)) {
            bool *missing = store_missing(store, column - COLUMN_EXTRAS);
            memmove(missing, missing + count, kept);
        }
    }
    tsb_pool_recycle(&store->texts, old_pages);
}

void tsb_store_append(struct event_store *store, const tsb_batch *batch)
{
    const size_t start = store->count, count = batch->count;
    for (size_t column = 0; column < column_end(store); column++) {
        if (!store_holds(store, column))
            continue;
        size_t size = value_size(store, column);
        memcpy(store->memory[column].bytes + start * size, batch_column(batch, column),
               count * size);
        if (holds_texts(&store->extras, column)) {
            copy_texts(store, (const char **)store_column(store, column) + start, count);
        } else if (holds_integers(&store->extras, column)) {
            const bool *missing = batch->values[column - COLUMN_EXTRAS].missing;
            bool *to = store_missing(store, column - COLUMN_EXTRAS) + start;
            if (missing)
                memcpy(to, missing, count);
            else
                memset(to, false, count);
        }
    }
    store->count += count;
}

void tsb_store_set_extra(struct event_store *store, size_t position, size_t extra, tsb_type type,
                         tsb_value value)
{
    void *array = store_column(store, COLUMN_EXTRAS + extra);
    switch (extra_type(&store->extras, extra)) {
    case TSB_INTEGER:
        store_missing(store, extra)[position] = value.missing;
        ((int64_t *)array)[position] = value.missing ? 0 : value.integer;
        break;
    case TSB_REAL:
        ((double *)array)[position] = value.missing         ? (double)NAN
                                      : type == TSB_INTEGER ? (double)value.integer
                                                            : value.real;
        break;
    default: {
        char room[NUMBER_ROOM];
        const char *text = tsb_value_as_text(type, value, room);
        ((const char **)array)[position] = text ? copy_text(store, text) : NULL;
    }
    }
}

void tsb_store_set(struct event_store *store, size_t position, const tsb_event *event,
                   unsigned columns)
{
    columns &= store->columns;
#define SET(name, type, value) \
    (columns & TSB_##name && (((type *)store_column(store, COLUMN_##name))[position] = (value), 1))
    (void)SET(DEPTH, uint32_t, event->depth);
    (void)SET(OUTCOME, uint8_t, (uint8_t)event->outcome);
    (void)SET(VISIT, uint64_t, event->visit);
    (void)SET(PARENT, uint64_t, event->parent);
    (void)SET(G, double, event->g);
    (void)SET(H, double, event->h);
    (void)SET(ACTION, uint32_t, event->action);
    (void)SET(TIME, double, event->time);
    if (columns & TSB_STATE)
        ((const char **)store_column(store, COLUMN_STATE))[position] =
            event->state ? copy_text(store, event->state) : NULL;
    for (size_t i = 0; columns & TSB_EXTRAS && i < store->extras.count; i++)
        tsb_store_set_extra(store, position, i, extra_type(&store->extras, i), event->values[i]);
}

static tsb_vector vector_of(const struct event_store *store, size_t extra)
{
    tsb_vector vector = {.type = extra_type(&store->extras, extra)};
    if (store_holds(store, COLUMN_EXTRAS + extra)) {
        vector.reals = store_column(store, COLUMN_EXTRAS + extra);
        vector.missing = vector.type == TSB_INTEGER ? store_missing(store, extra) : NULL;
    }
    return vector;
}

tsb_event tsb_store_event(struct event_store *store, size_t position, tsb_value *values)
{
    const tsb_batch *row = tsb_store_view(store, TSB_ALL_COLUMNS, position, 1);
    for (size_t i = 0; row->values && i < store->extras.count; i++)
        values[i] = tsb_vector_value(&row->values[i], 0);
    return (tsb_event){
        .depth = row->depth ? *row->depth : 0,
        .outcome = row->outcome ? *row->outcome : TSB_EXPANDED,
        .visit = row->visit ? *row->visit : 0,
        .parent = row->parent ? *row->parent : TSB_NO_VISIT,
        .g = row->g ? *row->g : (double)NAN,
        .h = row->h ? *row->h : (double)NAN,
        .action = row->action ? *row->action : TSB_NO_ACTION,
        .state = row->state ? *row->state : "",
        .time = row->time ? *row->time : (double)NAN,
        .values = values,
    };
}

bool tsb_store_widen(struct event_store *store, const struct extra_types *extras)
{
    for (size_t extra = 0; extra < extras->count; extra++) {
        bool is_new = extra == store->extras.count;
        tsb_vector before = is_new ? (tsb_vector){0} : vector_of(store, extra);
        tsb_set_extra_type(&store->extras, extra, extra_type(extras, extra));
        if (!store_holds(store, COLUMN_EXTRAS + extra) ||
            (!is_new && before.type == extra_type(extras, extra)))
            continue;
        if (is_new && !make_room(store, COLUMN_EXTRAS + extra, store->count))
            return false;
        for (size_t i = 0; i < store->count; i++)
            tsb_store_set_extra(store, i, extra, before.type,
                                is_new ? (tsb_value){.missing = true}
                                       : tsb_vector_value(&before, i));
    }
    return !store->failed;
}

/* Inlined for each size, so that the copy is one move. */
static inline size_t keep_visits(void *array, size_t size, const uint8_t *outcome, size_t count)
{
    uint8_t *values = array;
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        bool visit = tsb_is_visit(outcome[i]);
        memmove(values + kept * size, values + i * size, size);
        kept += visit;
    }
    return kept;
}

void tsb_store_keep_visits(struct event_store *store)
{
    uint8_t *outcome = store_column(store, COLUMN_OUTCOME);
    for (size_t column = 0; column < column_end(store); column++) {
        if (column == COLUMN_OUTCOME || !store_holds(store, column))
            continue;
        if (value_size(store, column) == sizeof(uint32_t))
            keep_visits(store_column(store, column), sizeof(uint32_t), outcome, store->count);
        else
            keep_visits(store_column(store, column), sizeof(uint64_t), outcome, store->count);
        if (holds_integers(&store->extras, column))
            keep_visits(store_missing(store, column - COLUMN_EXTRAS), 1, outcome, store->count);
    }
    store->count = keep_visits(outcome, 1, outcome, store->count);
}

const tsb_batch *tsb_store_view(struct event_store *store, unsigned columns, size_t first,
                                size_t count)
{
    struct batch_view *view = &store->view;
    columns &= store->columns;
#define SHOW(name) (columns & TSB_##name ? store_column(store, COLUMN_##name) : NULL)
    view->batch = (tsb_batch){
        .depth = SHOW(DEPTH),
        .outcome = SHOW(OUTCOME),
        .visit = SHOW(VISIT),
        .parent = SHOW(PARENT),
        .g = SHOW(G),
        .h = SHOW(H),
        .action = SHOW(ACTION),
        .state = SHOW(STATE),
        .time = SHOW(TIME),
        .values = columns & TSB_EXTRAS ? view->values : NULL,
    };
    for (size_t extra = 0; view->batch.values && extra < store->extras.count; extra++)
        view->values[extra] = vector_of(store, extra);
    return tsb_slice(view, &view->batch, store->extras.count, first, count);
}

void tsb_store_free(struct event_store *store)
{
    for (size_t column = 0; column < MOST_COLUMNS; column++)
        tsb_release(store->memory[column].bytes);
    for (size_t extra = 0; extra < TSB_MAX_EXTRAS; extra++)
        tsb_release(store->missing[extra].bytes);
    tsb_pool_free(&store->texts);
}
