#include "import/pending_events.h"

#include "base/memory.h"
#include "cli/output.h"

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

static bool declare_run(struct pending_events *pending, bool more_to_come, unsigned to_come)
{
    tsb_run run = pending->run;
    run.columns |= TSB_DEPTH | TSB_OUTCOME | to_come;
    run.extras_change = to_come & TSB_EXTRAS;
    pending->declared = run.columns;
    pending->writer = output_writer(pending->tool);
    return pending->writer &&
           output_check(pending->tool,
                        own_begin_run(&pending->own, pending->writer, run, more_to_come));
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
        path[node->length - 1] = (tsb_waypoint){
            event->g, event->h, event->action,
            pending->declared & TSB_STATE ? pending_state(&pending->path_states, event) : ""};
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

static bool write_batch(struct pending_events *pending, size_t first, size_t count)
{
    uint32_t depth[BATCH_EVENTS], action[BATCH_EVENTS];
    uint8_t outcome[BATCH_EVENTS];
    uint64_t visit[BATCH_EVENTS], parent[BATCH_EVENTS];
    double g[BATCH_EVENTS], h[BATCH_EVENTS];
    const char *state[BATCH_EVENTS];
    const struct pending_event *events = pending->events + first;
    const uint32_t root_depth = pending->root_depth;
    for (size_t i = 0; i < count; i++) {
        depth[i] = events[i].depth - root_depth;
        outcome[i] = events[i].outcome;
        visit[i] = events[i].visit;
        parent[i] = events[i].parent;
        g[i] = events[i].g;
        h[i] = events[i].h;
        action[i] = events[i].action;
    }
    for (size_t i = 0; pending->declared & TSB_STATE && i < count; i++)
        state[i] = events[i].state ? pending_state(&pending->states, &events[i]) : NULL;
    tsb_batch batch = {count, depth, outcome, visit, parent, g, h, action, .state = state};
    return own_fill_batch(&pending->own, first, &batch) &&
           output_check(pending->tool, tsb_write_batch(pending->writer, &batch));
}

static bool write_events(struct pending_events *pending, size_t start, size_t end)
{
    pending->events_written += end - start;
    for (; start < end; start += BATCH_EVENTS)
        if (!write_batch(pending, start, end - start < BATCH_EVENTS ? end - start : BATCH_EVENTS))
            return false;
    return true;
}

static bool write_actions(struct pending_events *pending)
{
    tsb_status status = TSB_OK;
    while (status == TSB_OK && pending->actions_written < pending->actions.count)
        status = tsb_name_action(pending->writer,
                                 dictionary_text(&pending->actions, pending->actions_written++));
    return output_check(pending->tool, status);
}

bool pending_write(struct pending_events *pending, bool more_to_come, unsigned to_come)
{
    bool ok = (pending->writer || declare_run(pending, more_to_come, to_come)) &&
              output_check(pending->tool, own_update_run(&pending->own, pending->writer)) &&
              write_actions(pending);
    size_t written = 0, solutions_end = pending->marker_count;
    while (solutions_end && !pending->markers[solutions_end - 1].is_solution)
        solutions_end--;
    for (size_t i = 0; ok && i < pending->marker_count; i++) {
        const struct pending_marker *marker = &pending->markers[i];
        ok = write_events(pending, written, marker->position) &&
             (marker->is_solution
                  ? write_solution(pending, marker, i + 1 == solutions_end)
                  : output_check(pending->tool,
                                 tsb_begin_iteration(pending->writer, &marker->iteration)));
        written = marker->position;
    }
    ok = ok && write_events(pending, written, pending->count);

    pending->count = pending->marker_count = pending->states.size = 0;
    own_clear(&pending->own);
    return ok;
}

void pending_free(struct pending_events *pending)
{
    own_free(&pending->own);
    free(pending->events);
    free(pending->markers);
    free(pending->path_nodes);
    buffer_free(&pending->states);
    buffer_free(&pending->path_states);
    dictionary_free(&pending->actions);
}
