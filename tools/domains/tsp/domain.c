/* The travelling salesperson for ts-solve. A problem's asset is a TSPLIB file. */
#include "domains/tsp/tours.h"

#include "base/memory.h"
#include "domains/tsp/tsplib.h"

#include <stdlib.h>

enum { MST, ZERO, LENGTH };

static const struct heuristic heuristics[] = {
    [MST] = {"mst", "a spanning tree of the cities left, and the ways to it and home"},
    [ZERO] = {"zero", "no estimate"},
    [LENGTH] = {"length", "the length of a whole tour; for hill climbing, and its default"},
    {0},
};

struct shared {
    struct cities cities;
    uint16_t *nearest;
};

static const char *default_heuristic(const tsb_problem *problem, bool local)
{
    (void)problem;
    return heuristics[local ? LENGTH : MST].name;
}

static bool load(struct shared *shared, const struct request *request)
{
    if (request->local != (request->heuristic == LENGTH))
        return fail("on tours, --hill takes the heuristic length, and other searches mst or zero");
    tsb_asset asset = request->problem->asset;
    if (!asset.size)
        return fail("the problem has no cities; make it with ts-gen tsp");
    struct source *source = source_from_memory("the problem's cities", asset.bytes, asset.size);
    if (!read_tsplib(source, &shared->cities) || !tabulate_distances(&shared->cities))
        return false;
    if (request->local)
        return true;
    if (!shared->cities.distances)
        return fail("tours of over %d cities can be searched only with --hill",
                    MAX_TABULATED_CITIES);
    return (shared->nearest = order_by_nearness(&shared->cities));
}

static void release(void *context)
{
    struct shared *shared = context;
    free_cities(&shared->cities);
    free(shared->nearest);
    free(shared);
}

static void *prepare(const struct request *request)
{
    struct shared *shared = allocate(1, sizeof *shared);
    if (!shared || load(shared, request))
        return shared;
    release(shared);
    return NULL;
}

static struct space *open_tours(const struct request *request, const void *context)
{
    const struct shared *shared = context;
    if (request->local)
        return open_whole_tours(&shared->cities);
    return open_partial_tours(&shared->cities, shared->nearest, request->heuristic == MST);
}

const struct domain tsp_domain = {
    .name = "tsp",
    .heuristics = heuristics,
    .default_heuristic = default_heuristic,
    .prepare = prepare,
    .release = release,
    .shared_fields = (const char *const[]){NULL},
    .open = open_tours,
};
