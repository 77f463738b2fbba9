/* A run's latest events, held back from the writer while their values may still change.
 *
 * A node is open from its event until the search leaves it, or by id until the next event. Nearly
 * all close while they are held, and are written in batches. The few that stay open for long are
 * written as open visits, and their values follow when they close.
 *
 * Columns are added as they are met. The run's header waits for the first events to be written, so
 * a short run has all its columns from the start.
 *
 * A function that returns false has either failed the writer or run out of memory.
 * held_events.c holds events and sets their values, and held_events_write.c passes them on. */
#ifndef TSB_RECORDING_HELD_EVENTS_H
#define TSB_RECORDING_HELD_EVENTS_H

#include "recording/action_numbers.h"
#include "writing/writer.h"

struct open_position {
    uint64_t event, visit; /* how many of each came before it in the run */
};

/* An iteration or a solution, which waits for the events before it. */
struct held_record {
    uint64_t events;
    bool is_solution;
    double number; /* the threshold or the cost */
    uint64_t visit;
    size_t first_waypoint, waypoints;
};

/* Events, and room for more in which every value is unknown. */
struct event_rows {
    struct event_store store;
    size_t capacity;
    size_t text_limit; /* past which the texts that were replaced are worth freeing */
};

/* Start from {0}, and set the writer. */
struct held_events {
    tsb_writer *writer;
    tsb_run header;  /* without its columns */
    bool has_header; /* the writer has begun the run */

    struct event_rows latest;
    uint64_t written, visits;   /* the events before those; and the visits, these included */
    struct open_position *open; /* from the outermost */
    size_t open_count, open_capacity;
    struct event_rows written_open; /* the values of the open nodes that were written */

    /* For each of the recorder's own columns, its position among the run's extras plus one, or 0.
     */
    uint8_t positions[TSB_MAX_EXTRAS];
    const char *extra_names[TSB_MAX_EXTRAS];
    uint64_t beyond_reals; /* a bit for each extra with an integer that no real equals */
    struct action_numbers actions;

    struct bytes records, waypoints;
    struct text_pool waypoint_states;
};

bool tsb_held_begin_run(struct held_events *held, const tsb_run *header);

static inline uint64_t held_event_count(const struct held_events *held)
{
    return held->written + held->latest.store.count;
}

/* Where an open node's values are. */
struct event_place {
    struct event_store *store;
    size_t row;
};

static inline struct event_place place_of(struct held_events *held, size_t level)
{
    if (level < held->written_open.store.count)
        return (struct event_place){&held->written_open.store, level};
    return (struct event_place){&held->latest.store,
                                (size_t)(held->open[level].event - held->written)};
}

#define VALUE_AT(type, place, column) (((type *)store_column((place).store, column))[(place).row])

/* ---- Holding ---- */

bool tsb_held_make_room(struct held_events *held);

/* Adds an event, as the innermost open node. */
static inline bool open_event(struct held_events *held, uint32_t depth, tsb_outcome outcome)
{
    struct event_store *store = &held->latest.store;
    if ((store->count == held->latest.capacity || held->open_count == held->open_capacity) &&
        !tsb_held_make_room(held))
        return false;
    const struct event_place place = {store, store->count++};
    held->open[held->open_count++] =
        (struct open_position){held->written + place.row, held->visits};
    held->visits += tsb_is_visit(outcome);
    VALUE_AT(uint32_t, place, COLUMN_DEPTH) = depth;
    VALUE_AT(uint8_t, place, COLUMN_OUTCOME) = (uint8_t)outcome;
    return true;
}

bool tsb_close_written_event(struct held_events *held);

/* Closes the innermost open node. */
static inline bool close_event(struct held_events *held)
{
    return --held->open_count >= held->written_open.store.count || tsb_close_written_event(held);
}

/* Adds standard columns to the run. */
bool tsb_held_add_columns(struct held_events *held, unsigned columns);

static inline bool held_has(struct held_events *held, unsigned columns)
{
    return !(columns & ~held->latest.store.columns) || tsb_held_add_columns(held, columns);
}

/* These set a value of the open node at that level. A standard column is not added for a value that
 * is unknown. */

static inline bool set_real(struct held_events *held, size_t level, enum column column, double real)
{
    if (__builtin_isnan(real) && !has_column(held->latest.store.columns, column))
        return true;
    if (!held_has(held, 1U << column))
        return false;
    VALUE_AT(double, place_of(held, level), column) = real;
    return true;
}

static inline bool set_action(struct held_events *held, size_t level, uint32_t action)
{
    if (action == TSB_NO_ACTION && !(held->latest.store.columns & TSB_ACTION))
        return true;
    if (!held_has(held, TSB_ACTION))
        return false;
    VALUE_AT(uint32_t, place_of(held, level), COLUMN_ACTION) = action;
    return true;
}

bool tsb_held_set_state(struct held_events *held, size_t level, const char *state);

/* `own` counts the recorder's own columns, and the name must last as long as the run. */
bool tsb_held_set_extra(struct held_events *held, size_t level, size_t own, const char *name,
                        tsb_type type, tsb_value value);

/* The values of an open node. Its state lasts until anything else is done. */
tsb_waypoint tsb_held_waypoint(struct held_events *held, size_t level);

bool tsb_hold_iteration(struct held_events *held, double threshold);

/* Holds a solution whose path has `count` nodes. Then give each with tsb_hold_waypoint. */
bool tsb_hold_solution(struct held_events *held, double cost, uint64_t visit, size_t count);
bool tsb_hold_waypoint(struct held_events *held, size_t position, tsb_waypoint waypoint);

void tsb_held_free(struct held_events *held);

/* ---- Writing ---- */

/* Makes room in the rows for that many. */
bool tsb_reserve_rows(struct event_rows *rows, size_t capacity);
/* Drops the first rows, and the texts that no row has. */
void tsb_drop_rows(struct event_rows *rows, size_t count);

/* Writes at least the run's first `count` events, and all iterations and solutions; and then the
 * events up to the next open node. An open node that is no visit is never written. */
bool tsb_write_held(struct held_events *held, uint64_t count);

/* These close the open nodes, and write all that is left. */
bool tsb_write_all_held(struct held_events *held);
bool tsb_held_end_run(struct held_events *held, const tsb_result *result);

#endif
