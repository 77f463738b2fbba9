/* Sums of runs, kept apart by method. The driver fills them from traces, and ts-merge from tables:
 *
 *     pool = pool_for(&pools, method);      then give it an analysis, if it has none yet
 *     pool_admit(pool, slice, commands);    then add to its analysis, status and visits
 *     pools_report(&pools);
 */
#ifndef ANALYSIS_POOL_H
#define ANALYSIS_POOL_H

#include "analysis/analysis.h"
#include "analysis/coverage.h"

enum { MAX_POOLS = 1000 };

struct pool {
    struct analysis *analysis; /* the pools free it */
    struct report report;
};

/* Set `model`, and leave the rest zero. */
struct pools {
    struct report model; /* each pool's report starts as a copy of this */
    struct coverage coverage;
    struct dictionary methods;
    struct pool *items; /* in the order in which their methods first came */
    size_t count, capacity;
};

/* Lasts until the next call. NULL on failure, as past MAX_POOLS methods. */
MUST_CHECK struct pool *pool_for(struct pools *pools, const char *method);

/* Notes the origin of runs that are about to be added. Fails if they were filtered and the pool's
 * earlier runs were not, or the reverse, or were cut to other depths. */
MUST_CHECK bool pool_admit(struct pool *pool, struct slice slice, const char *commands);

/* Writes one pool's table, under the label that its report holds, and empties the pool. */
MUST_CHECK bool pool_report(struct pools *pools, struct pool *pool, const char *method);

/* Writes them all: one alone is named "all", and several "all/METHOD". */
MUST_CHECK bool pools_report(struct pools *pools);

/* Leaves only the model. */
void pools_free(struct pools *pools);

#endif
