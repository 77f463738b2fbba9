#include "codec/plain.h"

#include "vectorised.h"

static bool holds_reals(size_t column)
{
    return column == COLUMN_G || column == COLUMN_H || column >= COLUMN_TIME;
}

static bool may_lean_on_g(const struct block_header *header, size_t column)
{
    return column == COLUMN_H && header->columns & TSB_G;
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

void tsb_put_plain(struct bytes *out, struct series_space *space, const struct block_header *header,
                   const struct event_store *store, const struct bytes *states)
{
    for (size_t column = 0; column < COLUMN_EXTRAS + header->extras; column++) {
        uint64_t *numbers;
        if (!has_column(header->columns, column))
            continue;
        if (column == COLUMN_STATE) {
            tsb_put_packed(out, &space->codec, states->bytes, states->size);
        } else if (may_lean_on_g(header, column)) {
            tsb_put_estimates(out, space, store_column(store, column),
                              store_column(store, COLUMN_G), header->events);
        } else if (holds_reals(column)) {
            tsb_put_reals(out, space, store_column(store, column), header->events);
        } else if ((numbers =
                        tsb_bytes_scratch(&space->numbers, header->events, sizeof *numbers))) {
            column_to_numbers(header, store, column, numbers);
            tsb_put_integers(out, space, numbers, header->events);
        } else {
            out->failed = true;
        }
    }
}

/* `gaps` may be NULL. False if a number is out of range. */
static bool number_visits(const struct block_header *header, struct event_store *store,
                          const uint64_t *gaps)
{
    const uint8_t *outcome = store_column(store, COLUMN_OUTCOME);
    uint64_t *restrict visit = store_column(store, COLUMN_VISIT);
    uint64_t next = header->first_visit;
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
        return number_visits(header, store, numbers);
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

static void get_states(struct cursor *cursor, struct series_space *space, size_t count,
                       const char **state, struct bytes *states)
{
    if (!tsb_get_packed(cursor, &space->codec, MOST_STATE_BYTES, states))
        return;
    struct cursor texts = cursor_over(states->bytes, states->size);
    for (size_t i = 0; i < count; i++) {
        const uint8_t *start = texts.at;
        state[i] = tsb_get_text(&texts);
        if ((size_t)(texts.at - start) > TSB_MAX_STATE + 1)
            cursor_fail(cursor, TSB_ERR_LIMIT);
    }
    cursor_require(cursor, texts.status == TSB_OK && !cursor_left(&texts));
}

static void get_column(struct cursor *cursor, struct series_space *space,
                       const struct block_header *header, struct event_store *store, size_t column,
                       struct bytes *states, struct cursor g_series)
{
    if (column == COLUMN_STATE) {
        get_states(cursor, space, header->events, store_column(store, column), states);
    } else if (may_lean_on_g(header, column)) {
        const double *g = store->columns & TSB_G ? store_column(store, COLUMN_G) : NULL;
        tsb_get_estimates(cursor, space, store_column(store, column), g, g_series, header->events);
    } else if (holds_reals(column)) {
        tsb_get_reals(cursor, space, store_column(store, column), header->events);
    } else {
        uint64_t *numbers =
            tsb_get_scratch(cursor, &space->numbers, header->events, sizeof *numbers);
        if (numbers && tsb_get_integers(cursor, space, numbers, header->events))
            cursor_require(cursor, numbers_to_column(header, store, column, numbers));
    }
}

static void skip_column(struct cursor *cursor, const struct block_header *header, size_t column)
{
    if (column == COLUMN_STATE)
        tsb_skip_packed(cursor);
    else if (may_lean_on_g(header, column))
        tsb_skip_estimates(cursor);
    else if (holds_reals(column))
        tsb_skip_reals(cursor);
    else
        tsb_skip_integers(cursor);
}

bool tsb_get_plain(struct cursor *cursor, struct series_space *space,
                   const struct block_header *header, struct event_store *store,
                   struct bytes *states)
{
    struct cursor g_series = *cursor;
    for (size_t column = 0; column < store->column_end && cursor->status == TSB_OK; column++) {
        if (column == COLUMN_G)
            g_series = *cursor;
        bool stored = has_column(header->columns, column);
        bool wanted = has_column(store->columns, column);
        if (stored && wanted)
            get_column(cursor, space, header, store, column, states, g_series);
        else if (stored)
            skip_column(cursor, header, column);
        else if (wanted && column == COLUMN_VISIT)
            cursor_require(cursor, number_visits(header, store, NULL));
    }
    store->count = header->events;
    return cursor->status == TSB_OK;
}
