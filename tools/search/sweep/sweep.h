/* A sweep: one pass of depth-first search over a puzzle, made fast by expanding thousands of nodes
 * of one depth at a time, on several threads. It gives exactly the visits that depth_first_pass
 * would, and the same bytes with any number of threads.
 *
 *     sweep.c          cuts the pass into tasks, and adds their results to the run in order
 *     sweeper.h        does one task, on one thread
 *     generations.h    holds the nodes of that task, and reads them out in depth-first order
 *     expansion.h      the inner loop, which makes the children of a batch of nodes
 */
#ifndef SEARCH_SWEEP_H
#define SEARCH_SWEEP_H

#include "search/engines/depth_first.h"

/* Whether the pass can be swept, and is likely to be large enough to gain by it. */
bool is_worth_sweeping(const struct run *run, const struct pass *pass);

/* Takes the place of depth_first_pass, and returns as that does. */
MUST_CHECK bool sweep_pass(struct run *run, struct pass *pass);

/* Frees the memory that sweeps keep from one run to the next. Accepts NULL. */
void sweep_free(struct sweep *sweep);

#endif
