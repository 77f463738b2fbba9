/* Solves the problems of a stream on several threads, and writes the runs in their order. */
#ifndef SOLVE_PARALLEL_SOLVE_H
#define SOLVE_PARALLEL_SOLVE_H

#include "solve/problem_batches.h"

/* Solves `*first` and all that the reader has left. It takes that batch over, and sets *first to
 * NULL, once a thread begins on it. If no thread can start, it succeeds and leaves everything to
 * the caller. */
MUST_CHECK bool solve_in_parallel(struct tool *tool, struct batch_reader *reader,
                                  struct problem_batch **first);

#endif
