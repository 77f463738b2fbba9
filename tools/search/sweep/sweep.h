/* A depth-first pass made by expanding nodes in batches, on several threads. It gives exactly
 * the visits that depth_first_pass would, and the same bytes with any number of threads. */
#ifndef SEARCH_SWEEP_H
#define SEARCH_SWEEP_H

#include "search/engines/depth_first.h"

/* Whether the pass can be swept, and is likely to be large enough to gain by it. */
bool is_worth_sweeping(const struct run *run, const struct pass *pass);

MUST_CHECK bool sweep_pass(struct run *run, struct pass *pass);

/* Accepts NULL. */
void sweep_free(struct sweep *sweep);

#endif
