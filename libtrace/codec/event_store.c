#include "codec/event_store.h"

#include <stdlib.h>

static size_t value_size(size_t column)
{
    switch (column) {
    case COLUMN_OUTCOME:
        return sizeof(uint8_t);
    case COLUMN_DEPTH:
    case COLUMN_ACTION:
        return sizeof(uint32_t);
    case COLUMN_STATE:
        return sizeof(const char *);
    default:
        return sizeof(uint64_t);
    }
}

static const void *batch_column(const tsb_batch *batch, size_t column)
{
    const void *const named[COLUMN_EXTRAS] = {batch->depth,  batch->outcome, batch->visit,
                                              batch->parent, batch->g,       batch->h,
                                              batch->action, batch->state,   batch->time};
    if (column < COLUMN_EXTRAS)
        return named[column];
    return batch->extras ? batch->extras[column - COLUMN_EXTRAS] : NULL;
}

/* The batch whose columns begin `first` events into `starts`, where those are not NULL. */
static tsb_batch batch_from(const void **starts, size_t column_end, size_t first, size_t count,
                            const double **extras_view)
{
    for (size_t column = 0; column < column_end; column++) {
        if (starts[column])
            starts[column] = (const char *)starts[column] + first * value_size(column);
        if (column >= COLUMN_EXTRAS)
            extras_view[column - COLUMN_EXTRAS] = starts[column];
    }
    return (tsb_batch){
        .count = count,
        .depth = starts[COLUMN_DEPTH],
        .outcome = starts[COLUMN_OUTCOME],
        .visit = starts[COLUMN_VISIT],
        .parent = starts[COLUMN_PARENT],
        .g = starts[COLUMN_G],
        .h = starts[COLUMN_H],
        .action = starts[COLUMN_ACTION],
        .state = starts[COLUMN_STATE],
        .time = starts[COLUMN_TIME],
        .extras = starts[COLUMN_EXTRAS] ? extras_view : NULL,
    };
}

tsb_batch tsb_slice(const tsb_batch *batch, size_t first, size_t count, size_t extras,
                    const double **extras_view)
{
    const void *starts[MOST_COLUMNS] = {0};
    for (size_t column = 0; column < COLUMN_EXTRAS + extras; column++)
        starts[column] = batch_column(batch, column);
    return batch_from(starts, COLUMN_EXTRAS + extras, first, count, extras_view);
}

tsb_batch tsb_store_view(struct event_store *store, unsigned columns, size_t first, size_t count)
{
    const void *starts[MOST_COLUMNS] = {0};
    for (size_t column = 0; column < store->column_end; column++)
        if (has_column(columns & store->columns, column))
            starts[column] = store_column(store, column);
    return batch_from(starts, store->column_end, first, count, store->extras_view);
}

bool tsb_batch_has(const tsb_batch *batch, unsigned columns, size_t extras)
{
    for (size_t column = 0; column < COLUMN_EXTRAS + extras; column++)
        if (has_column(columns, column) && !batch_column(batch, column))
            return false;
    return true;
}

bool tsb_store_reset(struct event_store *store, unsigned columns, size_t extras, size_t capacity)
{
    store->columns = columns;
    store->column_end = COLUMN_EXTRAS + extras;
    store->count = 0;
    for (size_t column = 0; column < store->column_end; column++)
        if (has_column(columns, column) &&
            !tsb_bytes_scratch(&store->memory[column], capacity, value_size(column)))
            return false;
    return true;
}

void tsb_store_append(struct event_store *store, const tsb_batch *batch)
{
    for (size_t column = 0; column < store->column_end; column++) {
        size_t size = value_size(column);
        if (has_column(store->columns, column))
            memcpy(store->memory[column].bytes + store->count * size, batch_column(batch, column),
                   batch->count * size);
    }
    store->count += batch->count;
}

/* Inlined for each size, so that the copy is one move. */
static inline size_t keep_visits(uint8_t *values, size_t size, const uint8_t *outcome, size_t count)
{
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
    for (size_t column = 0; column < store->column_end; column++) {
        if (column == COLUMN_OUTCOME || !has_column(store->columns, column))
            continue;
        if (value_size(column) == sizeof(uint32_t))
            keep_visits(store_column(store, column), sizeof(uint32_t), outcome, store->count);
        else
            keep_visits(store_column(store, column), sizeof(uint64_t), outcome, store->count);
    }
    store->count = keep_visits(outcome, 1, outcome, store->count);
}

void tsb_store_free(struct event_store *store)
{
    for (size_t column = 0; column < MOST_COLUMNS; column++)
        free(store->memory[column].bytes);
}
