/* Counting is one forward reading, in which each visit is counted in the node of its parent unless
 * it has one of its own. The readings before it only decide which visits those are. */
#include "tree/run_fold.h"

#include "base/dictionary.h"
#include "base/memory.h"
#include "tree/implied_fold.h"
#include "tree/nodes.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

/* ---- Reading ---- */

typedef bool batch_function(void *context, const struct weighted_batch *visits);

static bool states_parents(const struct run_source *source)
{
    return source->run->columns & TSB_PARENT;
}

static bool read_run(const struct run_source *source, unsigned select, bool weighs,
                     batch_function *take, void *context)
{
    tsb_reader_select(source->reader, select | TSB_VISIT | (source->run->columns & TSB_PARENT) |
                                          (weighs ? source->select : 0));
    struct weighted_batch visits = {0};
    tsb_status status = tsb_seek(source->reader, 0);
    for (bool starts = true; status == TSB_OK; starts = false) {
        status = tsb_read_events(source->reader, &visits.batch, &visits.iteration);
        if (status == TSB_OK && !visits.batch)
            return true;
        if (status == TSB_OK && ((weighs && !source->weigh(source->context, &visits, starts)) ||
                                 !take(context, &visits)))
            return false;
    }
    return fail("%s: %s", source->file, tsb_reader_error(source->reader));
}

/* ---- Which visits are large, where parents are stated ---- */

struct sized_node {
    uint32_t up; /* how many positions back its parent is, or 0 */
    uint32_t descendants;
};

static bool link_visits(void *context, const struct weighted_batch *visits)
{
    struct node_store *store = context;
    const tsb_batch *batch = visits->batch;
    for (size_t row = 0; row < batch->count; row++) {
        uint64_t parent = node_store_position(store, batch->parent[row]);
        uint32_t up = parent == TSB_NO_VISIT ? 0 : (uint32_t)(store->count - parent);
        struct sized_node *node = node_store_add_lean(store, batch->visit[row], batch->parent[row]);
        if (!node)
            return false;
        *node = (struct sized_node){up, 0};
    }
    return true;
}

/* Positions in a run, from the last to the first. */
struct positions {
    uint32_t *items;
    size_t count, capacity;
};

static bool size_nodes(struct node_store *store, uint64_t least, struct positions *large)
{
    for (uint64_t position = store->count; position-- > 0;) {
        struct sized_node *node = node_store_at(store, position);
        struct sized_node *parent = node ? node_store_at(store, position - node->up) : NULL;
        if (!parent)
            return false;
        if (node->descendants + 1 >= least) {
            if (!RESERVE_UNCLEARED(large->items, large->capacity, large->count + 1))
                return false;
            large->items[large->count++] = (uint32_t)position;
        }
        parent->descendants += node->descendants + 1;
        node_store_leave(store, position);
    }
    return true;
}

static bool find_large(const struct run_source *source, uint64_t least, struct positions *large)
{
    if (source->visits > UINT32_MAX)
        return fail("%s: run %s stores parents for more than %" PRIu32 " visits; give --depth "
                    "alone, or take one iteration with ts-filter",
                    source->file, source->run->label, UINT32_MAX);
    struct node_store store = {0};
    node_store_begin_lean(&store, sizeof(struct sized_node));
    bool done = read_run(source, 0, false, link_visits, &store) && size_nodes(&store, least, large);
    node_store_free(&store);
    return done;
}

/* ---- Counting ---- */

/* What a visit's children need to know of it. */
struct place {
    uint32_t node : 31;   /* in which it is counted */
    uint32_t is_node : 1; /* and which stands for this very visit */
    /* 0 for a node, or else a hash of the steps down from it; plus its numbered children so far. */
    uint32_t trail;
};

struct placed_level {
    struct tree_node node;
    struct place place;
};

struct counter {
    struct subtrees *tree;
    const struct run_source *source;
    struct node_store places;
    uint32_t last_node; /* in which the last visit was counted */
    uint64_t least;     /* of the visits that a wanted node has; with 1, all are */

    struct positions large; /* unless by path */

    bool by_path;
    struct dictionary paths; /* the key of each node but TOP */
    struct buffer key;
    uint64_t mark_at; /* a node that comes to count so many visits is marked */
    bool marked_late; /* and its children's counts are then too low */
    bool checks;
    uint64_t checksum;
};

/* Replaces the tree's last node, which `run` names, by the one that has its path. */
static bool merge_last(struct counter *counter, const tsb_run *run, uint32_t *node)
{
    struct subtrees *tree = counter->tree;
    struct subtree *last = &tree->nodes[tree->count - 1];
    char room[STEP_ROOM];
    const char *name = step_name(tree, last, run, room);
    size_t number;
    counter->key.size = 0;
    buffer_printf(&counter->key, "%" PRIu32 " %" PRIu32 " %s", last->parent,
                  last->parent == TOP ? last->depth : 0, name);
    if (!dictionary_add(&counter->paths, buffer_text(&counter->key), &number) ||
        counter->key.failed)
        return false;
    *node = (uint32_t)number + 1;
    if (*node < tree->count - 1) {
        free(tree->nodes[--tree->count].name);
        return true;
    }
    last->marked = counter->least == 1;
    return last->name || (last->name = copy_text(name));
}

static bool becomes_node(struct counter *counter, struct place above, uint32_t depth)
{
    const struct subtrees *tree = counter->tree;
    bool may = above.is_node && depth <= tree->limits.depth;
    if (counter->by_path)
        return may && (above.node == TOP || tree->nodes[above.node].marked);
    struct positions *large = &counter->large;
    bool is_large = large->count && large->items[large->count - 1] == tree->visits;
    large->count -= is_large;
    return may && (is_large || counter->least == 1);
}

static uint64_t mix(uint64_t bits)
{
    bits = (bits ^ bits >> 32) * 0x9e3779b97f4a7c15U;
    return (bits ^ bits >> 29) * 0xbf58476d1ce4e5b9U;
}

static uint32_t extend_trail(const struct counter *counter, uint32_t trail, const tsb_batch *batch,
                             size_t row)
{
    const struct subtrees *tree = counter->tree;
    char room[STEP_ROOM];
    const char *name = tree->naming == TSB_STATE ? batch->state[row] : "";
    if (tree->naming == TSB_ACTION)
        name = step_name(tree, &(struct subtree){.step = batch->action[row], .depth = 1},
                         counter->source->run, room);
    uint64_t hash = trail;
    for (; *name; name++)
        hash = (hash + (unsigned char)*name) * 0x100000001b3U;
    return (uint32_t)(mix(hash + 1) >> 32);
}

static struct place *place_of_parent(struct node_store *places, const tsb_batch *batch, size_t row)
{
    if (!places->by_depth)
        return node_store_find(places, batch->parent[row]);
    struct placed_level *level = node_store_parent(places, TSB_NO_VISIT, batch->depth[row]);
    return level ? &level->place : NULL;
}

static struct place *add_place(struct node_store *places, const tsb_batch *batch, size_t row)
{
    if (!places->by_depth)
        return node_store_add_lean(places, batch->visit[row], batch->parent[row]);
    struct placed_level *level =
        node_store_add(places, batch->visit[row], TSB_NO_VISIT, batch->depth[row], NULL);
    return level ? &level->place : NULL;
}

static bool place_visit(struct counter *counter, const struct weighted_batch *visits, size_t row)
{
    struct subtrees *tree = counter->tree;
    const tsb_batch *batch = visits->batch;
    struct place *parent = place_of_parent(&counter->places, batch, row);
    if (parent && !tree->naming && (parent->is_node || counter->checks))
        parent->trail++;
    const struct place above = parent ? *parent : (struct place){TOP, true, 0};
    const bool is_node = becomes_node(counter, above, batch->depth[row]);
    uint32_t node = above.node, trail = 0;
    if (is_node) {
        node = (uint32_t)tree->count;
        if (!subtrees_reserve(tree, 1) ||
            !subtrees_add(tree, visits, row, above.node, above.trail) ||
            (counter->by_path && !merge_last(counter, counter->source->run, &node)))
            return false;
    } else if (counter->checks) {
        trail = extend_trail(counter, above.trail, batch, row);
    }
    counter->checksum += mix((uint64_t)node << 32 | trail);
    counter->last_node = node;
    struct place *place = add_place(&counter->places, batch, row);
    if (place)
        *place = (struct place){node & INT32_MAX, is_node, trail};
    return place != NULL;
}

static bool count_visits(void *context, const struct weighted_batch *visits)
{
    struct counter *counter = context;
    struct subtrees *tree = counter->tree;
    for (size_t sum = 0; sum < tree->sum_count; sum++)
        sums_of(tree, counter->last_node)[sum] += visits->late[sum];
    for (size_t row = 0; row < visits->batch->count; row++, tree->visits++) {
        if (!place_visit(counter, visits, row))
            return false;
        struct subtree *node = &tree->nodes[counter->last_node];
        if (++node->own == counter->mark_at && !node->marked && counter->last_node != TOP &&
            node->depth < tree->limits.depth)
            node->marked = counter->marked_late = true;
        for (size_t sum = 0; sum < tree->sum_count; sum++)
            sums_of(tree, counter->last_node)[sum] += visits->weights[sum * TSB_BATCH_EVENTS + row];
    }
    return true;
}

/* Replaces the tree's counts and sums by those of this run. */
static bool count_run(struct counter *counter, const struct run_source *source)
{
    struct subtrees *tree = counter->tree;
    for (size_t i = 0; i < tree->count; i++)
        tree->nodes[i].own = 0;
    for (size_t i = 0; i < tree->count * tree->sum_count; i++)
        tree->sums[i] = EMPTY_SUM;
    tree->visits = counter->checksum = 0;
    counter->last_node = TOP;
    counter->source = source;
    if (states_parents(source))
        node_store_begin_lean(&counter->places, sizeof(struct place));
    else
        node_store_begin(&counter->places, sizeof(struct placed_level), true);
    bool done =
        read_run(source, TSB_DEPTH | tree->naming, tree->sum_count > 0, count_visits, counter);
    node_store_free(&counter->places);
    return done;
}

struct implied_reading {
    struct implied_fold fold;
    struct subtrees *tree;
};

static bool fold_implied(void *context, const struct weighted_batch *visits)
{
    struct implied_reading *reading = context;
    return implied_fold_add(&reading->fold, reading->tree, visits) &&
           !reading->fold.must_start_again;
}

static bool fold_implied_run(struct subtrees *tree, const struct run_source *source)
{
    for (bool is_first = true;; is_first = false) {
        struct implied_reading reading = {{.may_start_again = is_first}, tree};
        bool done =
            read_run(source, TSB_DEPTH | tree->naming, tree->sum_count > 0, fold_implied, &reading);
        bool starts_again = reading.fold.must_start_again;
        implied_fold_free(&reading.fold);
        if (!starts_again)
            return done;
        subtrees_empty(tree);
    }
}

bool subtrees_of_run(struct subtrees *tree, const struct run_source *source)
{
    if (!states_parents(source))
        return fold_implied_run(tree, source);
    struct counter counter = {tree, .least = least_wanted(tree->limits.share, source->visits)};
    bool done = (counter.least == 1 || find_large(source, counter.least, &counter.large)) &&
                count_run(&counter, source);
    free(counter.large.items);
    return done;
}

/* ---- By path ----
 *
 * The children of marked paths are counted apart. The counts are exact, and hold every wanted path,
 * once a reading finds no unmarked path that is large. The first marks go to the paths of nodes
 * that are fairly large on their own, which is most often enough. A path that is large only by
 * recurring is marked when that shows, and a further reading follows it down more eagerly. */

enum { SEED_MARGIN = 4, EAGERNESS = 16 };

static bool mark_large_nodes(struct counter *counter, const struct run_source *source)
{
    struct subtrees *tree = counter->tree, seeds = {0};
    struct subtree_limits limits = {tree->limits.share / (double)SEED_MARGIN, tree->limits.depth};
    uint32_t *paths = NULL;
    bool done = subtrees_begin(&seeds, tree->naming, limits, 0) &&
                subtrees_of_run(&seeds, source) && subtrees_finish(&seeds) &&
                (paths = allocate(seeds.count, sizeof *paths)) &&
                subtrees_reserve(tree, seeds.count);
    for (size_t i = 1; done && i < seeds.count; i++) {
        struct subtree *copy = &tree->nodes[tree->count++];
        *copy = seeds.nodes[i];
        copy->parent = paths[copy->parent];
        seeds.nodes[i].name = NULL;
        if ((done = merge_last(counter, source->run, &paths[i])))
            tree->nodes[paths[i]].marked = true;
    }
    free(paths);
    subtrees_free(&seeds);
    return done;
}

/* Counts the first of two runs, and sets its visits aside. */
static bool count_first(struct counter *counter, const struct run_source *source,
                        uint64_t **in_first, size_t *count)
{
    struct subtrees *tree = counter->tree;
    free(*in_first);
    *in_first = NULL;
    if (!count_run(counter, source) || !(*in_first = allocate(tree->count, sizeof **in_first)))
        return false;
    subtrees_add_up(tree);
    for (*count = 0; *count < tree->count; ++*count)
        (*in_first)[*count] = tree->nodes[*count].visits;
    return true;
}

static void set_thresholds(struct counter *counter, const struct run_source *source, bool eager)
{
    counter->least = least_wanted(counter->tree->limits.share, source->visits);
    counter->mark_at = eager ? counter->least / EAGERNESS + 1 : counter->least;
}

static bool count_paths(struct subtrees *tree, const struct run_source *sources, size_t count,
                        uint64_t **in_first, bool *same)
{
    struct counter counter = {tree, .by_path = true, .checks = count == 2};
    bool done = true;
    for (size_t i = 0; done && i < count; i++)
        done = least_wanted(tree->limits.share, sources[i].visits) == 1 ||
               mark_large_nodes(&counter, &sources[i]);
    for (bool eager = false, exact = false; done && !exact; eager = !eager) {
        size_t known = 0;
        counter.marked_late = false;
        set_thresholds(&counter, sources, eager);
        done = count == 1 || count_first(&counter, sources, in_first, &known);
        uint64_t first_checksum = counter.checksum;
        set_thresholds(&counter, &sources[count - 1], eager);
        done = done && count_run(&counter, &sources[count - 1]) &&
               (count == 1 || RESERVE(*in_first, known, tree->count));
        *same = counter.checksum == first_checksum;
        exact = !counter.marked_late;
    }
    dictionary_free(&counter.paths);
    buffer_free(&counter.key);
    return done;
}

bool subtrees_by_path(struct subtrees *tree, const struct run_source *source)
{
    bool unused;
    return count_paths(tree, source, 1, NULL, &unused);
}

bool subtrees_of_pair(struct subtrees *tree, const struct run_source pair[2], uint64_t **in_first,
                      bool *same)
{
    if (!count_paths(tree, pair, 2, in_first, same))
        return false;
    subtrees_add_up(tree);
    return true;
}
