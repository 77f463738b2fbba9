#include "recording/held_events.h"

#include <math.h>

enum {
    FIRST_ROWS = 256,
    MOST_ROWS = 1 << 17,
    MOST_ROW_BYTES = 4 << 20, /* of all the rows together */
    TEXT_BYTES = 1 << 20,
    RECORD_BYTES = 1 << 20,
};

/* ---- Rows ---- */

static void forget_spare_rows(struct event_rows *rows, unsigned columns)
{
    struct event_store *store = &rows->store;
    tsb_store_set_unknown(store, columns, store->count, rows->capacity - store->count);
}

bool tsb_reserve_rows(struct event_rows *rows, size_t capacity)
{
    if (!tsb_store_reserve(&rows->store, capacity))
        return false;
    tsb_store_set_unknown(&rows->store, TSB_ALL_COLUMNS, rows->capacity, capacity - rows->capacity);
    rows->capacity = capacity;
    return true;
}

void tsb_drop_rows(struct event_rows *rows, size_t count)
{
    struct event_store *store = &rows->store;
    tsb_store_drop_first(store, count);
    tsb_store_set_unknown(store, TSB_ALL_COLUMNS, store->count, count);
    rows->text_limit = 2 * store->texts.size + TEXT_BYTES;
}

static bool reset_rows(struct event_rows *rows)
{
    rows->capacity = FIRST_ROWS;
    rows->text_limit = TEXT_BYTES;
    return tsb_store_reset(&rows->store, TSB_DEPTH | TSB_OUTCOME, &(struct extra_types){0},
                           ALL_EXTRAS, FIRST_ROWS);
}

static bool widen_rows(struct event_rows *rows, const struct extra_types *extras)
{
    rows->store.columns |= TSB_EXTRAS;
    if (!tsb_store_widen(&rows->store, extras) || !tsb_store_reserve(&rows->store, rows->capacity))
        return false;
    forget_spare_rows(rows, TSB_EXTRAS);
    return true;
}

/* ---- Events ---- */

bool tsb_held_begin_run(struct held_events *held, const tsb_run *header)
{
    held->header = *header;
    held->has_header = false;
    held->written = held->visits = held->beyond_reals = held->open_count = 0;
    memset(held->positions, 0, sizeof held->positions);
    tsb_actions_reset(&held->actions);
    return reset_rows(&held->latest) && reset_rows(&held->written_open);
}

static bool make_room_for_open_node(struct held_events *held)
{
    size_t capacity = held->open_capacity ? 2 * held->open_capacity : FIRST_ROWS;
    struct open_position *open = tsb_reallocate(held->open, capacity * sizeof *open);
    if (!open)
        return false;
    held->open = open;
    held->open_capacity = capacity;
    return true;
}

/* When the rows are at their most, a node that is open in the later half may well close soon. */
bool tsb_held_make_room(struct held_events *held)
{
    struct event_rows *rows = &held->latest;
    const struct event_store *store = &rows->store;
    if (held->open_count == held->open_capacity && !make_room_for_open_node(held))
        return false;
    if (store->count < rows->capacity)
        return true;
    size_t columns = (size_t)__builtin_popcount(store->columns) + store->extras.count;
    if (rows->capacity < MOST_ROWS && rows->capacity * columns * sizeof(double) < MOST_ROW_BYTES)
        return tsb_reserve_rows(rows, 2 * rows->capacity);
    return tsb_write_held(held, held->written + store->count / 2);
}

bool tsb_held_add_columns(struct held_events *held, unsigned columns)
{
    columns &= ~held->latest.store.columns;
    return tsb_store_add_columns(&held->latest.store, columns, held->latest.capacity) &&
           tsb_store_add_columns(&held->written_open.store, columns, held->written_open.capacity);
}

/* ---- Values ---- */

static bool bound_texts(struct held_events *held)
{
    struct event_rows *latest = &held->latest, *written = &held->written_open;
    if (latest->store.failed || written->store.failed)
        return false;
    if (written->store.texts.size > written->text_limit)
        tsb_drop_rows(written, 0);
    return latest->store.texts.size <= latest->text_limit ||
           tsb_write_held(held, held->written + latest->store.count / 2);
}

bool tsb_held_set_state(struct held_events *held, size_t level, const char *state)
{
    state = state ? state : "";
    if (!*state && !(held->latest.store.columns & TSB_STATE))
        return true;
    if (!held_has(held, TSB_STATE))
        return false;
    const struct event_place place = place_of(held, level);
    VALUE_AT(const char *, place, COLUMN_STATE) =
        tsb_store_copy_text(place.store, state, strlen(state));
    return bound_texts(held);
}

static inline bool is_beyond_reals(int64_t integer)
{
    const double real = (double)integer;
    return real >= 0x1p63 || (int64_t)real != integer;
}

/* Adds the extra or widens it, if it cannot hold the value. Only text holds both a real and an
 * integer that no real equals. */
__attribute__((noinline)) static bool make_extra_hold(struct held_events *held, size_t own,
                                                      const char *name, tsb_type type,
                                                      tsb_value value)
{
    struct extra_types extras = held->latest.store.extras;
    const bool is_new = !held->positions[own];
    if (is_new) {
        held->extra_names[extras.count] = name;
        held->positions[own] = (uint8_t)(extras.count + 1);
    }
    const size_t extra = held->positions[own] - 1U;
    const tsb_type before = is_new ? TSB_INTEGER : extra_type(&extras, extra);
    tsb_type needed = value.missing || type < before ? before : type;
    if (type == TSB_INTEGER && !value.missing && is_beyond_reals(value.integer))
        held->beyond_reals |= (uint64_t)1 << extra;
    if (needed == TSB_REAL && held->beyond_reals >> extra & 1)
        needed = TSB_TEXT;
    if (needed == before && !is_new)
        return true;
    tsb_set_extra_type(&extras, extra, needed);
    return widen_rows(&held->latest, &extras) && widen_rows(&held->written_open, &extras);
}

bool tsb_held_set_extra(struct held_events *held, size_t level, size_t own, const char *name,
                        tsb_type type, tsb_value value)
{
    const struct extra_types *extras = &held->latest.store.extras;
    value.missing |= type == TSB_REAL && isnan(value.real);
    const bool is_usual = held->positions[own] &&
                          type == extra_type(extras, held->positions[own] - 1U) &&
                          !(type == TSB_INTEGER && is_beyond_reals(value.integer));
    if (!is_usual && !make_extra_hold(held, own, name, type, value))
        return false;
    const size_t extra = held->positions[own] - 1U;
    const struct event_place place = place_of(held, level);
    tsb_store_set_extra(place.store, place.row, extra, type, value);
    return !(extras->texts >> extra & 1) || bound_texts(held);
}

tsb_waypoint tsb_held_waypoint(struct held_events *held, size_t level)
{
    const struct event_place place = place_of(held, level);
    const unsigned columns = place.store->columns;
    return (tsb_waypoint){
        .g = columns & TSB_G ? VALUE_AT(double, place, COLUMN_G) : (double)NAN,
        .h = columns & TSB_H ? VALUE_AT(double, place, COLUMN_H) : (double)NAN,
        .action = columns & TSB_ACTION ? VALUE_AT(uint32_t, place, COLUMN_ACTION) : TSB_NO_ACTION,
        .state = columns & TSB_STATE ? VALUE_AT(const char *, place, COLUMN_STATE) : "",
    };
}

/* ---- Iterations and solutions ---- */

static bool hold_record(struct held_events *held, struct held_record record)
{
    const size_t bytes = held->records.size + held->waypoints.size + held->waypoint_states.size;
    if (bytes > RECORD_BYTES && !tsb_write_held(held, 0))
        return false;
    record.events = held_event_count(held);
    record.first_waypoint = ITEM_COUNT(tsb_waypoint, held->waypoints);
    if (record.waypoints &&
        !tsb_bytes_room(&held->waypoints, record.waypoints * sizeof(tsb_waypoint)))
        return false;
    for (size_t i = 0; i < record.waypoints; i++)
        tsb_put_bytes(&held->waypoints, &(tsb_waypoint){NAN, NAN, TSB_NO_ACTION, ""},
                      sizeof(tsb_waypoint));
    tsb_put_bytes(&held->records, &record, sizeof record);
    return !held->records.failed;
}

bool tsb_hold_iteration(struct held_events *held, double threshold)
{
    return hold_record(held, (struct held_record){.number = threshold});
}

bool tsb_hold_solution(struct held_events *held, double cost, uint64_t visit, size_t count)
{
    return hold_record(
        held, (struct held_record){
                  .is_solution = true, .number = cost, .visit = visit, .waypoints = count});
}

bool tsb_hold_waypoint(struct held_events *held, size_t position, tsb_waypoint waypoint)
{
    const size_t last = ITEM_COUNT(struct held_record, held->records) - 1;
    const size_t first = ITEMS(struct held_record, held->records)[last].first_waypoint;
    waypoint.state = pool_copy(&held->waypoint_states, waypoint.state, strlen(waypoint.state));
    ITEMS(tsb_waypoint, held->waypoints)[first + position] = waypoint;
    return waypoint.state;
}

void tsb_held_free(struct held_events *held)
{
    tsb_store_free(&held->latest.store);
    tsb_store_free(&held->written_open.store);
    tsb_release(held->open);
    tsb_actions_free(&held->actions);
    tsb_release(held->records.bytes);
    tsb_release(held->waypoints.bytes);
    tsb_pool_free(&held->waypoint_states);
}
