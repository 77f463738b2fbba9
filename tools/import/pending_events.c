#include "import/pending_events.h"

#include "base/memory.h"
#include "cli/output.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* In a small run, every solution keeps its path. */
enum { FREE_WAYPOINTS = 4096 };

bool pending_keep_state(struct buffer *states, struct pending_event *event, const char *state)
{
    size_t length = state ? strlen(state) : 0;
    if (length > TSB_MAX_STATE)
        return fail("a state is longer than %u bytes; use --state none", TSB_MAX_STATE);
    event->state = length ? states->size + 1 : 0;
    if (length)
        buffer_append(states, state, length + 1);
    return !states->failed;
}

struct pending_marker *pending_mark(struct pending_events *pending)
{
    if (!RESERVE(pending->markers, pending->marker_capacity, pending->marker_count + 1))
        return NULL;
    struct pending_marker *marker = &pending->markers[pending->marker_count++];
    *marker = (struct pending_marker){.position = pending->count};
    return marker;
}

bool pending_set(struct pending_events *pending, size_t number, double value)
{
    struct pending_column *column = &pending->columns[number];
    if (!RESERVE_UNCLEARED(column->values, column->capacity, pending->count))
        return false;
    while (column->count < pending->count)
        column->values[column->count++] = NAN;
    column->values[pending->count - 1] = value;
    return true;
}

/* The user's columns, in the order in which the run holds them. */
struct own_columns {
    const struct pending_column *time, *extras[MOST_OWN_COLUMNS];
    const char *names[MOST_OWN_COLUMNS];
    size_t count;
};

static void arrange_columns(const struct pending_events *pending, struct own_columns *own)
{
    for (size_t i = 0; i < pending->column_names.count; i++) {
        const char *name = dictionary_text(&pending->column_names, i);
        if (pending->columns[i].withdrawn)
            continue;
        if (strcmp(name, "time") == 0) {
            own->time = &pending->columns[i];
        } else {
            own->names[own->count] = name;
            own->extras[own->count++] = &pending->columns[i];
        }
    }
}

static double value_at(const struct pending_column *column, size_t position)
{
    return column && position < column->count ? column->values[position] : NAN;
}

static bool declare_run(struct pending_events *pending, const struct own_columns *own,
                        unsigned to_come)
{
    tsb_run run = pending->run;
    run.columns |= TSB_DEPTH | TSB_OUTCOME | to_come | (own->time ? TSB_TIME : 0);
    run.extras = (tsb_names){own->names, own->count};
    pending->declared = run.columns;
    pending->writer = output_writer(pending->tool);
    return pending->writer && output_check(pending->tool, tsb_begin_run(pending->writer, &run));
}

/* Leaves the solution without a path if that does not reach back to a root. */
static bool fill_in_path(struct pending_events *pending, const struct path_node *node,
                         tsb_solution *solution)
{
    if (node->event.depth - pending->root_depth + 1U != node->length)
        return true;
    tsb_waypoint *path = allocate(node->length, sizeof *path);
    if (!path)
        return false;
    solution->path = path;
    solution->count = node->length;
    pending->waypoints_written += node->length;
    for (;; node = &pending->path_nodes[node->above - 1]) {
        const struct pending_event *event = &node->event;
        path[node->length - 1] = (tsb_waypoint){event->g, event->h, event->action,
                                                pending_state(&pending->path_states, event)};
        if (!node->above)
            return true;
    }
}

static bool write_solution(struct pending_events *pending, const struct pending_marker *marker,
                           bool is_last)
{
    tsb_solution solution = {.cost = marker->cost, .visit = marker->visit};
    const struct path_node *goal = marker->goal ? &pending->path_nodes[marker->goal - 1] : NULL;
    uint64_t allowance = pending->events_written + FREE_WAYPOINTS;
    if (goal && (is_last || pending->waypoints_written + goal->length <= allowance) &&
        !fill_in_path(pending, goal, &solution))
        return false;
    tsb_status status = tsb_write_solution(pending->writer, &solution);
    free((void *)solution.path);
    return output_check(pending->tool, status);
}

static bool write_events(struct pending_events *pending, const struct own_columns *own,
                         size_t start, size_t end)
{
    double extras[MOST_OWN_COLUMNS];
    tsb_status status = TSB_OK;
    for (size_t at = start; status == TSB_OK && at < end; at++) {
        const struct pending_event *waiting = &pending->events[at];
        for (size_t i = 0; i < own->count; i++)
            extras[i] = value_at(own->extras[i], at);
        tsb_event event = {.depth = waiting->depth - pending->root_depth,
                           .outcome = waiting->outcome,
                           .g = waiting->g,
                           .h = waiting->h,
                           .action = waiting->action,
                           .parent = waiting->parent,
                           .state = pending_state(&pending->states, waiting),
                           .time = value_at(own->time, at),
                           .extras = extras,
                           .visit = waiting->visit};
        status = tsb_write_event(pending->writer, &event);
    }
    pending->events_written += end - start;
    return output_check(pending->tool, status);
}

static bool write_actions(struct pending_events *pending)
{
    tsb_status status = TSB_OK;
    while (status == TSB_OK && pending->actions_written < pending->actions.count)
        status = tsb_name_action(pending->writer,
                                 dictionary_text(&pending->actions, pending->actions_written++));
    return output_check(pending->tool, status);
}

bool pending_write(struct pending_events *pending, unsigned to_come)
{
    struct own_columns own = {0};
    arrange_columns(pending, &own);
    bool ok = (pending->writer || declare_run(pending, &own, to_come)) && write_actions(pending);
    size_t written = 0, solutions_end = pending->marker_count;
    while (solutions_end && !pending->markers[solutions_end - 1].is_solution)
        solutions_end--;
    for (size_t i = 0; ok && i < pending->marker_count; i++) {
        const struct pending_marker *marker = &pending->markers[i];
        ok = write_events(pending, &own, written, marker->position) &&
             (marker->is_solution
                  ? write_solution(pending, marker, i + 1 == solutions_end)
                  : output_check(pending->tool,
                                 tsb_begin_iteration(pending->writer, &marker->iteration)));
        written = marker->position;
    }
    ok = ok && write_events(pending, &own, written, pending->count);

    pending->count = pending->marker_count = pending->states.size = 0;
    for (size_t i = 0; i < pending->column_names.count; i++)
        pending->columns[i].count = 0;
    return ok;
}

void pending_free(struct pending_events *pending)
{
    for (size_t i = 0; i < pending->column_names.count; i++)
        free(pending->columns[i].values);
    free(pending->events);
    free(pending->markers);
    free(pending->path_nodes);
    buffer_free(&pending->states);
    buffer_free(&pending->path_states);
    dictionary_free(&pending->actions);
    dictionary_free(&pending->column_names);
}
