#include "recording/held_events.h"

/* ---- Telling the writer of columns and actions ---- */

static bool write_header(struct held_events *held, bool is_complete)
{
    const struct event_store *store = &held->latest.store;
    tsb_type types[TSB_MAX_EXTRAS];
    for (size_t extra = 0; extra < store->extras.count; extra++)
        types[extra] = extra_type(&store->extras, extra);
    tsb_run run = held->header;
    run.columns = store->columns;
    run.actions = action_names(&held->actions);
    /* A header has only so much room, and names can as well follow it. */
    if (run.actions.count > TSB_MAX_LIST || held->actions.texts.size > BLOCK_TEXT_BYTES / 4)
        run.actions.count = 0;
    run.extras = (tsb_names){held->extra_names, store->extras.count};
    run.extra_types = run.extras.count ? types : NULL;
    run.extras_change = !is_complete;
    run.gains_columns = !is_complete && GAINABLE_COLUMNS & ~run.columns;
    held->has_header = true;
    return tsb_begin_run(held->writer, &run) == TSB_OK;
}

static bool declare_changes(struct held_events *held)
{
    tsb_writer *writer = held->writer;
    const struct run_progress *run = &writer->run;
    const struct event_store *store = &held->latest.store;
    if (!held->has_header && !write_header(held, false))
        return false;
    for (unsigned gained = store->columns & ~run->columns & GAINABLE_COLUMNS; gained;
         gained &= gained - 1)
        tsb_gain_column(writer, (enum column)__builtin_ctz(gained));
    for (size_t extra = 0; extra < store->extras.count; extra++) {
        const tsb_type type = extra_type(&store->extras, extra);
        if (extra >= run->extras.count || type != extra_type(&run->extras, extra))
            tsb_set_extra(writer, extra, held->extra_names[extra], type);
    }
    const tsb_names actions = action_names(&held->actions);
    for (size_t i = run->posted_actions + run->unposted_actions; i < actions.count; i++)
        tsb_name_action(writer, actions.items[i]);
    return writer->status == TSB_OK;
}

/* ---- Events ---- */

static const tsb_batch *view_events(struct held_events *held, uint64_t first, size_t count)
{
    return tsb_store_view(&held->latest.store, TSB_ALL_COLUMNS, (size_t)(first - held->written),
                          count);
}

static bool write_closed(struct held_events *held, uint64_t first, uint64_t end)
{
    /* Fewer do not repay a block of their own. */
    enum { ENOUGH_FOR_STEPS = 4096 };
    const size_t count = (size_t)(end - first);
    return !count || ((count < ENOUGH_FOR_STEPS || tsb_resume_steps(held->writer)) &&
                      tsb_write_batch(held->writer, view_events(held, first, count)) == TSB_OK);
}

static bool write_open(struct held_events *held, uint64_t number)
{
    struct event_rows *rows = &held->written_open;
    if (rows->store.count == rows->capacity && !tsb_reserve_rows(rows, 2 * rows->capacity))
        return false;
    tsb_store_append(&rows->store, view_events(held, number, 1));
    tsb_value values[TSB_MAX_EXTRAS];
    const tsb_event event = tsb_store_event(&rows->store, rows->store.count - 1, values);
    return !rows->store.failed && tsb_open_visit(held->writer, &event, LATE_COLUMNS) == TSB_OK;
}

static bool write_events(struct held_events *held, uint64_t first, uint64_t end)
{
    for (size_t level = held->written_open.store.count;
         level < held->open_count && held->open[level].event < end; level++) {
        const uint64_t open = held->open[level].event;
        if (!write_closed(held, first, open) || !write_open(held, open))
            return false;
        first = open + 1;
    }
    return write_closed(held, first, end);
}

bool tsb_close_written_event(struct held_events *held)
{
    struct event_store *store = &held->written_open.store;
    tsb_value values[TSB_MAX_EXTRAS];
    const tsb_event event = tsb_store_event(store, --store->count, values);
    return declare_changes(held) && tsb_close_visit(held->writer, &event) == TSB_OK;
}

/* ---- All that is held ---- */

static bool write_record(struct held_events *held, const struct held_record *record)
{
    if (!record->is_solution)
        return tsb_begin_iteration(held->writer, &(tsb_iteration){.threshold = record->number}) ==
               TSB_OK;
    const tsb_solution solution = {record->number, record->visit,
                                   ITEMS(tsb_waypoint, held->waypoints) + record->first_waypoint,
                                   record->waypoints};
    return tsb_write_solution(held->writer, &solution) == TSB_OK;
}

/* The first event from that one on that must wait, or else the number of events. */
static uint64_t first_to_keep(struct held_events *held, uint64_t event)
{
    for (size_t level = held->written_open.store.count; level < held->open_count; level++)
        if (held->open[level].event >= event ||
            !tsb_is_visit(VALUE_AT(uint8_t, place_of(held, level), COLUMN_OUTCOME)))
            return held->open[level].event;
    return held_event_count(held);
}

bool tsb_write_held(struct held_events *held, uint64_t count)
{
    uint64_t next = held->written;
    if (!declare_changes(held))
        return false;
    for (size_t i = 0; i < ITEM_COUNT(struct held_record, held->records); i++) {
        const struct held_record *record = &ITEMS(struct held_record, held->records)[i];
        if (!write_events(held, next, record->events) || !write_record(held, record))
            return false;
        next = record->events;
    }
    held->records.size = held->waypoints.size = 0;
    tsb_pool_clear(&held->waypoint_states);
    const uint64_t end = first_to_keep(held, count);
    if (!write_events(held, next, end))
        return false;
    tsb_drop_rows(&held->latest, (size_t)(end - held->written));
    held->written = end;
    return !held->latest.store.failed;
}

bool tsb_write_all_held(struct held_events *held)
{
    while (held->open_count)
        if (!close_event(held))
            return false;
    return (held->has_header || write_header(held, true)) && tsb_write_held(held, UINT64_MAX);
}

bool tsb_held_end_run(struct held_events *held, const tsb_result *result)
{
    return tsb_write_all_held(held) && tsb_end_run(held->writer, result) == TSB_OK;
}
