/* The .map and .scen files of the Moving AI benchmarks. */
#ifndef DOMAINS_GRID_MOVINGAI_H
#define DOMAINS_GRID_MOVINGAI_H

#include "base/source.h"
#include "domains/grid/route.h"

/* Start from {0}, and free the plan whatever happens. */
MUST_CHECK bool read_map(struct source *source, struct floorplan *plan);

struct scenario {
    char *map_name; /* the file that it says it is for; NULL if it has no routes */
    struct route *routes;
    size_t count, capacity;
};

/* Start from {0}, and free the scenario whatever happens. Routes must lie inside the plan; those
 * with a blocked end are kept, with one notice. */
MUST_CHECK bool read_scenario(struct source *source, const struct floorplan *plan,
                              struct scenario *scenario);
void scenario_free(struct scenario *scenario);

#endif
