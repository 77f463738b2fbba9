#include "codec/late_values.h"

#include "container/records.h"

void tsb_put_late_values(struct bytes *out, size_t position, const tsb_event *event,
                         unsigned columns, const struct extra_types *extras)
{
    tsb_put_uint(out, position);
    tsb_put_uint(out, columns);
    if (columns & TSB_OUTCOME)
        tsb_put_uint(out, event->outcome);
    if (columns & TSB_G)
        tsb_put_real(out, event->g);
    if (columns & TSB_H)
        tsb_put_real(out, event->h);
    if (columns & TSB_ACTION)
        tsb_put_uint(out, (uint32_t)(event->action + 1));
    if (columns & TSB_STATE)
        tsb_put_text(out, event->state);
    if (columns & TSB_TIME)
        tsb_put_real(out, event->time);
    if (!(columns & TSB_EXTRAS))
        return;
    tsb_put_uint(out, extras->count);
    for (size_t i = 0; i < extras->count; i++) {
        tsb_value value = event->values[i];
        value.missing = value.missing || (extra_type(extras, i) == TSB_TEXT && !value.text);
        tsb_put_uint(out, extra_type(extras, i));
        tsb_put_value(out, extra_type(extras, i), &value);
    }
}

static void apply_extras(struct cursor *cursor, struct event_store *store, size_t position,
                         bool lenient)
{
    for (size_t i = 0, count = (size_t)tsb_get_at_most(cursor, TSB_MAX_EXTRAS); i < count; i++) {
        tsb_type type = tsb_get_choice(cursor, TSB_TEXT);
        tsb_value value = tsb_get_value(cursor, type);
        if (type == TSB_TEXT && !value.missing && strlen(value.text) > TSB_MAX_STATE)
            cursor_fail(cursor, TSB_ERR_LIMIT);
        bool fits = i < store->extras.count && type <= extra_type(&store->extras, i);
        if (store_holds(store, COLUMN_EXTRAS + i) && cursor_require(cursor, fits || lenient) &&
            fits)
            tsb_store_set_extra(store, position, i, type, value);
    }
}

bool tsb_apply_late_values(struct cursor *cursor, struct event_store *store, unsigned late,
                           bool lenient)
{
    const uint8_t *outcome = store_column(store, COLUMN_OUTCOME);
    while (cursor_left(cursor)) {
        size_t position = (size_t)tsb_get_at_most(cursor, store->count - 1);
        unsigned columns = (unsigned)tsb_get_at_most(cursor, TSB_ALL_COLUMNS);
        tsb_event event = {0};
        if (columns & TSB_OUTCOME)
            event.outcome = (tsb_outcome)tsb_get_at_most(cursor, TSB_GOAL);
        if (columns & TSB_G)
            event.g = tsb_get_real(cursor);
        if (columns & TSB_H)
            event.h = tsb_get_real(cursor);
        if (columns & TSB_ACTION)
            event.action = (uint32_t)tsb_get_at_most(cursor, UINT32_MAX) - 1;
        if (columns & TSB_STATE && strlen(event.state = tsb_get_text(cursor)) > TSB_MAX_STATE)
            cursor_fail(cursor, TSB_ERR_LIMIT);
        if (columns & TSB_TIME)
            event.time = tsb_get_real(cursor);
        if (!cursor_require(cursor, !(columns & ~late) && tsb_is_visit(outcome[position])))
            return false;
        tsb_store_set(store, position, &event, columns & ~(unsigned)TSB_EXTRAS);
        if (columns & TSB_EXTRAS)
            apply_extras(cursor, store, position, lenient);
    }
    return store->failed ? cursor_fail(cursor, TSB_ERR_MEMORY) : cursor->status == TSB_OK;
}
