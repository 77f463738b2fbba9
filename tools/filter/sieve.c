/* Each criterion shortens a list of the positions still in play, without branching on the data.
 * Then each column is gathered once. */
#include "filter/sieve.h"

#include "base/memory.h"
#include "tree/visits.h"

#include <stdlib.h>
#include <string.h>

struct sieve {
    const struct criteria *criteria;
    struct path path; /* the part still to come */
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

struct sieve *sieve_new(const struct criteria *criteria)
{
    struct sieve *sieve = allocate(1, sizeof *sieve);
    if (sieve)
        sieve->criteria = criteria;
    return sieve;
}

static struct path path_from(struct path path, uint64_t visit)
{
    size_t passed = links_before(path.links, path.count, visit);
    return passed ? (struct path){path.links + passed, path.count - passed} : path;
}

/* The root itself may be gone, and be known only as a parent. */
static struct path path_in_subtree(struct path path, uint64_t root)
{
    path = path_from(path, root);
    bool inside = path.count && (path.links->visit == root || path.links->parent == root);
    return inside ? path : (struct path){0};
}

bool sieve_begin_run(struct sieve *sieve, const tsb_run *run, struct path path)
{
    if (sieve->criteria->state && !(run->columns & TSB_STATE))
        return fail("it has no states to match; make it with ts-solve --record states");
    sieve->path =
        sieve->criteria->has_subtree ? path_in_subtree(path, sieve->criteria->subtree) : path;
    sieve->extra_count = run->extras.count;
    sieve->subtree.count = 0;
    return !sieve->criteria->has_subtree ||
           visit_set_add(&sieve->subtree, sieve->criteria->subtree);
}

enum need sieve_need(const struct sieve *sieve, const tsb_stored_block *block, bool wanted)
{
    const struct criteria *criteria = sieve->criteria;
    struct bounds visits = criteria->visits;
    if (visits.given && block->first_visit > visits.last)
        return NEED_NOTHING;
    if (criteria->solution_path) {
        struct path rest = path_from(sieve->path, block->first_visit);
        return wanted && rest.count && rest.links->visit <= block->last_visit
                   ? NEED_EVENTS_BUT_PARENTS
                   : NEED_NOTHING;
    }
    /* A subtree is followed through all that comes after its root, wanted or not. */
    if (criteria->has_subtree)
        return block->last_visit < criteria->subtree ? NEED_LINEAGE : NEED_EVENTS;
    return wanted && (!visits.given || block->last_visit >= visits.first) ? NEED_EVENTS
                                                                          : NEED_LINEAGE;
}

/* The path knows its parents, so the batch is given those. */
static size_t start_from_path(struct sieve *sieve, tsb_batch *batch)
{
    struct path path = path_from(sieve->path, batch->visit[0]);
    uint64_t last = batch->visit[batch->count - 1];
    size_t count = 0;
    for (uint32_t i = 0; i < batch->count && path.count && path.links->visit <= last; i++) {
        if (batch->visit[i] != path.links->visit || !tsb_is_visit(batch->outcome[i]))
            continue;
        sieve->kept[count++] = i;
        sieve->path_parents[i] = path.links->parent;
        path = (struct path){path.links + 1, path.count - 1};
    }
    sieve->path = path;
    batch->parent = sieve->path_parents;
    return count;
}

static bool start_from_subtree(struct sieve *sieve, const tsb_batch *batch, size_t *count)
{
    uint64_t root = sieve->criteria->subtree;
    *count = 0;
    if (batch->visit[batch->count - 1] < root)
        return true;
    uint64_t newest = sieve->subtree.ranges[sieve->subtree.count - 1].last;
    for (uint32_t i = 0; i < batch->count; i++) {
        uint64_t parent = batch->parent[i];
        bool is_visit = tsb_is_visit(batch->outcome[i]);
        if (!(batch->visit[i] == root && is_visit) &&
            (parent - root > newest - root || !visit_set_has(&sieve->subtree, parent)))
            continue;
        sieve->kept[(*count)++] = i;
        if (is_visit && !visit_set_add(&sieve->subtree, newest = batch->visit[i]))
            return false;
    }
    return true;
}

static size_t start_from_all(struct sieve *sieve, const tsb_batch *batch)
{
    struct bounds visits = sieve->criteria->visits;
    uint64_t last = batch->visit[batch->count - 1];
    if (visits.given && (last < visits.first || batch->visit[0] > visits.last))
        return 0;
    for (uint32_t i = 0; i < TSB_BATCH_EVENTS; i++)
        sieve->kept[i] = i;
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

static size_t narrow(struct sieve *sieve, const tsb_batch in, size_t count)
{
    const struct criteria want = *sieve->criteria;
    uint32_t *kept = sieve->kept;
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

static inline const void *gather(const struct sieve *sieve, void *restrict to, const void *from,
                                 size_t size)
{
    for (size_t i = 0, count = from ? sieve->batch.count : 0; i < count; i++)
        memcpy((char *)to + i * size, (const char *)from + sieve->kept[i] * size, size);
    return from ? to : NULL;
}

#define GATHER(column) \
    (sieve->batch.column = gather(sieve, sieve->column, batch->column, sizeof *batch->column))

static const tsb_batch *gather_columns(struct sieve *sieve, const tsb_batch *batch, size_t count)
{
    sieve->batch.count = count;
    GATHER(depth);
    GATHER(outcome);
    GATHER(visit);
    GATHER(parent);
    GATHER(g);
    GATHER(h);
    GATHER(action);
    GATHER(state);
    GATHER(time);
    for (size_t i = 0; i < sieve->extra_count; i++)
        sieve->extras[i] = gather(sieve, sieve->extra_values[i], batch->extras[i], sizeof(double));
    sieve->batch.extras = sieve->extras;
    return &sieve->batch;
}

const tsb_batch *sieve_batch(struct sieve *sieve, const tsb_batch *batch)
{
    if (!batch->count || !picks_events(sieve->criteria))
        return batch;
    tsb_batch events = *batch;
    size_t count;
    if (sieve->criteria->solution_path)
        count = start_from_path(sieve, &events);
    else if (!sieve->criteria->has_subtree)
        count = start_from_all(sieve, batch);
    else if (!start_from_subtree(sieve, batch, &count))
        return NULL;
    count = narrow(sieve, events, count);
    if (count < events.count)
        return gather_columns(sieve, &events, count);
    sieve->batch = events;
    return &sieve->batch;
}

void sieve_free(struct sieve *sieve)
{
    if (sieve)
        visit_set_free(&sieve->subtree);
    free(sieve);
}
