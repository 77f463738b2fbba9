#include "codec/plain.h"

#include "vectorised.h"

enum series { SMALL_INTEGERS, REALS, ESTIMATES, TEXTS, INTEGER_VALUES, TEXT_VALUES };

static enum series series_of(const struct block_header *header, size_t column, bool g_is_plain)
{
    static const enum series of_type[] = {
        [TSB_INTEGER] = INTEGER_VALUES, [TSB_REAL] = REALS, [TSB_TEXT] = TEXT_VALUES};
    static const enum series of_column[COLUMN_EXTRAS] = {
        [COLUMN_G] = REALS, [COLUMN_H] = REALS, [COLUMN_STATE] = TEXTS, [COLUMN_TIME] = REALS};
    if (column >= COLUMN_EXTRAS)
        return of_type[extra_type(&header->extras, column - COLUMN_EXTRAS)];
    return column == COLUMN_H && header->columns & TSB_G && g_is_plain ? ESTIMATES
                                                                       : of_column[column];
}

/* A visit is stored as the gap before it, and a parent as the distance back to it. */
VECTORISED static void column_to_numbers(const struct block_header *header,
                                         const struct event_store *store, size_t column,
                                         uint64_t *restrict numbers)
{
    const size_t count = header->events;
    const uint8_t *outcome = store_column(store, COLUMN_OUTCOME);
    const uint64_t *visit = store_column(store, COLUMN_VISIT);
    const uint64_t *parent = store_column(store, COLUMN_PARENT);
    const uint32_t *words = store_column(store, column);
    switch (column) {
    case COLUMN_OUTCOME:
        for (size_t i = 0; i < count; i++)
            numbers[i] = outcome[i];
        break;
    case COLUMN_VISIT:
        numbers[0] = visit[0] - header->first_visit;
        for (size_t i = 1; i < count; i++)
            numbers[i] = visit[i] - visit[i - 1] - tsb_is_visit(outcome[i - 1]);
        break;
    case COLUMN_PARENT:
        for (size_t i = 0; i < count; i++)
            numbers[i] = parent[i] == TSB_NO_VISIT ? 0 : visit[i] - parent[i];
        break;
    default:
        for (size_t i = 0, shift = column == COLUMN_ACTION; i < count; i++)
            numbers[i] = (uint32_t)(words[i] + shift);
    }
}

void tsb_put_plain_column(struct bytes *out, struct series_space *space,
                          const struct block_header *header, const struct event_store *store,
                          size_t column, bool g_is_plain)
{
    const size_t count = header->events;
    const void *array = store_column(store, column);
    uint64_t *numbers;
    switch (series_of(header, column, g_is_plain)) {
    case SMALL_INTEGERS:
        if ((numbers = tsb_bytes_scratch(&space->numbers, count, sizeof *numbers))) {
            column_to_numbers(header, store, column, numbers);
            tsb_put_integers(out, space, numbers, count);
        }
        out->failed |= !numbers;
        break;
    case REALS:
        tsb_put_reals(out, space, array, count);
        break;
    case ESTIMATES:
        tsb_put_estimates(out, space, array, store_column(store, COLUMN_G), count);
        break;
    case TEXTS:
        tsb_put_texts(out, space, array, count, store->texts.size);
        break;
    case INTEGER_VALUES:
        tsb_put_integer_values(out, space, array, store_missing(store, column - COLUMN_EXTRAS),
                               count);
        break;
    case TEXT_VALUES:
        tsb_put_text_values(out, space, array, count, store->texts.size);
    }
}

void tsb_put_plain(struct bytes *out, struct series_space *space, const struct block_header *header,
                   const struct event_store *store)
{
    for (size_t column = 0; column < COLUMN_EXTRAS + header->extras.count; column++)
        if (has_column(header->columns, column))
            tsb_put_plain_column(out, space, header, store, column, true);
}

VECTORISED bool tsb_number_visits(const struct block_header *header, struct event_store *store,
                                  const uint64_t *gaps)
{
    const uint8_t *outcome = store_column(store, COLUMN_OUTCOME);
    uint64_t *restrict visit = store_column(store, COLUMN_VISIT);
    uint64_t next = header->first_visit;
    if (!gaps && header->visits == header->events) {
        for (size_t i = 0, count = header->events; i < count; i++)
            visit[i] = next + i;
        return true;
    }
    bool too_large = false;
    for (size_t i = 0, count = header->events; i < count; i++) {
        uint64_t gap = gaps ? gaps[i] : 0;
        visit[i] = next += gap;
        too_large |= (gap > TSB_MAX_COUNT) | (next > TSB_MAX_COUNT);
        next += tsb_is_visit(outcome[i]);
    }
    return !too_large;
}

/* False if a number is out of range. */
VECTORISED static bool numbers_to_column(const struct block_header *header,
                                         struct event_store *store, size_t column,
                                         const uint64_t *restrict numbers)
{
    const size_t count = header->events;
    const uint64_t *visit = store_column(store, COLUMN_VISIT);
    uint64_t wrong = 0, visits = 0;
    switch (column) {
    case COLUMN_OUTCOME: {
        uint8_t *outcome = store_column(store, column);
        for (size_t i = 0; i < count; i++) {
            outcome[i] = (uint8_t)numbers[i];
            wrong |= numbers[i] >= TSB_OUTCOME_COUNT;
            visits += numbers[i] <= TSB_GOAL;
        }
        return !wrong && visits == header->visits;
    }
    case COLUMN_VISIT:
        return tsb_number_visits(header, store, numbers);
    case COLUMN_PARENT: {
        uint64_t *parent = store_column(store, column);
        for (size_t i = 0; i < count; i++) {
            parent[i] = numbers[i] ? visit[i] - numbers[i] : TSB_NO_VISIT;
            wrong |= numbers[i] > visit[i];
        }
        return !wrong;
    }
    default: {
        uint32_t *words = store_column(store, column), shift = column == COLUMN_ACTION;
        for (size_t i = 0; i < count; i++) {
            words[i] = (uint32_t)numbers[i] - shift;
            wrong |= numbers[i];
        }
        return wrong <= (column == COLUMN_DEPTH ? TSB_MAX_DEPTH : UINT32_MAX);
    }
    }
}

void tsb_get_plain_column(struct cursor *cursor, struct series_space *space,
                          const struct block_header *header, struct event_store *store,
                          size_t column, struct bytes *texts, const struct cursor *g_series)
{
    const size_t count = header->events;
    void *array = store_column(store, column);
    uint64_t *numbers;
    switch (series_of(header, column, g_series)) {
    case SMALL_INTEGERS:
        numbers = tsb_get_scratch(cursor, &space->numbers, count, sizeof *numbers);
        if (numbers && tsb_get_integers(cursor, space, numbers, count))
            cursor_require(cursor, numbers_to_column(header, store, column, numbers));
        break;
    case REALS:
        tsb_get_reals(cursor, space, array, count);
        break;
    case ESTIMATES:
        tsb_get_estimates(cursor, space, array,
                          store->columns & TSB_G ? store_column(store, COLUMN_G) : NULL, *g_series,
                          count);
        break;
    case TEXTS:
        tsb_get_texts(cursor, space, array, count, texts);
        break;
    case INTEGER_VALUES:
        tsb_get_integer_values(cursor, space, array, store_missing(store, column - COLUMN_EXTRAS),
                               count);
        break;
    case TEXT_VALUES:
        tsb_get_text_values(cursor, space, array, count, texts);
    }
}

static void skip_texts(struct cursor *cursor)
{
    tsb_skip_packed(cursor);
}

static void (*const skip_series[])(struct cursor *cursor) = {
    [SMALL_INTEGERS] = tsb_skip_integers,       [REALS] = tsb_skip_reals,
    [ESTIMATES] = tsb_skip_estimates,           [TEXTS] = skip_texts,
    [INTEGER_VALUES] = tsb_skip_integer_values, [TEXT_VALUES] = tsb_skip_text_values,
};

bool tsb_get_plain(struct cursor *cursor, struct series_space *space,
                   const struct block_header *header, struct event_store *store,
                   struct bytes texts[MOST_COLUMNS])
{
    struct cursor g_series = *cursor;
    const size_t end = COLUMN_EXTRAS + header->extras.count;
    for (size_t column = 0; column < end && cursor->status == TSB_OK; column++) {
        if (column == COLUMN_G)
            g_series = *cursor;
        bool stored = has_column(header->columns, column), wanted = store_holds(store, column);
        if (stored && wanted)
            tsb_get_plain_column(cursor, space, header, store, column, &texts[column], &g_series);
        else if (stored)
            skip_series[series_of(header, column, true)](cursor);
        else if (wanted && column == COLUMN_VISIT)
            cursor_require(cursor, tsb_number_visits(header, store, NULL));
    }
    store->count = header->events;
    return cursor->status == TSB_OK;
}
