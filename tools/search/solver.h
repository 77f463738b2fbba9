/* Solves problems one after another, reusing its memory. Each thread needs its own. */
#ifndef SEARCH_SOLVER_H
#define SEARCH_SOLVER_H

#include "search/preparation.h"

struct solver;

/* The settings must outlive it. NULL on failure. */
MUST_CHECK struct solver *solver_new(const struct search_settings *settings);

/* Writes one whole run. If the writer fails, the cause is left with it and not recorded. */
MUST_CHECK bool solver_solve(struct solver *solver, const struct preparation *preparation,
                             const tsb_problem *problem, tsb_writer *writer);

/* Whether a signal cut its latest run short. */
bool solver_was_interrupted(const struct solver *solver);

/* Accepts NULL. */
void solver_free(struct solver *solver);

#endif
