/* Picks the events of a batch that meet the criteria. */
#ifndef FILTER_SIEVE_H
#define FILTER_SIEVE_H

#include "filter/ancestry.h"
#include "filter/criteria.h"

/* From the root down. */
struct path {
    const struct link *links;
    size_t count;
};

struct sieve;

MUST_CHECK struct sieve *sieve_new(const struct criteria *criteria);

/* `path` is what --solution-path keeps, and must last as long as the run. */
MUST_CHECK bool sieve_begin_run(struct sieve *sieve, const tsb_run *run, struct path path);

/* What must be decoded of the next block, which belongs to an iteration that is wanted or not. */
enum need {
    NEED_NOTHING,
    NEED_LINEAGE, /* none of its events, but it may hold the parents of later ones */
    NEED_EVENTS,
    NEED_EVENTS_BUT_PARENTS
};
enum need sieve_need(const struct sieve *sieve, const tsb_stored_block *block, bool wanted);

/* The events to keep, which last until the next call; NULL on failure. */
MUST_CHECK const tsb_batch *sieve_batch(struct sieve *sieve, const tsb_batch *batch);

void sieve_free(struct sieve *sieve);

#endif
