#include "search/run.h"

#include "base/interrupt.h"
#include "base/memory.h"
#include "cli/progress.h"
#include "search/successors.h"

#include <inttypes.h>
#include <stdlib.h>
#include <time.h>

/* Visits between checkpoints where states are as large, and so as slow, as the problem. */
enum { SHORT_BATCH = 16 };
enum { FLOOD_AFTER_VISITS = 1000000, FLOOD_VISITS_PER_STATE = 4 };
/* Of such states. A longer path would dwarf its search, so it names only its ends. */
enum { MOST_PATH_BYTES = 4 << 20 };

static double clock_seconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

/* The writer keeps the cause, for whoever owns it to report. */
static bool written(struct run *run, tsb_status status)
{
    run->failed |= status != TSB_OK;
    return !run->failed;
}

bool run_begin(struct run *run, const tsb_run *header)
{
    const struct search_settings *settings = run->settings;
    run->depth_limit =
        settings->max_depth < TSB_MAX_DEPTH ? (uint32_t)settings->max_depth : TSB_MAX_DEPTH;
    run->detailed = !settings->record_none && (settings->record_states || settings->record_time);
    run->events->count = run->events->room = run->events->texts.size = 0;
    run->flood_at =
        run->rules->numbered && !is_bounded(settings)
            ? FLOOD_AFTER_VISITS + FLOOD_VISITS_PER_STATE * (uint64_t)run->space->state_count
            : NO_LIMIT;
    run->began = clock_seconds();
    run->iteration.threshold = NAN;
    workspace_begin_run(run->workspace, settings->memory_budget);
    return written(run, tsb_begin_run(run->writer, header));
}

bool run_stop(struct run *run, tsb_ending ending, const char *reason)
{
    run->result.ending = ending;
    run->result.reason = reason;
    return false;
}

bool run_exceed_memory(struct run *run)
{
    run->out_of_memory = true;
    return run_stop(run, TSB_LIMIT, "max-memory");
}

bool run_cut_by_depth(struct run *run)
{
    run->cut_by_depth = true;
    return run->settings->max_depth <= TSB_MAX_DEPTH ||
           run_stop(run, TSB_LIMIT, "the greatest depth that a trace can hold");
}

/* The time left is the iteration's, at the speed of the run so far. */
static void show_progress(const struct run *run)
{
    uint64_t visits = run->result.visits, made = visits - run->iteration.first_visit;
    double total = growth_estimate(&run->growth, made).total;
    if (!isfinite(run->iteration.threshold)) {
        progress("%s: %" PRIu64 " visits", run->label, visits);
    } else if (!isfinite(total)) {
        progress("threshold %g; %" PRIu64 " visits of %s", run->iteration.threshold, visits,
                 run->label);
    } else {
        double seconds = (total - (double)made) * (clock_seconds() - run->began) / (double)visits;
        double unit = seconds < 120 ? 1 : seconds < 7200 ? 60 : 3600;
        progress("threshold %g, %.0f%% done, %.0f %s left; %" PRIu64 " visits of %s",
                 run->iteration.threshold, floor(100 * (double)made / total), ceil(seconds / unit),
                 unit == 1    ? "s"
                 : unit == 60 ? "min"
                              : "h",
                 visits, run->label);
    }
}

bool run_may_continue(struct run *run)
{
    double max_time = run->settings->max_time;
    if (run->workspace->job && (has_failed() || job_is_cancelled(run->workspace->job)))
        return written(run, TSB_ERR_ABORTED);
    if (interrupted())
        return run_stop(run, TSB_INTERRUPTED, "signal");
    if (isfinite(max_time) && clock_seconds() - run->began >= max_time)
        return run_stop(run, TSB_LIMIT, "max-time");
    if (progress_is_due())
        show_progress(run);
    return true;
}

void run_add_details(struct run *run, const void *state)
{
    struct event_batch *events = run->events;
    if (run->settings->record_time)
        events->time[events->count] = clock_seconds() - run->began;
    if (run->settings->record_states) {
        events->state_at[events->count] = events->texts.size;
        run->rules->describe(run->space, state, &events->texts);
        buffer_append_char(&events->texts, '\0');
    }
}

static void count_pending(struct run *run)
{
    const struct event_batch *events = run->events;
    uint32_t expanded = 0, deepest = run->result.max_depth;
    for (size_t i = 0; i < events->count; i++) {
        uint32_t depth = tsb_is_visit(events->outcome[i]) ? events->depth[i] : 0;
        expanded += events->outcome[i] == TSB_EXPANDED;
        deepest = depth > deepest ? depth : deepest;
    }
    run->result.expanded += expanded;
    run->result.max_depth = deepest;
}

static bool write_pending(struct run *run)
{
    struct event_batch *events = run->events;
    if (events->texts.failed)
        return written(run, TSB_ERR_MEMORY);
    for (size_t i = 0; run->settings->record_states && i < events->count; i++)
        events->state[i] = events->texts.bytes + events->state_at[i];
    tsb_batch batch = {.count = events->count,
                       .depth = events->depth,
                       .outcome = events->outcome,
                       .parent = events->parent,
                       .g = events->g,
                       .h = events->h,
                       .action = events->action,
                       .state = events->state,
                       .time = events->time};
    return written(run, tsb_write_batch(run->writer, &batch));
}

bool run_flush(struct run *run)
{
    struct event_batch *events = run->events;
    if (run->settings->record_none)
        count_pending(run);
    else if (events->count > 0 && !write_pending(run))
        return false;
    events->count = events->room = events->texts.size = 0;
    return true;
}

/* Floods a space of numbered states from the start. It takes time and memory for all of them. */
static bool find_any_goal(const struct rules *rules, const struct space *space, bool *found)
{
    bool *seen = allocate(space->state_count, sizeof *seen);
    uint32_t *stack = seen ? allocate(space->state_count, sizeof *stack) : NULL;
    if (!stack) {
        free(seen);
        return false;
    }
    stack[0] = *(const uint32_t *)space->start;
    seen[stack[0]] = true;
    *found = false;
    for (size_t count = 1; count > 0 && !*found;) {
        uint32_t state = stack[--count], move, child;
        *found = rules->is_goal(space, &state, rules->estimate(space, &state));
        uint64_t cursor = rules->moves(space, &state, NO_MOVE);
        while (rules->next_move(space, &state, &cursor, &move)) {
            rules->apply(space, &state, move, &child);
            if (!seen[child])
                stack[count++] = child;
            seen[child] = true;
        }
    }
    free(stack);
    free(seen);
    return true;
}

/* Without a closed set, proving that no goal can be reached takes every path, and so for ever. */
static bool confirm_goal(struct run *run)
{
    bool found = run->solved;
    run->flood_at = NO_LIMIT;
    run->failed |= !found && !find_any_goal(run->rules, run->space, &found);
    return !run->failed && (found || run_stop(run, TSB_UNSOLVABLE, "no goal can be reached"));
}

bool run_checkpoint(struct run *run)
{
    if (!run_flush(run) || !run_may_continue(run))
        return false;
    if (run->result.visits >= run->settings->max_nodes)
        return run_stop(run, TSB_LIMIT, "max-nodes");
    if (run->result.visits >= run->flood_at && !confirm_goal(run))
        return false;
    uint64_t pause =
        run->flood_at < run->settings->max_nodes ? run->flood_at : run->settings->max_nodes;
    uint64_t allowed = pause - run->result.visits;
    size_t room = run->rules->state_size ? RUN_BATCH : SHORT_BATCH;
    run->events->room = allowed < room ? allowed : room;
    return true;
}

bool run_note(struct run *run, struct node_event node, tsb_outcome outcome)
{
    if (run->events->count == RUN_BATCH && !run_flush(run))
        return false;
    run_add_event(run, node, outcome);
    return true;
}

bool run_begin_iteration(struct run *run, double threshold)
{
    uint64_t made = run->result.visits - run->iteration.first_visit;
    if (made > 0 && threshold > run->iteration.threshold)
        growth_add(&run->growth, (double)made);
    run->iteration = (tsb_iteration){.threshold = threshold, .first_visit = run->result.visits};
    return run_checkpoint(run) && written(run, tsb_begin_iteration(run->writer, &run->iteration));
}

bool run_add_block(struct run *run, const tsb_block *block)
{
    return written(run, tsb_write_block(run->writer, block));
}

bool run_improves(const struct run *run, double cost)
{
    return !run->solved || cost < run->best_cost * (1 - run_noise(run));
}

/* Makes the moves again, so that no search has to keep more of a path than its moves. */
static bool replay(struct run *run, char *states, tsb_waypoint *path, size_t length,
                   struct buffer *texts)
{
    const struct rules *rules = run->rules;
    const uint32_t *moves = (const uint32_t *)run->workspace->regions[REGION_PATH].bytes;
    char *state = states, *child = states + run->state_size;
    bool names_all = rules->state_size || length * run->state_size <= MOST_PATH_BYTES;
    path[0] = (tsb_waypoint){.h = rules->estimate(run->space, state), .action = TSB_NO_ACTION};
    for (size_t i = 0;; i++) {
        if (names_all || i == 0 || i == length)
            rules->describe(run->space, state, texts);
        buffer_append_char(texts, '\0');
        if (i == length)
            break;
        path[i + 1].action = action_of(rules, run->space, state, moves[i]);
        path[i + 1].g = path[i].g + rules->apply(run->space, state, moves[i], child);
        path[i + 1].h = estimate_child(rules, run->space, state, path[i].h, moves[i], child);
        memcpy(state, child, run->state_size);
    }
    const char *text = texts->bytes;
    for (size_t i = 0; !texts->failed && i <= length; i++) {
        path[i].state = text;
        text += strlen(text) + 1;
    }
    return !texts->failed;
}

bool run_report(struct run *run, const void *start, size_t length)
{
    struct buffer texts = {0};
    tsb_waypoint *path = allocate(length + 1, sizeof *path);
    char *states = allocate(2, run->state_size);
    if (path && states &&
        replay(run, memcpy(states, start, run->state_size), path, length, &texts)) {
        run->solved = true;
        run->best_cost = run->space->optimising ? path[length].h : path[length].g;
        tsb_solution solution = {run->best_cost, run->result.visits - 1, path, length + 1};
        if (run_flush(run))
            written(run, tsb_write_solution(run->writer, &solution));
    } else {
        run->failed = true;
    }
    buffer_free(&texts);
    free(states);
    free(path);
    return !run->failed;
}

bool run_end(struct run *run, bool finished)
{
    if (run->failed || !run_flush(run))
        return false;
    if (finished && run->solved)
        run_stop(run, TSB_SOLVED, NULL);
    else if (finished && run->cut_by_depth)
        run_stop(run, TSB_LIMIT, "max-depth");
    else if (finished)
        run_stop(run, TSB_EXHAUSTED, NULL);
    run->result.has_generated = true;
    run->result.has_seconds = run->settings->record_time;
    run->result.seconds = run->settings->record_time ? clock_seconds() - run->began : NAN;
    return written(run, tsb_end_run(run->writer, &run->result));
}
