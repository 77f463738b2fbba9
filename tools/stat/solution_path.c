#include "stat/solution_path.h"

#include "base/memory.h"
#include "scan/history.h"

#include <stdlib.h>
#include <string.h>

/* Adds the waypoints that lie in the batch, and returns how many there are then. */
static size_t add_waypoints(struct path_finder *finder, const tsb_batch *batch, size_t count)
{
    for (size_t i = 0; i < batch->count && count < finder->path.count; i++) {
        if (batch->visit[i] != finder->path.visits[count])
            continue;
        finder->waypoints[count++] =
            (tsb_waypoint){batch->g ? batch->g[i] : NAN, batch->h ? batch->h[i] : NAN,
                           .action = batch->action ? batch->action[i] : TSB_NO_ACTION};
        const char *state = batch->state ? batch->state[i] : "";
        buffer_append(&finder->states, state, strlen(state) + 1);
    }
    return count;
}

static bool read_waypoints(struct path_finder *finder)
{
    const struct visit_path *path = &finder->path;
    tsb_reader *reader = input_reader(finder->input);
    if (!RESERVE(finder->waypoints, finder->waypoint_capacity, path->count))
        return false;
    finder->states.size = 0;
    tsb_reader_select(reader, TSB_G | TSB_H | TSB_ACTION | TSB_STATE);
    for (size_t count = 0, before; (before = count) < path->count;) {
        const tsb_batch *batch;
        tsb_seek(reader, path->visits[count]);
        if (!input_check(finder->input, tsb_read_events(reader, &batch, NULL)))
            return false;
        if (!batch || (count = add_waypoints(finder, batch, count)) == before)
            return fail("%s: corrupt: a run's visits are out of order", input_name(finder->input));
    }
    const char *state = finder->states.bytes;
    for (size_t i = 0; i < path->count && !finder->states.failed; i++, state += strlen(state) + 1)
        finder->waypoints[i].state = state;
    finder->found.path = finder->waypoints;
    return !finder->states.failed;
}

static bool search_run(struct path_finder *finder, const tsb_item *item)
{
    const tsb_run *run = item->run;
    tsb_solution *found = &finder->found;
    *found = NO_SOLUTION;
    finder->path.count = 0;
    finder->path.reaches_root = false;
    bool has_tree = !run->totals_only && run_has_depths(run);
    bool is_own = is_own_search(item->commands);
    if (!finder->finds_all && (!has_tree || is_own))
        return true;
    const tsb_outline *outline = input_outline(finder->input);
    if (!outline)
        return false;
    finder->cost = outline->result->cost;
    bool is_stored = outline->result->has_length;
    if (!has_tree || (is_stored ? !finder->finds_all : is_own))
        return true;
    if (outline->solution)
        *found = (tsb_solution){.cost = outline->solution->cost, .visit = outline->solution->visit};
    tsb_reader *reader = input_reader(finder->input);
    if (!input_check(finder->input, find_solution(reader, run, found)) ||
        !input_check(finder->input, find_path(reader, run, found->visit, &finder->path)))
        return false;
    if (is_stored)
        *found = NO_SOLUTION;
    if (found->visit != TSB_NO_VISIT)
        finder->cost = found->cost;
    found->count = !is_stored && finder->path.reaches_root ? finder->path.count : 0;
    if (found->count && finder->selection & TSB_PATHS && !read_waypoints(finder))
        return false;
    input_select(finder->input, finder->selection);
    return true;
}

bool path_finder_take(struct path_finder *finder, tsb_item *item, const tsb_solution **found)
{
    *found = NULL;
    if (item->type == TSB_ITEM_RUN)
        return search_run(finder, item);
    if (item->type != TSB_ITEM_RESULT || finder->found.visit == TSB_NO_VISIT)
        return true;
    finder->result = *item->result;
    finder->result.cost = finder->found.cost;
    finder->result.has_length = finder->found.count > 0;
    finder->result.length = finder->found.count - finder->result.has_length;
    item->result = &finder->result;
    *found = finder->found.count ? &finder->found : NULL;
    return true;
}

void path_finder_free(struct path_finder *finder)
{
    free(finder->path.visits);
    free(finder->waypoints);
    buffer_free(&finder->states);
}
