/* The few runs whose trees are indexed. A thread takes one, uses it alone, and gives it back:
 *
 *     run = take_run(&open_runs, number, work);
 *     run_index_icicle(run->index, ...);
 *     give_back_run(&open_runs, run);
 *
 * The run that was used longest ago is closed to make room for another. */
#ifndef EXPLORE_OPEN_RUN_H
#define EXPLORE_OPEN_RUN_H

#include "explore/catalogue.h"
#include "explore/question.h"
#include "explore/run_states.h"
#include "figure/run_index.h"

struct open_run {
    struct run_cursor *cursor; /* on the RUN item; seek in it, but do not read on */
    struct run_index *index;
    struct run_states states;
    tsb_solution solution; /* the answer, with its visit if that can be known, and no path */

    /* Under the lock. */
    size_t number;
    uint64_t last_use; /* 0 if this holds no run */
    struct work *work; /* that has taken it, or NULL */
};

enum { MOST_OPEN_RUNS = 2 };

struct open_runs {
    struct catalogue *catalogue;
    pthread_mutex_t lock;
    pthread_cond_t given_back;
    uint64_t uses;
    struct open_run runs[MOST_OPEN_RUNS];
};

#define OPEN_RUNS_OF(catalogue) \
    ((struct open_runs){catalogue, PTHREAD_MUTEX_INITIALIZER, PTHREAD_COND_INITIALIZER, .uses = 0})

/* Waits until the run is free, and reads it if it is not open. NULL on failure. */
MUST_CHECK struct open_run *take_run(struct open_runs *runs, size_t number, struct work *work);

/* Accepts NULL. */
void give_back_run(struct open_runs *runs, struct open_run *run);

/* None may still be taken. */
void open_runs_free(struct open_runs *runs);

#endif
