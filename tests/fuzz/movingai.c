#include "domains/grid/movingai.h"

#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* The input is a map and, after a form feed, its scenario. */
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    const uint8_t *feed = memchr(data, '\f', size);
    size_t first = feed ? (size_t)(feed - data) : size, skipped = first + (feed != NULL);
    struct source *map = source_from_memory("map", data, first);
    struct source *routes = source_from_memory("scen", data + skipped, size - skipped);
    struct floorplan plan = {0};
    struct scenario scenario = {0};

    if (!map || !routes || !read_map(map, &plan) || !read_scenario(routes, &plan, &scenario))
        clear_failure();
    scenario_free(&scenario);
    floorplan_free(&plan);
    source_close(routes);
    source_close(map);
    return 0;
}
