#include "tree/solution.h"

#include "base/memory.h"

#include <string.h>

/* The run's visits from that number on begin the batch, which is NULL if there are none. */
static tsb_status read_from(tsb_reader *reader, uint64_t visit, const tsb_batch **batch)
{
    tsb_status status = tsb_seek(reader, visit);
    return status == TSB_OK ? tsb_read_events(reader, batch, NULL) : status;
}

/* The run holds the top of a path unless it was removed. It is a root at depth 0, or at depth 1 in
 * a log that counts depths from 1. Such a log may count visits from 1 too. */
static tsb_status examine_top(tsb_reader *reader, const tsb_run *run, struct visit_path *path)
{
    const tsb_batch *batch;
    tsb_reader_select(reader, TSB_DEPTH);
    tsb_status status = read_from(reader, path->visits[0], &batch);
    if (status != TSB_OK || !batch)
        return status;
    path->first_known = path->visits[batch->visit[0] != path->visits[0] && path->count > 1];
    if (path->first_known != path->visits[0] || batch->depth[0] > 1)
        return TSB_OK;
    path->reaches_root = batch->depth[0] == 0;
    if (!path->reaches_root && (status = read_from(reader, 0, &batch)) == TSB_OK && batch)
        path->reaches_root = batch->depth[0] == 1 && batch->visit[0] <= (run->filtered ? 0U : 1U);
    return status;
}

tsb_status find_path(tsb_reader *reader, const tsb_run *run, uint64_t visit,
                     struct visit_path *path)
{
    const uint64_t *visits;
    path->reaches_root = false;
    tsb_status status = tsb_find_ancestors(reader, visit, &visits, &path->count);
    if (!path->count)
        return status;
    if (!RESERVE(path->visits, path->capacity, path->count))
        return TSB_ERR_MEMORY;
    memcpy(path->visits, visits, path->count * sizeof *visits);
    return examine_top(reader, run, path);
}

struct goal {
    uint64_t visit;
    double cost;
    uint32_t depth;
};

static bool is_better(struct goal goal, struct goal best)
{
    if (best.visit == TSB_NO_VISIT)
        return true;
    return isnan(best.cost) ? !isnan(goal.cost) || goal.depth < best.depth : goal.cost < best.cost;
}

tsb_status find_solution(tsb_reader *reader, const tsb_run *run, tsb_solution *solution)
{
    const double wanted = solution->cost;
    if (solution->visit != TSB_NO_VISIT || (isnan(wanted) && run->filtered))
        return TSB_OK;
    const char *kind_of_costs = tsb_field_value(run->settings, "costs");
    const bool has_bounds = kind_of_costs && strcmp(kind_of_costs, "f") == 0;
    tsb_reader_select(reader, TSB_DEPTH | TSB_OUTCOME | (has_bounds ? TSB_H : TSB_G));

    struct goal best = {TSB_NO_VISIT, NAN, 0};
    uint64_t goals = 0;
    const tsb_batch *batch;
    tsb_status status = read_from(reader, 0, &batch);
    for (; status == TSB_OK && batch; status = tsb_read_events(reader, &batch, NULL)) {
        const double *costs = has_bounds ? batch->h : batch->g;
        const uint8_t *end = batch->outcome + batch->count;
        for (const uint8_t *at = batch->outcome; (at = memchr(at, TSB_GOAL, (size_t)(end - at)));
             at++, goals++) {
            size_t i = (size_t)(at - batch->outcome);
            struct goal goal = {batch->visit[i], costs ? costs[i] : NAN, batch->depth[i]};
            if (goal.cost == wanted) {
                solution->visit = goal.visit;
                return TSB_OK;
            }
            if ((isnan(wanted) || isnan(goal.cost)) && is_better(goal, best))
                best = goal;
        }
    }
    /* Without costs of their own, nothing tells which of several goals had the reported one. */
    if (!run->filtered && (isnan(wanted) || goals == 1))
        *solution = (tsb_solution){.cost = isnan(wanted) ? best.cost : wanted, .visit = best.visit};
    return status;
}
