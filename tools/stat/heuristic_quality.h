/* How good a run's heuristic was: the measures of ts-stat --heuristic. A path finder with
 * `finds_all` gives the solution's cost and visits beforehand, so one pass needs no memory. */
#ifndef STAT_HEURISTIC_QUALITY_H
#define STAT_HEURISTIC_QUALITY_H

#include "analysis/stalls.h"
#include "scan/precision.h"
#include "scan/search_kind.h"
#include "stat/solution_path.h"

/* Start from {0}. */
struct heuristic_quality {
    /* The answers, after a run's result. A real that is not known is NaN. */
    double h_start, h_ratio;
    bool has_layers, has_avoidable, has_stalls;
    uint64_t before_last_layer, avoidable, longest_stall;

    struct search_kind kind;
    struct cost_precision precision;
    struct stall stall;
    bool has_visits, has_path;
    bool in_last_layer, fell_back; /* f has reached the cost; it was lower again afterwards */
    size_t ancestors_passed;
    uint64_t waypoints_in_layer;
    unsigned noted; /* a bit for each notice that was given, for any run */
};

/* Takes each item of the input, after the finder has. Batches need visits, outcomes, g and h. */
void quality_take(struct heuristic_quality *quality, const tsb_item *item,
                  const struct path_finder *finder);

#endif
