/* Picks the events of a batch that meet the criteria. */
#ifndef FILTER_SIEVE_H
#define FILTER_SIEVE_H

#include "filter/criteria.h"

#include <stddef.h>

/* Rising visit numbers. */
struct visit_list {
    const uint64_t *visits;
    size_t count;
};

struct sieve;

MUST_CHECK struct sieve *sieve_new(const struct criteria *criteria);

/* `path` is what --solution-path keeps, and must last as long as the run. */
MUST_CHECK bool sieve_begin_run(struct sieve *sieve, const tsb_run *run, struct visit_list path);

/* The events to keep, which last until the next call; NULL on failure. It must see every batch
 * of the run, even those whose iteration is not wanted, to follow subtrees. */
MUST_CHECK const tsb_batch *sieve_batch(struct sieve *sieve, const tsb_batch *batch);

void sieve_free(struct sieve *sieve);

#endif
