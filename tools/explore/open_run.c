#include "explore/open_run.h"

#include "scan/history.h"
#include "tree/solution.h"

enum { WAIT_MILLISECONDS = 100 };

static void close_run(struct open_run *run)
{
    run_states_free(&run->states);
    run_index_free(run->index);
    cursor_close(run->cursor);
    run->index = NULL;
    run->cursor = NULL;
}

static bool reading_goes_on(void *run, uint64_t done, uint64_t total)
{
    return work_goes_on(((struct open_run *)run)->work, "Reading the run", done, total);
}

static void report_damage(void *run, const char *cause)
{
    cursor_blame_trace(((struct open_run *)run)->cursor, cause);
}

/* Our own searches report every solution, so they are spared a reading for their goals. */
static bool find_answer(struct run_cursor *cursor, tsb_solution *solution)
{
    const tsb_solution *reported = cursor->outline->solution;
    *solution = reported ? *reported : NO_SOLUTION;
    return (!reported && is_own_search(cursor->item.commands)) ||
           cursor_check(cursor, find_solution(cursor->reader, &cursor->run, solution));
}

static bool open_run(struct catalogue *catalogue, struct open_run *run)
{
    struct run_cursor *cursor = run->cursor = cursor_open(catalogue, run->number);
    if (!cursor)
        return false;
    const struct run_access access = {
        cursor->reader,  &cursor->run, cursor->name, usable_cores(SYSTEM_ROOT),
        reading_goes_on, run,          report_damage};
    return (run->index = run_index_new(&access)) && run_states_begin(&run->states, cursor) &&
           find_answer(cursor, &run->solution);
}

/* The place of that run, or else the free place that was used longest ago, or NULL. */
static struct open_run *place_for(struct open_runs *runs, size_t number)
{
    struct open_run *oldest = NULL;
    for (struct open_run *run = runs->runs; run < runs->runs + MOST_OPEN_RUNS; run++) {
        if (run->last_use && run->number == number)
            return run;
        if (!run->work && (!oldest || run->last_use < oldest->last_use))
            oldest = run;
    }
    return oldest;
}

/* Meanwhile the progress shown is that of the work which is waited for. */
static struct open_run *await_place(struct open_runs *runs, size_t number, struct work *work)
{
    for (;;) {
        struct open_run *run = place_for(runs, number);
        if (run && !run->work)
            return run;
        const struct work *ahead = run ? run->work : runs->runs[0].work;
        if (!work_goes_on(work, ahead->doing, ahead->done, ahead->total))
            return NULL;
        const struct timespec deadline = time_after(WAIT_MILLISECONDS);
        pthread_cond_timedwait(&runs->given_back, &runs->lock, &deadline);
    }
}

struct open_run *take_run(struct open_runs *runs, size_t number, struct work *work)
{
    pthread_mutex_lock(&runs->lock);
    struct open_run *run = await_place(runs, number, work);
    bool is_open = run && run->last_use && run->number == number;
    if (run) {
        run->number = number;
        run->last_use = ++runs->uses;
        run->work = work;
    }
    pthread_mutex_unlock(&runs->lock);
    if (!run || is_open)
        return run;

    close_run(run);
    if (open_run(runs->catalogue, run))
        return run;
    if (run->cursor)
        cursor_report_damage(run->cursor);
    close_run(run);
    give_back_run(runs, run);
    return NULL;
}

void give_back_run(struct open_runs *runs, struct open_run *run)
{
    if (!run)
        return;
    if (run->cursor)
        cursor_report_damage(run->cursor);
    pthread_mutex_lock(&runs->lock);
    run->work = NULL;
    run->last_use = run->cursor ? run->last_use : 0;
    pthread_cond_broadcast(&runs->given_back);
    pthread_mutex_unlock(&runs->lock);
}

void open_runs_free(struct open_runs *runs)
{
    for (size_t i = 0; i < MOST_OPEN_RUNS; i++)
        close_run(&runs->runs[i]);
}
