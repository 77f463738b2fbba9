/* Solves problems one after another, reusing its memory. Each thread needs its own. */
#ifndef SOLVE_SOLVER_H
#define SOLVE_SOLVER_H

#include "base/ordered_jobs.h"
#include "solve/problem_batches.h"

struct solver;

/* The settings must outlive it. NULL on failure. */
MUST_CHECK struct solver *solver_new(const struct search_settings *settings);

/* Writes a whole run for each problem, up to the first that a signal cuts short. `job` is NULL
 * unless other threads are solving too. If the writer fails, the cause is left with it. */
MUST_CHECK bool solver_solve(struct solver *solver, const struct problem_batch *batch,
                             tsb_writer *writer, const struct job *job);

/* The visits that its latest batch took. */
uint64_t solver_visits(const struct solver *solver);

/* Whether a signal cut its latest run short. */
bool solver_was_interrupted(const struct solver *solver);

/* Accepts NULL. */
void solver_free(struct solver *solver);

#endif
