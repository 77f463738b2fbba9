/* Each criterion shortens a list of the positions still in play, without branching on the data.
 * Then each column is gathered once. */
#include "filter/event_filter.h"

#include "base/memory.h"
#include "scan/event_expressions.h"
#include "tree/visits.h"

#include <stdlib.h>
#include <string.h>

struct event_filter {
    const struct criteria *criteria;

    const struct visit_path *path;
    size_t path_next;    /* the position of the first visit still to come */
    uint64_t path_start; /* the visits before this one are read only as parents */
    uint64_t path_parents[TSB_BATCH_EVENTS];

    struct visit_set subtree;
    /* For each depth, whether its latest visit may be in the subtree. Deeper ones are not. */
    bool *ends_in_subtree;
    size_t depth_count, depth_capacity;

    struct expression where;
    struct event_expressions columns; /* of that condition */

    uint32_t kept[TSB_BATCH_EVENTS];
    tsb_subset *subset, *path_subset;
    tsb_batch batch;
};

struct event_filter *event_filter_new(const struct criteria *criteria)
{
    struct event_filter *filter = allocate(1, sizeof *filter);
    if (!filter)
        return NULL;
    filter->criteria = criteria;
    filter->where.needs_number = true;
    if ((((filter->subset = tsb_subset_new()) && (filter->path_subset = tsb_subset_new())) ||
         fail("out of memory")) &&
        (!criteria->where || (expression_parse(&filter->where, criteria->where) &&
                              event_expressions_add(&filter->columns, &filter->where))))
        return filter;
    event_filter_free(filter);
    return NULL;
}

bool event_filter_begin_run(struct event_filter *filter, const tsb_run *run,
                            const struct visit_path *path)
{
    const struct chosen_visit root = filter->criteria->subtree;
    filter->path = path;
    filter->path_next = filter->depth_count = filter->subtree.count = 0;
    while (root.given && filter->path_next < path->count &&
           path->visits[filter->path_next] != root.visit)
        filter->path_next++;
    filter->path_start = event_filter_next_on_path(filter);
    if (!event_expressions_bind(&filter->columns, run))
        return false;
    if (filter->columns.uses_parents)
        filter->path_next = 0;
    return !root.given || visit_set_add(&filter->subtree, root.visit);
}

bool event_filter_reads_tree(const struct event_filter *filter)
{
    return filter->columns.select & (TSB_DEPTH | TSB_PARENT);
}

/* ---- A path ---- */

uint64_t event_filter_next_on_path(const struct event_filter *filter)
{
    const struct visit_path *path = filter->path;
    return filter->path_next < path->count ? path->visits[filter->path_next] : TSB_NO_VISIT;
}

/* The path knows its parents, so the batch is given those. */
static size_t start_from_path(struct event_filter *filter, tsb_batch *batch)
{
    size_t count = 0, i = 0;
    for (uint64_t visit; i < batch->count && (visit = event_filter_next_on_path(filter)) <=
                                                 batch->visit[batch->count - 1];
         filter->path_next++) {
        i += visits_before(batch->visit + i, batch->count - i, sizeof *batch->visit, visit);
        if (batch->visit[i] != visit)
            continue;
        filter->path_parents[i] =
            filter->path_next ? filter->path->visits[filter->path_next - 1] : TSB_NO_VISIT;
        filter->kept[count++] = (uint32_t)i++;
    }
    batch->parent = filter->path_parents;
    return count;
}

/* ---- A subtree ---- */

static uint64_t newest_in_subtree(const struct event_filter *filter)
{
    return filter->subtree.ranges[filter->subtree.count - 1].last;
}

/* Of a block after the subtree's root. An implied parent is the latest visit one level up. */
static bool may_extend_subtree(const struct event_filter *filter, const tsb_stored_block *block)
{
    if (block->stores_parents)
        return block->least_parent <= newest_in_subtree(filter);
    size_t least = block->least_depth - (block->least_depth > 0);
    size_t end =
        block->most_depth < filter->depth_count ? block->most_depth + 1 : filter->depth_count;
    return least < end && memchr(filter->ends_in_subtree + least, true, end - least);
}

static bool reach_depth(struct event_filter *filter, uint32_t depth)
{
    if (!RESERVE(filter->ends_in_subtree, filter->depth_capacity, (size_t)depth + 1))
        return false;
    while (filter->depth_count <= depth)
        filter->ends_in_subtree[filter->depth_count++] = false;
    return true;
}

static bool start_from_subtree(struct event_filter *filter, const tsb_batch in, size_t *count)
{
    const uint64_t root = filter->criteria->subtree.visit;
    uint64_t newest = newest_in_subtree(filter);
    *count = 0;
    for (uint32_t i = 0; i < in.count && in.visit[in.count - 1] >= root; i++) {
        uint64_t parent = in.parent[i];
        bool is_visit = tsb_is_visit(in.outcome[i]);
        bool inside = (in.visit[i] == root && is_visit) ||
                      (parent - root <= newest - root && visit_set_has(&filter->subtree, parent));
        if (inside) {
            filter->kept[(*count)++] = i;
            if (is_visit &&
                (!visit_set_add(&filter->subtree, newest = in.visit[i]) ||
                 (in.depth[i] >= filter->depth_count && !reach_depth(filter, in.depth[i]))))
                return false;
        }
        if (is_visit && in.depth[i] < filter->depth_count)
            filter->ends_in_subtree[in.depth[i]] = inside;
    }
    return true;
}

/* ---- All the criteria ---- */

enum need event_filter_need(const struct event_filter *filter, const tsb_stored_block *block,
                            bool wanted)
{
    const struct bounds visits = filter->criteria->visits;
    const struct chosen_visit root = filter->criteria->subtree;
    if (visits.given && block->first_visit > visits.last)
        return NEED_NOTHING;
    if (filter->columns.uses_parents)
        return NEED_EVENTS;
    if (!root.given)
        return wanted && (!visits.given || block->last_visit >= visits.first) ? NEED_EVENTS
                                                                              : NEED_PARENTS;
    /* A subtree is followed whether its events are wanted or not. No later member can have its
     * parent in a block that holds none. */
    if (block->last_visit < root.visit)
        return NEED_PARENTS;
    return block->first_visit <= root.visit || may_extend_subtree(filter, block) ? NEED_EVENTS
                                                                                 : NEED_NOTHING;
}

static size_t start_from_all(struct event_filter *filter, const tsb_batch *batch)
{
    struct bounds visits = filter->criteria->visits;
    uint64_t last = batch->visit[batch->count - 1];
    if (visits.given && (last < visits.first || batch->visit[0] > visits.last))
        return 0;
    for (uint32_t i = 0; i < TSB_BATCH_EVENTS; i++)
        filter->kept[i] = i;
    return batch->count;
}

/* Shortens `kept` and `count` to the positions `i` that pass. */
#define KEEP_IF(test)                                 \
    do {                                              \
        size_t passed = 0;                            \
        for (size_t next = 0; next < count; next++) { \
            uint32_t i = kept[next];                  \
            kept[passed] = i;                         \
            passed += (test);                         \
        }                                             \
        count = passed;                               \
    } while (0)

static size_t narrow(struct event_filter *filter, const tsb_batch in, size_t count)
{
    const struct criteria want = *filter->criteria;
    uint32_t *kept = filter->kept;
    if (want.depths.given)
        KEEP_IF(within(want.depths, in.depth[i]));
    if (want.outcomes)
        KEEP_IF(want.outcomes >> in.outcome[i] & 1);
    if (want.visits.given)
        KEEP_IF(within(want.visits, in.visit[i]));
    if (want.state)
        KEEP_IF(strcmp(in.state[i], want.state) == 0);
    return count;
}

/* Every parent of a path's visit is on the path, so the condition is shown nothing else. */
static bool reduce_to_path(struct event_filter *filter, const tsb_run *run, size_t *count)
{
    const tsb_batch *path =
        tsb_subset_pick(filter->path_subset, run, &filter->batch, filter->kept, *count);
    if (!path)
        return fail("out of memory");
    filter->batch = *path;
    *count = 0;
    for (uint32_t i = 0; i < path->count; i++)
        if (path->visit[i] >= filter->path_start)
            filter->kept[(*count)++] = i;
    return true;
}

/* The whole batch is loaded, since a visit that is left out may be the parent of one that stays. */
static bool apply_condition(struct event_filter *filter, tsb_item item, size_t *count)
{
    item.batch = &filter->batch;
    if (!event_expressions_load(&filter->columns, &item))
        return false;
    const tsb_vector *condition = expression_evaluate_rows(
        &filter->where, *count < item.batch->count ? filter->kept : NULL, *count);
    if (!condition)
        return false;
    uint32_t passed[TSB_BATCH_EVENTS];
    *count = true_rows(condition, *count, passed);
    for (size_t i = 0; i < *count; i++)
        filter->kept[i] = filter->kept[passed[i]];
    return true;
}

const tsb_batch *event_filter_batch(struct event_filter *filter, const tsb_item *item,
                                    const tsb_batch *batch)
{
    if (!picks_events(filter->criteria))
        return batch;
    tsb_batch *events = &filter->batch;
    size_t count;
    *events = *batch;
    if (picks_path(filter->criteria))
        count = start_from_path(filter, events);
    else if (!filter->criteria->subtree.given)
        count = start_from_all(filter, batch);
    else if (!start_from_subtree(filter, *batch, &count))
        return NULL;
    const bool has_condition = filter->criteria->where;
    if (has_condition && picks_path(filter->criteria) && !reduce_to_path(filter, item->run, &count))
        return NULL;
    count = narrow(filter, *events, count);
    if (has_condition && !apply_condition(filter, *item, &count))
        return NULL;
    if (count == 0 || count == events->count) {
        events->count = count;
        return events;
    }
    if (!(batch = tsb_subset_pick(filter->subset, item->run, events, filter->kept, count)))
        record_failure("out of memory");
    return batch;
}

void event_filter_free(struct event_filter *filter)
{
    if (!filter)
        return;
    visit_set_free(&filter->subtree);
    free(filter->ends_in_subtree);
    event_expressions_free(&filter->columns);
    expression_free(&filter->where);
    tsb_subset_free(filter->subset);
    tsb_subset_free(filter->path_subset);
    free(filter);
}
