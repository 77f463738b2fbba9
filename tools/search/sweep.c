#include "search/sweep.h"

#include "base/memory.h"
#include "search/sweeper.h"

#include <stdlib.h>

enum {
    SMALLEST_SWEEP = 1000,
    TASK_VISITS = 2 << 20,
    MOST_TASKS = 8192,
    MOST_WORKERS = 64,
    GREATEST_H_CHANGE = 4,
};

struct sweep {
    struct sweep_plan plan;
    struct sweeper *sweepers[MOST_WORKERS];
};

void sweep_free(struct sweep *sweep)
{
    for (size_t i = 0; sweep && i < MOST_WORKERS; i++)
        sweeper_free(sweep->sweepers[i]);
    free(sweep);
}

/* Passes grow at a steady rate. A search of one pass is taken to double with each level. */
static double likely_visits(const struct run *run, const struct pass *pass)
{
    double last = (double)pass->earlier_visits[0], before = (double)pass->earlier_visits[1];
    if (run->settings->algorithm == ALGORITHM_DFS)
        return ldexp(1, (int)pass->depth_limit);
    return before > 0 ? last * last / before : last;
}

static double start_h(const struct run *run)
{
    return run->rules->estimate(run->space, run->space->start);
}

static bool fits_in_bytes(const struct run *run, const struct pass *pass)
{
    double first_h = start_h(run);
    double deepest = fmin(pass->bound + 1, pass->depth_limit);
    double highest = fmin(pass->bound / pass->weight, first_h + GREATEST_H_CHANGE * (deepest - 1));
    return deepest <= GREATEST_SMALL &&
           fmax(highest + GREATEST_H_CHANGE, first_h) <= GREATEST_SMALL;
}

bool is_worth_sweeping(const struct run *run, const struct pass *pass)
{
    const struct search_settings *settings = run->settings;
    return run->rules->place && !pass->duplicates && !settings->exhaust &&
           settings->algorithm != ALGORITHM_DFBNB &&
           (settings->record_none || !(settings->record_states || settings->record_time)) &&
           likely_visits(run, pass) >= SMALLEST_SWEEP && fits_in_bytes(run, pass) &&
           !run->rules->is_goal(run->space, run->space->start, start_h(run));
}

/* NULL on failure. */
static struct sweeper *ready_sweeper(struct sweep *sweep, unsigned worker)
{
    struct sweeper **sweeper = &sweep->sweepers[worker];
    if (!*sweeper)
        *sweeper = sweeper_new(&sweep->plan);
    return *sweeper && sweeper_begin_pass(*sweeper) ? *sweeper : NULL;
}

/* A failure shows as a task that has no last stretch. */
static void do_tasks(struct relay *relay, void *context, unsigned worker)
{
    struct sweep *sweep = context;
    struct sweeper *sweeper = ready_sweeper(sweep, worker);
    struct relay_job *job;
    size_t task;
    while (sweeper && (job = relay_next_job(relay, worker, &task)) &&
           task < sweep->plan.task_count) {
        sweeper_begin_task(sweeper, task);
        for (bool ended = false; !ended;) {
            struct stretch *stretch = sweeper_next(sweeper, NO_LIMIT);
            ended = !stretch || stretch->ends_task;
            if (!stretch || !relay_pass(job, &stretch->piece))
                return;
        }
    }
}

/* Takes the stretches in order, from the relay's workers or else from its own sweeper. */
struct joiner {
    struct run *run;
    struct pass *pass;
    struct relay *relay;
    struct sweeper *sweeper;
    size_t task, stretches; /* taken from that task */
};

static bool give_up(struct run *run)
{
    run->failed = true;
    return false;
}

/* The root and the goal are recorded like any other search's visits. */
static bool visit_alone(struct run *run, uint32_t depth, double h, uint32_t action,
                        tsb_outcome outcome)
{
    if (!run_may_visit(run))
        return false;
    run->result.generated += depth > 0;
    run_visit(run, (struct sighting){.g = depth, .h = h, .depth = depth, .action = action},
              outcome);
    return run_flush(run);
}

static bool reach_goal(struct run *run, const struct stretch *stretch)
{
    uint32_t depth = stretch->goal_depth, *path = run_path(run, depth);
    for (uint32_t level = 0; path && level < depth; level++)
        path[level] = stretch->goal_moves[level];
    return path && visit_alone(run, depth, 0, path[depth - 1], TSB_GOAL) &&
           run_report(run, run->space->start, depth) && run_stop(run, TSB_SOLVED, NULL);
}

static bool add_stretch(struct joiner *joiner, const struct stretch *stretch)
{
    struct run *run = joiner->run;
    tsb_result *result = &run->result;
    result->visits += stretch->visits;
    result->generated += stretch->visits;
    result->expanded += stretch->expanded;
    result->max_depth =
        stretch->max_depth > result->max_depth ? stretch->max_depth : result->max_depth;
    joiner->pass->least_cut = fmin(joiner->pass->least_cut, stretch->least_cut);
    joiner->pass->met_depth_limit |= stretch->met_depth_limit;
    if (stretch->block && !run_add_block(run, stretch->block))
        return false;
    return stretch->meets_goal ? reach_goal(run, stretch) : run_may_continue(run);
}

static void stop_workers(struct joiner *joiner)
{
    if (joiner->relay)
        relay_stop(joiner->relay);
    joiner->relay = NULL;
}

/* Workers cannot know where the limit on visits falls, so that stretch is made again, and cut. */
static bool end_at_limit(struct joiner *joiner, uint64_t allowed)
{
    stop_workers(joiner);
    struct sweeper *sweeper = ready_sweeper(*joiner->run->sweep, 0);
    if (!sweeper)
        return give_up(joiner->run);
    sweeper_begin_task(sweeper, joiner->task);
    for (size_t made = 0; allowed > 0 && made <= joiner->stretches; made++) {
        bool last = made == joiner->stretches;
        struct stretch *stretch = sweeper_next(sweeper, last ? allowed : NO_LIMIT);
        if (!stretch)
            return give_up(joiner->run);
        bool going = !last || add_stretch(joiner, stretch);
        stretch_free(&stretch->piece);
        if (!going)
            return false;
    }
    return run_stop(joiner->run, TSB_LIMIT, "max-nodes");
}

static bool join_task(struct joiner *joiner)
{
    struct run *run = joiner->run;
    if (!joiner->relay)
        sweeper_begin_task(joiner->sweeper, joiner->task);
    joiner->stretches = 0;
    for (bool ended = false; !ended; joiner->stretches++) {
        struct stretch *stretch = joiner->relay ? (struct stretch *)relay_take(joiner->relay)
                                                : sweeper_next(joiner->sweeper, NO_LIMIT);
        if (!stretch)
            return give_up(run);
        uint64_t allowed = run->settings->max_nodes - run->result.visits;
        bool going = stretch->visits <= allowed ? add_stretch(joiner, stretch)
                                                : end_at_limit(joiner, allowed);
        ended = stretch->ends_task;
        stretch_free(&stretch->piece);
        if (!going)
            return false;
    }
    return !joiner->relay || !relay_take(joiner->relay);
}

static bool plan_pass(struct run *run, struct pass *pass)
{
    if (!*run->sweep && !(*run->sweep = allocate(1, sizeof **run->sweep)))
        return false;
    struct sweep_plan *plan = &(*run->sweep)->plan;
    plan->space = run->space;
    plan->records = !run->settings->record_none;
    plan->weight = pass->weight;
    plan->bound = pass->bound;
    plan->depth_limit = pass->depth_limit;
    plan->task_count = (size_t)fmin(1 + likely_visits(run, pass) / TASK_VISITS, MOST_TASKS);
    return pass->swept || (pass->swept = tabulate_modes(plan, run->settings->allow_undo));
}

bool sweep_pass(struct run *run, struct pass *pass)
{
    if (!plan_pass(run, pass))
        return give_up(run);
    if (!visit_alone(run, 0, start_h(run), TSB_NO_ACTION, TSB_EXPANDED))
        return false;
    size_t tasks = (*run->sweep)->plan.task_count;
    /* Of several runs at once, only the one that holds up the rest takes more threads. */
    const struct relay_job *job = run->workspace->job;
    uint64_t workers = job && !relay_has_turn(job) ? 1 : run->settings->threads;
    workers = workers < tasks ? workers : tasks;
    struct joiner joiner = {.run = run, .pass = pass};
    if (workers > 1)
        joiner.relay = relay_start(workers < MOST_WORKERS ? (unsigned)workers : MOST_WORKERS,
                                   do_tasks, *run->sweep);
    if (!joiner.relay && !(joiner.sweeper = ready_sweeper(*run->sweep, 0)))
        return give_up(run);
    while (joiner.task < tasks && join_task(&joiner))
        joiner.task++;
    stop_workers(&joiner);
    return joiner.task == tasks;
}
