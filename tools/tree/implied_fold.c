/* Read backward, a visit's children are those one level down since the last visit at its own, so
 * one counter for each level gives the size of every subtree in a batch. Later batches can add
 * only to the latest visit at each level and to its ancestors. Those become nodes, as do the
 * subtrees that are large already; the other visits, which are nearly all, are only counted. */
#include "tree/implied_fold.h"

#include "base/compiler.h"
#include "base/memory.h"
#include "tree/stretch_edges.h"

#include <stdlib.h>

enum {
    /* Added to a counter, it makes the next visit there a node. Between batches all equal it. */
    NEEDED = 1 << 16,
    PRUNE_AFTER = 256 /* new nodes, at least; few enough to stay in the cache */
};

/* The visits of a batch that become nodes, from the last to the first. */
struct picks {
    size_t count;
    struct pick {
        uint32_t row, own, number;
    } items[TSB_BATCH_EVENTS];
};

static bool reach_depth(struct implied_fold *fold, size_t depth)
{
    if (!RESERVE_UNCLEARED(fold->levels, fold->level_capacity, depth + 2) ||
        !RESERVE_UNCLEARED(fold->below, fold->below_capacity, depth + 2))
        return false;
    for (; fold->level_count < depth + 2; fold->level_count++) {
        fold->levels[fold->level_count] = (struct fold_level){.below = EMPTY_SUM};
        fold->below[fold->level_count] = NEEDED;
    }
    return true;
}

ALWAYS_INLINE void pick_nodes(uint32_t *below, const tsb_batch *batch, uint32_t least,
                              uint64_t most_depth, struct picks *picks)
{
    const uint32_t *depths = batch->depth;
    size_t count = 0;
    for (size_t row = batch->count; row-- > 0;) {
        size_t depth = depths[row];
        uint32_t size = below[depth + 1] + 1;
        below[depth + 1] = 0;
        if (RARELY(size >= (depth <= most_depth ? least : NEEDED))) {
            picks->items[count++] = (struct pick){(uint32_t)row, size % NEEDED, 0};
            size = NEEDED;
        }
        below[depth] += size;
    }
    picks->count = count;
}

/* The same walk for one of the sums. It fills in the sums of the nodes that the picks will be. */
static void fold_sum(struct fold_level *levels, struct subtrees *tree,
                     const struct weighted_batch *visits, const struct picks *picks, size_t sum)
{
    const double *weights = visits->weights + sum * TSB_BATCH_EVENTS;
    const uint32_t *depths = visits->batch->depth;
    for (size_t row = visits->batch->count, passed = 0; row-- > 0;) {
        struct fold_level *above = &levels[depths[row]];
        double total = above[1].below + weights[row];
        above[1].below = EMPTY_SUM;
        if (passed < picks->count && picks->items[passed].row == row)
            sums_of(tree, tree->count + picks->count - ++passed)[sum] = total;
        else
            above->below += total;
    }
    for (size_t i = 0; i < picks->count; i++) {
        struct fold_level *above = &levels[depths[picks->items[i].row]];
        sums_of(tree, above->latest)[sum] += above->below;
        above->below = EMPTY_SUM;
    }
}

static void number_children(struct fold_level *levels, const tsb_batch *batch, struct picks *picks)
{
    for (size_t row = 0, left = picks->count; row < batch->count; row++) {
        struct fold_level *above = &levels[batch->depth[row]];
        above->children++;
        above[1].children = 0;
        if (left && picks->items[left - 1].row == row)
            picks->items[--left].number = above->children;
    }
}

static bool prune(struct implied_fold *fold, struct subtrees *tree)
{
    for (size_t level = 0; level < fold->level_count; level++)
        tree->nodes[fold->levels[level].latest].marked = true;
    if (!subtrees_prune(tree))
        return false;
    for (size_t level = 0; level < fold->level_count; level++)
        fold->levels[level].latest = tree->moved[fold->levels[level].latest];
    fold->spared = tree->count;
    return true;
}

static bool add_node(struct implied_fold *fold, struct subtrees *tree,
                     const struct weighted_batch *visits, struct pick pick)
{
    fold->last_level = (size_t)visits->batch->depth[pick.row] + 1;
    struct fold_level *level = &fold->levels[fold->last_level];
    if (!subtrees_add(tree, visits, pick.row, level[-1].latest, pick.number))
        return false;
    level->latest = (uint32_t)tree->count - 1;
    tree->nodes[level->latest].own = pick.own;
    return true;
}

static bool fold_each_visit(struct implied_fold *fold, struct subtrees *tree,
                            const struct weighted_batch *visits, uint64_t wanted)
{
    const tsb_batch *batch = visits->batch;
    struct fold_level *levels = fold->levels;
    struct picks picks;
    uint32_t least = wanted < NEEDED ? (uint32_t)wanted : NEEDED;
    if (tree->limits.depth == ANY_DEPTH) /* compiled apart, without the test of depth */
        pick_nodes(fold->below, batch, least, ANY_DEPTH, &picks);
    else
        pick_nodes(fold->below, batch, least, tree->limits.depth, &picks);

    if (!tree->naming)
        number_children(levels, batch, &picks);
    if (!subtrees_reserve(tree, picks.count))
        return false;
    for (size_t i = picks.count; i-- > 0;) {
        /* Every depth in the batch has a pick. What is left above it belongs to an older node. */
        size_t row = picks.items[i].row, depth = batch->depth[row];
        tree->nodes[levels[depth].latest].own += fold->below[depth] % NEEDED;
        fold->below[depth] = NEEDED;
    }
    for (size_t sum = 0; sum < tree->sum_count; sum++) {
        sums_of(tree, levels[fold->last_level].latest)[sum] += visits->late[sum];
        fold_sum(levels, tree, visits, &picks, sum);
    }
    for (size_t i = picks.count; i-- > 0;) {
        if (!add_node(fold, tree, visits, picks.items[i]))
            return false;
        fold->below[fold->last_level] = NEEDED;
    }
    return true;
}

VECTORISED static uint32_t count_at_depth(const uint32_t *depths, size_t count, uint32_t depth)
{
    uint32_t found = 0;
    for (size_t i = 0; i < count; i++)
        found += depths[i] == depth;
    return found;
}

/* The visits from `first` up to `end` are whole subtrees of one of the latest nodes. */
static void add_subtrees(struct implied_fold *fold, struct subtrees *tree, const uint32_t *depths,
                         uint32_t first, uint32_t end)
{
    struct fold_level *above = &fold->levels[depths[first]];
    tree->nodes[above->latest].own += end - first;
    if (!tree->naming)
        above->children += count_at_depth(depths + first, end - first, depths[first]);
}

/* For a depth-first batch that holds no wanted subtree. Its visits first climb to their least
 * depth, and then descend along the path to the last. Only that path becomes nodes. */
static bool fold_edges(struct implied_fold *fold, struct subtrees *tree,
                       const struct weighted_batch *visits)
{
    const uint32_t *depths = visits->batch->depth;
    struct stretch_edges edges;
    find_stretch_edges(depths, visits->batch->count, &edges);
    if (!subtrees_reserve(tree, edges.open_count))
        return false;
    for (size_t i = 1; i < edges.closing_count; i++)
        add_subtrees(fold, tree, depths, edges.closing[i - 1], edges.closing[i]);
    uint32_t next = edges.closing[edges.closing_count - 1];
    for (size_t i = edges.open_count; i-- > 0; next = edges.open[i] + 1) {
        struct fold_level *above = &fold->levels[depths[next]];
        add_subtrees(fold, tree, depths, next, edges.open[i]);
        above[1].children = 0;
        if (!add_node(fold, tree, visits, (struct pick){edges.open[i], 1, ++above->children}))
            return false;
    }
    fold->has_forgotten = true;
    return true;
}

bool implied_fold_add(struct implied_fold *fold, struct subtrees *tree,
                      const struct weighted_batch *visits)
{
    const tsb_batch *batch = visits->batch;
    if (!batch->count)
        return true;
    const struct depth_bounds bounds = bounds_of_depths(batch->depth, batch->count);
    const bool jumps = bounds.most_descent > 1 || batch->depth[0] > fold->last_level;
    if ((fold->must_start_again |= jumps && fold->has_forgotten))
        return true;
    if (!reach_depth(fold, bounds.most))
        return false;
    tree->visits += batch->count;
    const uint64_t wanted = least_wanted(tree->limits.share, tree->visits);
    const bool needs_only_edges = fold->may_start_again && !jumps && !tree->sum_count &&
                                  (wanted > batch->count || bounds.least > tree->limits.depth);
    if (needs_only_edges ? !fold_edges(fold, tree, visits)
                         : !fold_each_visit(fold, tree, visits, wanted))
        return false;
    return tree->count < 2 * fold->spared + fold->level_count / 8 + PRUNE_AFTER ||
           prune(fold, tree);
}

void implied_fold_free(struct implied_fold *fold)
{
    free(fold->levels);
    free(fold->below);
    *fold = (struct implied_fold){0};
}
