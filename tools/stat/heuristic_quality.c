#include "stat/heuristic_quality.h"

#include "tree/visits.h"

#include <string.h>

enum lack { LACKS_VISITS, LACKS_WHOLE_RUN, LACKS_COSTS, LACKS_PATH };

static void note_lack(struct heuristic_quality *quality, const tsb_run *run, enum lack lack)
{
    static const char *const texts[] = {
        [LACKS_VISITS] = "has no visits to count; solve it again without --record none",
        [LACKS_WHOLE_RUN] = "was filtered, so its layers and stalls are NA; give the whole run",
        [LACKS_COSTS] = "lacks g or h, so some measures are NA; record both at each visit",
        [LACKS_PATH] = "has no solution path, so some measures are NA; record parents and goals"};
    if (!(quality->noted & 1U << lack))
        notice("run %s %s", run->label, texts[lack]);
    quality->noted |= 1U << lack;
}

static void begin_run(struct heuristic_quality *quality, const tsb_run *run, double cost)
{
    struct search_kind kind = search_kind_of(run);
    bool is_whole = !run->totals_only && !run->filtered && !kind.only_bounds;
    *quality = (struct heuristic_quality){
        .h_start = NAN,
        .h_ratio = NAN,
        /* A local search's g counts moves, and its cost may be something else. Layers of rising f
         * mean nothing to a search that maximises. */
        .has_layers =
            is_whole && !isnan(cost) && run->search != TSB_SEARCH_LOCAL && !kind.maximises,
        .has_stalls = is_whole && run->columns & TSB_H,
        .kind = kind,
        .precision = {NAN, .is_printed = strcmp(run->problem.domain, "imported") == 0},
        .noted = quality->noted};
    if (run->totals_only || run->filtered)
        note_lack(quality, run, run->totals_only ? LACKS_VISITS : LACKS_WHOLE_RUN);
    else if (!quality->has_stalls)
        note_lack(quality, run, LACKS_COSTS);
}

/* Whether the visit, which follows all those asked about before, lies on the solution's path. */
static bool is_ancestor(struct heuristic_quality *quality, const struct visit_path *path,
                        uint64_t visit)
{
    size_t *passed = &quality->ancestors_passed;
    while (*passed < path->count && path->visits[*passed] < visit)
        ++*passed;
    return *passed < path->count && path->visits[*passed] == visit;
}

static void count_layers(struct heuristic_quality *quality, const tsb_item *item,
                         const struct path_finder *finder)
{
    const tsb_batch *batch = item->batch;
    for (size_t i = 0; i < batch->count; i++) {
        if (!enters_layer(batch->outcome[i]))
            continue;
        double g = batch->g ? batch->g[i] : NAN, h = batch->h ? batch->h[i] : NAN;
        double f = search_f(&quality->kind, g, h);
        if (isnan(f) && !quality->in_last_layer) {
            quality->has_layers = false;
            note_lack(quality, item->run, LACKS_COSTS);
            return;
        }
        precision_study(&quality->precision, g, h);
        bool reaches = precision_reaches(&quality->precision, f, finder->cost);
        quality->fell_back |= quality->in_last_layer && !reaches;
        quality->in_last_layer |= reaches;
        if (!is_expansion(batch->outcome[i]))
            continue;
        if (quality->in_last_layer)
            quality->avoidable += !is_ancestor(quality, &finder->path, batch->visit[i]);
        else
            quality->before_last_layer++;
    }
}

static void count_stalls(struct heuristic_quality *quality, const tsb_batch *batch)
{
    struct stall stall = quality->stall;
    for (size_t i = 0; i < batch->count; i++) {
        if (stall_ends_before(&stall, batch->h[i]))
            stall.visits = 0;
        stall_add(&stall, batch->visit[i], batch->h[i]);
        if (stall.visits > quality->longest_stall)
            quality->longest_stall = stall.visits;
    }
    quality->stall = stall;
}

static void take_path(struct heuristic_quality *quality, const tsb_run *run,
                      const tsb_solution *solution)
{
    const tsb_waypoint *path = solution->path;
    quality->h_ratio = NAN;
    quality->waypoints_in_layer = 0;
    if (!(quality->has_path = solution->count > 0) || quality->kind.only_bounds)
        return;
    if (!quality->has_visits)
        quality->h_start = path[0].h;
    if (run->search == TSB_SEARCH_LOCAL && path[solution->count - 1].g != solution->cost)
        return;
    double sum = 0;
    uint64_t count = 0;
    for (size_t i = 0; i + 1 < solution->count; i++) {
        double f = search_f(&quality->kind, path[i].g, path[i].h);
        quality->waypoints_in_layer += precision_reaches(&quality->precision, f, solution->cost);
        if (precision_reaches(&quality->precision, path[i].g, solution->cost))
            continue;
        sum += path[i].h / (solution->cost - path[i].g);
        count++;
    }
    quality->h_ratio = count ? sum / (double)count : NAN;
}

static void end_run(struct heuristic_quality *quality, const tsb_run *run,
                    const struct path_finder *finder)
{
    quality->has_stalls &= quality->has_visits;
    quality->has_layers &= quality->has_visits;
    quality->has_avoidable =
        quality->has_layers && (finder->path.reaches_root || !quality->in_last_layer);
    /* A path without visit numbers can be placed by its f's, if the layers came in order. */
    if (quality->has_layers && !quality->has_avoidable && quality->has_path &&
        !finder->path.count && !quality->fell_back &&
        quality->avoidable >= quality->waypoints_in_layer) {
        quality->avoidable -= quality->waypoints_in_layer;
        quality->has_avoidable = true;
    }
    if (!isnan(finder->cost) && !quality->has_path && !quality->kind.only_bounds)
        note_lack(quality, run, LACKS_PATH);
}

void quality_take(struct heuristic_quality *quality, const tsb_item *item,
                  const struct path_finder *finder)
{
    if (item->type == TSB_ITEM_RUN) {
        begin_run(quality, item->run, finder->cost);
    } else if (item->type == TSB_ITEM_ITERATION) {
        quality->stall.visits = 0;
    } else if (item->type == TSB_ITEM_SOLUTION) {
        take_path(quality, item->run, item->solution);
    } else if (item->type == TSB_ITEM_RESULT) {
        end_run(quality, item->run, finder);
    } else if (item->type == TSB_ITEM_EVENTS && item->batch->count && !item->run->filtered) {
        if (!quality->has_visits && quality->has_stalls)
            quality->h_start = item->batch->h[0];
        quality->has_visits = true;
        if (quality->has_layers)
            count_layers(quality, item, finder);
        if (quality->has_stalls)
            count_stalls(quality, item->batch);
    }
}
