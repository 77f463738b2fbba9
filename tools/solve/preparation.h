/* What must be made before a problem can be searched: its domain, its heuristic, and costly data
 * such as a map's move masks or a pattern database. Consecutive problems share one where they can,
 * and it is freed with its last holder. */
#ifndef SOLVE_PREPARATION_H
#define SOLVE_PREPARATION_H

#include "search/domain.h"
#include "search/search_settings.h"

#include <stdatomic.h>

/* Read-only once made, so any number of threads may solve with it. */
struct preparation {
    const struct domain *domain;
    struct request request; /* for a copy of the problem that it was made for */
    void *shared;
    atomic_size_t other_holders;
};

/* Refuses a problem that the settings make no sense for. NULL on failure. */
MUST_CHECK struct preparation *prepare_for(const tsb_problem *problem,
                                           const struct search_settings *settings);

/* Whether it can serve this problem too. Accepts NULL. */
bool preparation_serves(const struct preparation *preparation, const tsb_problem *problem,
                        const struct search_settings *settings);

/* Returns it, for one more holder to free. */
struct preparation *preparation_share(struct preparation *preparation);

/* Accepts NULL. */
void preparation_free(struct preparation *preparation);

/* A copy in one allocation, to release with free. Its asset's bytes are copied only
 * `with_asset`, and are otherwise the original's. NULL on failure. */
MUST_CHECK tsb_problem *copy_problem(const tsb_problem *problem, bool with_asset);

#endif
