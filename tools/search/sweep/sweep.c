#include "search/sweep/sweep.h"

#include "base/memory.h"
#include "search/algorithms.h"
#include "search/sweep/sweeper.h"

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
    bool ready[MOST_WORKERS]; /* for the current pass */
};

void sweep_free(struct sweep *sweep)
{
    for (size_t i = 0; sweep && i < MOST_WORKERS; i++)
        sweeper_free(sweep->sweepers[i]);
    free(sweep);
}

/* Passes grow at a steady rate. A search of one pass is assumed to double with each level. */
static double likely_visits(const struct run *run, const struct pass *pass)
{
    double last = (double)pass->earlier_visits[0], before = (double)pass->earlier_visits[1];
    if (run->settings->algorithm == &dfs_algorithm)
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
    double highest =
        fmin(pass->bound / pass->weight, first_h + (double)GREATEST_H_CHANGE * (deepest - 1));
    return deepest <= (double)GREATEST_SMALL &&
           fmax(highest + (double)GREATEST_H_CHANGE, first_h) <= (double)GREATEST_SMALL;
}

bool is_worth_sweeping(const struct run *run, const struct pass *pass)
{
    const struct search_settings *settings = run->settings;
    return run->rules->place && !pass->duplicates && !settings->exhaust &&
           settings->algorithm != &dfbnb_algorithm &&
           (settings->record_none || !(settings->record_states || settings->record_time)) &&
           likely_visits(run, pass) >= (double)SMALLEST_SWEEP && fits_in_bytes(run, pass) &&
           !run->rules->is_goal(run->space, run->space->start, start_h(run));
}

/* The worker's sweeper, set up for the current pass. NULL on failure. */
static struct sweeper *ready_sweeper(struct sweep *sweep, unsigned worker)
{
    struct sweeper **sweeper = &sweep->sweepers[worker];
    if (!*sweeper)
        *sweeper = sweeper_new(&sweep->plan);
    if (!sweep->ready[worker])
        sweep->ready[worker] = *sweeper && sweeper_begin_pass(*sweeper);
    return sweep->ready[worker] ? *sweeper : NULL;
}

/* A failure shows as a task that has no last part. */
static void do_task(const struct job *job, void *sweep)
{
    struct sweeper *sweeper = ready_sweeper(sweep, job->worker);
    if (!sweeper)
        return;
    sweeper_begin_task(sweeper, job->number);
    for (bool ended = false; !ended;) {
        struct sweep_part *part = sweeper_next(sweeper, NO_LIMIT);
        ended = !part || part->ends_task;
        if (!part || !job_pass(job, &part->result))
            return;
    }
}

/* Takes the parts in order, from the workers or else from its own sweeper. */
struct collector {
    struct run *run;
    struct pass *pass;
    struct ordered_jobs *jobs;
    struct sweeper *sweeper;
    size_t task, parts; /* taken from that task */
};

static bool fail_run(struct run *run)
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
    run_visit(run, (struct node_event){.g = depth, .h = h, .depth = depth, .action = action},
              outcome);
    return run_flush(run);
}

static bool reach_goal(struct run *run, const struct sweep_part *part)
{
    uint32_t depth = part->goal_depth, *path = run_path(run, depth);
    for (uint32_t level = 0; path && level < depth; level++)
        path[level] = part->goal_moves[level];
    return path && visit_alone(run, depth, 0, path[depth - 1], TSB_GOAL) &&
           run_report(run, run->space->start, depth) && run_stop(run, TSB_SOLVED, NULL);
}

static bool add_part(struct collector *collector, const struct sweep_part *part)
{
    struct run *run = collector->run;
    tsb_result *result = &run->result;
    result->visits += part->visits;
    result->generated += part->visits;
    result->expanded += part->expanded;
    result->max_depth = part->max_depth > result->max_depth ? part->max_depth : result->max_depth;
    collector->pass->least_cut = fmin(collector->pass->least_cut, part->least_cut);
    collector->pass->met_depth_limit |= part->met_depth_limit;
    if (part->block && !run_add_block(run, part->block))
        return false;
    return part->meets_goal ? reach_goal(run, part) : run_may_continue(run);
}

static void stop_workers(struct collector *collector)
{
    jobs_stop(collector->jobs);
    collector->jobs = NULL;
}

/* Workers cannot know where the limit on visits falls, so that part is made again, and cut. */
static bool end_at_limit(struct collector *collector, uint64_t allowed)
{
    stop_workers(collector);
    (*collector->run->sweep)->ready[0] = false;
    struct sweeper *sweeper = ready_sweeper(*collector->run->sweep, 0);
    if (!sweeper)
        return fail_run(collector->run);
    sweeper_begin_task(sweeper, collector->task);
    for (size_t made = 0; allowed > 0 && made <= collector->parts; made++) {
        bool last = made == collector->parts;
        struct sweep_part *part = sweeper_next(sweeper, last ? allowed : NO_LIMIT);
        if (!part)
            return fail_run(collector->run);
        bool going = !last || add_part(collector, part);
        part_free(&part->result);
        if (!going)
            return false;
    }
    return run_stop(collector->run, TSB_LIMIT, "max-nodes");
}

static bool collect_task(struct collector *collector)
{
    struct run *run = collector->run;
    if (!collector->jobs)
        sweeper_begin_task(collector->sweeper, collector->task);
    collector->parts = 0;
    for (bool ended = false; !ended; collector->parts++) {
        struct sweep_part *part = collector->jobs ? (struct sweep_part *)jobs_take(collector->jobs)
                                                  : sweeper_next(collector->sweeper, NO_LIMIT);
        if (!part)
            return fail_run(run);
        uint64_t allowed = run->settings->max_nodes - run->result.visits;
        bool going =
            part->visits <= allowed ? add_part(collector, part) : end_at_limit(collector, allowed);
        ended = part->ends_task;
        part_free(&part->result);
        if (!going)
            return false;
    }
    return !collector->jobs || !jobs_take(collector->jobs);
}

static bool plan_pass(struct run *run, struct pass *pass)
{
    if (!*run->sweep && !(*run->sweep = allocate(1, sizeof **run->sweep)))
        return false;
    struct sweep_plan *plan = &(*run->sweep)->plan;
    memset((*run->sweep)->ready, 0, sizeof(*run->sweep)->ready);
    plan->space = run->space;
    plan->records = !run->settings->record_none;
    plan->weight = pass->weight;
    plan->bound = pass->bound;
    plan->depth_limit = pass->depth_limit;
    plan->task_count = (size_t)fmin(1 + likely_visits(run, pass) / (double)TASK_VISITS, MOST_TASKS);
    return pass->swept || (pass->swept = tabulate_modes(plan, run->settings->allow_undo));
}

bool sweep_pass(struct run *run, struct pass *pass)
{
    if (!plan_pass(run, pass))
        return fail_run(run);
    if (!visit_alone(run, 0, start_h(run), TSB_NO_ACTION, TSB_EXPANDED))
        return false;
    size_t tasks = (*run->sweep)->plan.task_count;
    /* Of several runs at once, only the one that holds up the rest takes more threads. */
    const struct job *job = run->workspace->job;
    uint64_t workers = job && !job_is_oldest(job) ? 1 : run->settings->threads;
    workers = workers < tasks ? workers : tasks;
    struct collector collector = {.run = run, .pass = pass};
    if (workers > 1)
        collector.jobs = jobs_start(workers < MOST_WORKERS ? (unsigned)workers : MOST_WORKERS,
                                    do_task, *run->sweep);
    if (collector.jobs)
        jobs_add(collector.jobs, tasks);
    else if (!(collector.sweeper = ready_sweeper(*run->sweep, 0)))
        return fail_run(run);
    while (collector.task < tasks && collect_task(&collector))
        collector.task++;
    stop_workers(&collector);
    return collector.task == tasks;
}
