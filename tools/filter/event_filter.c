/* Each criterion shortens a list of the positions still in play, without branching on the data.
 * Then each column is gathered once. */
#include "filter/event_filter.h"

#include "base/memory.h"
#include "tree/visits.h"

#include <stdlib.h>
#include <string.h>

struct event_filter {
    const struct criteria *criteria;
    struct link_list path; /* the part still to come */
    uint64_t path_parents[TSB_BATCH_EVENTS];
    struct visit_set subtree;
    size_t extra_count;

    uint32_t kept[TSB_BATCH_EVENTS];
    tsb_batch batch;
    uint32_t depth[TSB_BATCH_EVENTS], action[TSB_BATCH_EVENTS];
    uint8_t outcome[TSB_BATCH_EVENTS];
    uint64_t visit[TSB_BATCH_EVENTS], parent[TSB_BATCH_EVENTS];
    double g[TSB_BATCH_EVENTS], h[TSB_BATCH_EVENTS], time[TSB_BATCH_EVENTS];
    const char *state[TSB_BATCH_EVENTS];
    const double *extras[TSB_MAX_EXTRAS];
    double extra_values[TSB_MAX_EXTRAS][TSB_BATCH_EVENTS];
};

struct event_filter *event_filter_new(const struct criteria *criteria)
{
    struct event_filter *filter = allocate(1, sizeof *filter);
    if (filter)
        filter->criteria = criteria;
    return filter;
}

static struct link_list path_from(struct link_list path, uint64_t visit)
{
    size_t passed = visits_before(path.links, path.count, sizeof *path.links, visit);
    return passed ? (struct link_list){path.links + passed, path.count - passed} : path;
}

/* The root itself may be gone, and be known only as a parent. */
static struct link_list path_in_subtree(struct link_list path, uint64_t root)
{
    path = path_from(path, root);
    bool inside = path.count && (path.links->visit == root || path.links->parent == root);
    return inside ? path : (struct link_list){0};
}

bool event_filter_begin_run(struct event_filter *filter, const tsb_run *run, struct link_list path)
{
    if (filter->criteria->state && !(run->columns & TSB_STATE))
        return fail("it has no states to match; make it with ts-solve --record states");
    filter->path =
        filter->criteria->has_subtree ? path_in_subtree(path, filter->criteria->subtree) : path;
    filter->extra_count = run->extras.count;
    filter->subtree.count = 0;
    return !filter->criteria->has_subtree ||
           visit_set_add(&filter->subtree, filter->criteria->subtree);
}

enum need event_filter_need(const struct event_filter *filter, const tsb_stored_block *block,
                            bool wanted)
{
    const struct criteria *criteria = filter->criteria;
    struct bounds visits = criteria->visits;
    if (visits.given && block->first_visit > visits.last)
        return NEED_NOTHING;
    if (criteria->solution_path) {
        struct link_list rest = path_from(filter->path, block->first_visit);
        return wanted && rest.count && rest.links->visit <= block->last_visit
                   ? NEED_EVENTS_BUT_PARENTS
                   : NEED_NOTHING;
    }
    /* A subtree is followed through all that comes after its root, wanted or not. */
    if (criteria->has_subtree)
        return block->last_visit < criteria->subtree ? NEED_PARENTS : NEED_EVENTS;
    return wanted && (!visits.given || block->last_visit >= visits.first) ? NEED_EVENTS
                                                                          : NEED_PARENTS;
}

/* The path knows its parents, so the batch is given those. */
static size_t start_from_path(struct event_filter *filter, tsb_batch *batch)
{
    struct link_list path = path_from(filter->path, batch->visit[0]);
    uint64_t last = batch->visit[batch->count - 1];
    size_t count = 0;
    for (uint32_t i = 0; i < batch->count && path.count && path.links->visit <= last; i++) {
        if (batch->visit[i] != path.links->visit || !tsb_is_visit(batch->outcome[i]))
            continue;
        filter->kept[count++] = i;
        filter->path_parents[i] = path.links->parent;
        path = (struct link_list){path.links + 1, path.count - 1};
    }
    filter->path = path;
    batch->parent = filter->path_parents;
    return count;
}

static bool start_from_subtree(struct event_filter *filter, const tsb_batch *batch, size_t *count)
{
    uint64_t root = filter->criteria->subtree;
    *count = 0;
    if (batch->visit[batch->count - 1] < root)
        return true;
    uint64_t newest = filter->subtree.ranges[filter->subtree.count - 1].last;
    for (uint32_t i = 0; i < batch->count; i++) {
        uint64_t parent = batch->parent[i];
        bool is_visit = tsb_is_visit(batch->outcome[i]);
        if (!(batch->visit[i] == root && is_visit) &&
            (parent - root > newest - root || !visit_set_has(&filter->subtree, parent)))
            continue;
        filter->kept[(*count)++] = i;
        if (is_visit && !visit_set_add(&filter->subtree, newest = batch->visit[i]))
            return false;
    }
    return true;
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

static inline const void *gather(const struct event_filter *filter, void *restrict to,
                                 const void *from, size_t size)
{
    for (size_t i = 0, count = from ? filter->batch.count : 0; i < count; i++)
        memcpy((char *)to + i * size, (const char *)from + filter->kept[i] * size, size);
    return from ? to : NULL;
}

#define GATHER(column) \
    (filter->batch.column = gather(filter, filter->column, batch->column, sizeof *batch->column))

static const tsb_batch *gather_columns(struct event_filter *filter, const tsb_batch *batch,
                                       size_t count)
{
    filter->batch.count = count;
    GATHER(depth);
    GATHER(outcome);
    GATHER(visit);
    GATHER(parent);
    GATHER(g);
    GATHER(h);
    GATHER(action);
    GATHER(state);
    GATHER(time);
    for (size_t i = 0; i < filter->extra_count; i++)
        filter->extras[i] =
            gather(filter, filter->extra_values[i], batch->extras[i], sizeof(double));
    filter->batch.extras = filter->extras;
    return &filter->batch;
}

const tsb_batch *event_filter_batch(struct event_filter *filter, const tsb_batch *batch)
{
    if (!batch->count || !picks_events(filter->criteria))
        return batch;
    tsb_batch events = *batch;
    size_t count;
    if (filter->criteria->solution_path)
        count = start_from_path(filter, &events);
    else if (!filter->criteria->has_subtree)
        count = start_from_all(filter, batch);
    else if (!start_from_subtree(filter, batch, &count))
        return NULL;
    count = narrow(filter, events, count);
    if (count < events.count)
        return gather_columns(filter, &events, count);
    filter->batch = events;
    return &filter->batch;
}

void event_filter_free(struct event_filter *filter)
{
    if (filter)
        visit_set_free(&filter->subtree);
    free(filter);
}
