/* In depth-first order a subtree ends at the next visit that is no deeper than its root. Each block
 * lists its own large nodes, and the visits that may end subtrees from before it, so blocks can be
 * read on any thread and joined afterwards. */
#include "tree/ordered_layout.h"

#include "base/compiler.h"
#include "tree/stretch_edges.h"
#include "tree/visits.h"

#include <stdatomic.h>
#include <stdlib.h>

#define STILL_OPEN UINT64_MAX

enum {
    LEAST_STRETCH = 32, /* in a shorter one, following every visit beats finding its edges */
    ROOM_FOR_CHAINS = 6 /* times the budget, since a large node often has just one large child */
};

/* ---- Nodes whose subtrees may not have ended ---- */

/* The open nodes are a path. Each has STILL_OPEN as its end, and as its slot the value that
 * `deepest` had before it. */
struct growing_nodes {
    struct laid_nodes nodes;
    uint32_t deepest; /* one more than the index of the deepest open node, or 0 */
};

static bool make_room(struct growing_nodes *list, size_t more)
{
    struct laid_nodes *nodes = &list->nodes;
    return (nodes->count + more < NO_SLOT ||
            fail("the tree has too many large subtrees to list")) &&
           RESERVE_UNCLEARED(nodes->items, nodes->capacity, nodes->count + more);
}

ALWAYS_INLINE void open_node(struct growing_nodes *list, struct laid_node node)
{
    node.slot = list->deepest;
    list->nodes.items[list->nodes.count++] = node;
    list->deepest = (uint32_t)list->nodes.count;
}

/* For a visit at that depth and position. All that follows an open node is below it, and so is
 * dropped with it. */
ALWAYS_INLINE void close_nodes(struct growing_nodes *list, uint32_t depth, uint64_t position,
                               uint64_t least)
{
    while (list->deepest && list->nodes.items[list->deepest - 1].depth >= depth) {
        struct laid_node *node = &list->nodes.items[list->deepest - 1];
        if (position - node->start < least)
            list->nodes.count = list->deepest - 1;
        list->deepest = node->slot;
        node->end = position;
    }
}

/* Adds those that are open or large. There must be room; they may be the list's own. */
static void add_large(struct growing_nodes *list, const struct laid_node *nodes, size_t count,
                      uint64_t least)
{
    for (const struct laid_node *node = nodes; node < nodes + count; node++)
        if (node->end == STILL_OPEN)
            open_node(list, *node);
        else if (node->end - node->start >= least)
            list->nodes.items[list->nodes.count++] = *node;
}

/* ---- Reading a stretch of the run ---- */

struct node_search {
    struct growing_nodes found;
    _Atomic uint64_t least;
    uint32_t most_depth;

    /* For the first reading, which also shows whether the order is depth-first. */
    size_t budget;
    bool breaks_order, has_visits;
    uint32_t first_depth, last_depth;
    uint32_t deepest_end; /* of any block */
    uint64_t first_visit, last_visit;
    uint64_t absent; /* the latest parent that was shown not to be in the run */
};

/* A visit that is shallower than all before it in its block. */
struct closing_visit {
    uint64_t position;
    uint32_t depth;
};

/* A visit whose stated parent cannot be in its block, if the order is depth-first. */
struct outer_parent {
    uint64_t parent;
    uint64_t visit_before; /* the visit's neighbour, or TSB_NO_VISIT if it begins the block */
    uint32_t depth;
};

struct block_nodes {
    struct growing_nodes found;
    struct closing_visit *closing;
    size_t closing_count, closing_capacity;

    bool breaks_order, has_visits;
    uint32_t first_depth, least_depth, last_depth;
    uint64_t first_visit, last_visit;
    struct outer_parent *outer;
    size_t outer_count, outer_capacity;
    uint64_t *path; /* the latest visit at each depth, from least_depth down */
    size_t path_capacity;
};

static void free_block_nodes(void *part)
{
    struct block_nodes *block = part;
    free(block->found.nodes.items);
    free(block->closing);
    free(block->outer);
    free(block->path);
}

ALWAYS_INLINE void close_at_row(struct block_nodes *block, const struct ranked_batch *visits,
                                size_t row, uint64_t least)
{
    const uint32_t depth = visits->batch->depth[row];
    close_nodes(&block->found, depth, visits->rank + row, least);
    if (!block->closing_count || depth < block->closing[block->closing_count - 1].depth)
        block->closing[block->closing_count++] = (struct closing_visit){visits->rank + row, depth};
}

ALWAYS_INLINE void open_at_row(struct block_nodes *block, const struct ranked_batch *visits,
                               size_t row)
{
    const tsb_batch *batch = visits->batch;
    open_node(&block->found,
              (struct laid_node){visits->rank + row, STILL_OPEN, batch->visit[row],
                                 batch->depth[row] & TSB_MAX_DEPTH, batch->outcome[row], 0});
}

/* A subtree that begins and ends within a stretch of `least` visits is too small. */
static bool add_nodes(void *context, void *part, const struct ranked_batch *visits)
{
    struct node_search *search = context;
    struct block_nodes *block = part;
    const uint32_t *depths = visits->batch->depth, most_depth = search->most_depth;
    const uint64_t least = atomic_load_explicit(&search->least, memory_order_relaxed);
    const size_t count = visits->batch->count;
    if (!make_room(&block->found, count) ||
        !RESERVE_UNCLEARED(block->closing, block->closing_capacity, block->closing_count + count))
        return false;
    for (size_t row = 0; least < LEAST_STRETCH && row < count; row++) {
        if (depths[row] <= most_depth) {
            close_at_row(block, visits, row, least);
            open_at_row(block, visits, row);
        }
    }
    for (size_t first = 0, length; least >= LEAST_STRETCH && first < count; first += length) {
        struct stretch_edges edges;
        length = least < count - first ? (size_t)least : count - first;
        find_stretch_edges(depths + first, length, &edges);
        for (size_t i = 0; i < edges.closing_count; i++)
            close_at_row(block, visits, first + edges.closing[i], least);
        for (size_t i = edges.open_count; i-- > 0;)
            open_at_row(block, visits, first + edges.open[i]);
    }
    return true;
}

static bool merge_nodes(void *context, void *part)
{
    struct node_search *search = context;
    struct block_nodes *block = part;
    struct laid_nodes *added = &block->found.nodes;
    const uint64_t least = search->least;
    for (size_t i = 0; i < block->closing_count; i++)
        close_nodes(&search->found, block->closing[i].depth, block->closing[i].position, least);
    if (!make_room(&search->found, added->count))
        return false;
    add_large(&search->found, added->items, added->count, least);
    added->count = block->closing_count = block->found.deepest = 0;
    return true;
}

/* ---- Whether the order is depth-first ---- */

/* The depths have been checked. */
static bool check_parents(struct block_nodes *block, const tsb_batch *batch)
{
    if (!RESERVE_UNCLEARED(block->outer, block->outer_capacity,
                           block->outer_count + batch->count) ||
        !RESERVE_UNCLEARED(block->path, block->path_capacity,
                           block->last_depth - block->least_depth + 1 + batch->count))
        return false;
    bool differs = false;
    for (size_t row = 0; row < batch->count; row++) {
        const uint32_t depth = batch->depth[row];
        if (depth > block->least_depth) {
            differs |= batch->parent[row] != block->path[depth - block->least_depth - 1];
        } else if (!block->outer_count || depth < block->least_depth ||
                   batch->parent[row] != block->outer[block->outer_count - 1].parent) {
            block->outer[block->outer_count++] = (struct outer_parent){
                batch->parent[row], row ? batch->visit[row - 1] : block->last_visit, depth};
            block->least_depth = depth;
        }
        block->path[depth - block->least_depth] = batch->visit[row];
    }
    block->breaks_order = differs;
    return true;
}

static bool check_and_add_nodes(void *context, void *part, const struct ranked_batch *visits)
{
    struct block_nodes *block = part;
    const tsb_batch *batch = visits->batch;
    if (!block->has_visits) {
        block->has_visits = true;
        block->first_depth = block->least_depth = block->last_depth = batch->depth[0];
        block->first_visit = batch->visit[0];
        block->last_visit = TSB_NO_VISIT;
    }
    block->breaks_order = block->breaks_order || batch->depth[0] > block->last_depth + 1 ||
                          bounds_of_depths(batch->depth, batch->count).most_descent > 1;
    if (block->breaks_order)
        return true;
    if (batch->parent && !check_parents(block, batch))
        return false;
    block->last_depth = batch->depth[batch->count - 1];
    block->last_visit = batch->visit[batch->count - 1];
    return add_nodes(context, part, visits);
}

/* It may say no of one that is absent, which costs only time and memory. */
static bool is_absent(struct node_search *search, const struct outer_parent *outer)
{
    uint64_t before =
        outer->visit_before == TSB_NO_VISIT ? search->last_visit : outer->visit_before;
    if (outer->parent > before && outer->parent != TSB_NO_VISIT)
        search->absent = outer->parent;
    return outer->parent == TSB_NO_VISIT || outer->parent < search->first_visit ||
           outer->parent == search->absent;
}

static bool continues_order(struct node_search *search, const struct block_nodes *block)
{
    if (!search->has_visits) {
        search->has_visits = true;
        search->first_depth = search->last_depth = block->first_depth;
        search->first_visit = search->last_visit = block->first_visit;
    }
    if (block->breaks_order || block->first_depth > search->last_depth + 1)
        return false;
    const struct laid_node *nodes = search->found.nodes.items;
    uint32_t open = search->found.deepest;
    for (size_t i = 0; i < block->outer_count; i++) {
        const struct outer_parent *outer = &block->outer[i];
        while (open && nodes[open - 1].depth >= outer->depth)
            open = nodes[open - 1].slot;
        if (open ? nodes[open - 1].visit != outer->parent : !is_absent(search, outer))
            return false;
    }
    search->last_depth = block->last_depth;
    search->last_visit = block->last_visit;
    return true;
}

/* ---- The first reading ---- */

/* A path's nodes cannot be dropped while they are open, so the tree's depth comes on top. */
static bool check_and_merge_nodes(void *context, void *part)
{
    struct node_search *search = context;
    struct block_nodes *block = part;
    search->breaks_order = !continues_order(search, block);
    block->has_visits = false;
    block->outer_count = 0;
    if (search->breaks_order || !merge_nodes(context, part))
        return false;
    struct laid_nodes *nodes = &search->found.nodes;
    if (search->last_depth > search->deepest_end)
        search->deepest_end = search->last_depth;
    if (nodes->count > ROOM_FOR_CHAINS * search->budget + 2 * (size_t)search->deepest_end &&
        search->least < TSB_MAX_COUNT) {
        size_t count = nodes->count;
        nodes->count = search->found.deepest = 0;
        search->least *= 2U;
        add_large(&search->found, nodes->items, count, search->least);
    }
    return true;
}

bool ordered_layout_build(struct ordered_layout *layout, struct run_blocks *blocks, size_t budget,
                          const struct block_task *other, bool *is_depth_first)
{
    struct node_search search = {
        .least = 1, .most_depth = TSB_MAX_DEPTH, .budget = budget, .absent = TSB_NO_VISIT};
    while (blocks->visits / search.least > budget)
        search.least *= 2U;
    const struct block_task tasks[] = {{&search, sizeof(struct block_nodes), check_and_add_nodes,
                                        check_and_merge_nodes, free_block_nodes},
                                       *other};
    const struct block_reading reading = {&(struct interval){0, blocks->visits}, 1,
                                          TSB_DEPTH | TSB_OUTCOME | TSB_PARENT, .tasks = tasks,
                                          .task_count = COUNT_OF(tasks)};
    if (!(*is_depth_first = run_blocks_read(blocks, &reading))) {
        free(search.found.nodes.items);
        return search.breaks_order;
    }
    close_nodes(&search.found, 0, blocks->visits, search.least);
    *layout = (struct ordered_layout){search.found.nodes, search.least, search.first_depth};
    for (uint32_t slot = 0; slot < layout->kept.count; slot++)
        layout->kept.items[slot].slot = slot;
    return true;
}

/* ---- Finding nodes ---- */

size_t kept_before(const struct ordered_layout *layout, uint64_t position)
{
    return visits_before(layout->kept.items, layout->kept.count, sizeof(struct laid_node),
                         position);
}

/* Those that start before `before`, end after `after` and are large enough. */
static bool find_kept(const struct ordered_layout *layout, uint64_t after, uint64_t before,
                      uint64_t least, struct laid_nodes *found)
{
    const struct laid_node *end = layout->kept.items + kept_before(layout, before);
    for (const struct laid_node *node = layout->kept.items; node < end;) {
        const uint64_t size = node->end - node->start;
        if (node->end > after && size >= least) {
            if (!laid_nodes_add(found, *node++))
                return false;
        } else {
            /* On to the first that is not below it. */
            size_t left = (size_t)(end - node);
            node += visits_before(node, size < left ? (size_t)size : left, sizeof *node, node->end);
        }
    }
    return true;
}

/* Adds the large nodes that overlap the window and start at `first` or later. One that is not kept
 * ends soon after the window. `most_depth` needs a `least` of 1. */
static bool find_by_reading(const struct ordered_layout *layout, struct run_blocks *blocks,
                            uint64_t first, struct interval window, uint64_t least,
                            uint32_t most_depth, struct laid_nodes *found)
{
    const bool reaches_end = blocks->visits - window.end <= layout->least;
    const struct interval read = {first, reaches_end ? blocks->visits : window.end + layout->least};
    struct node_search search = {.least = least, .most_depth = most_depth};
    const struct block_task task = {&search, sizeof(struct block_nodes), add_nodes, merge_nodes,
                                    free_block_nodes};
    bool done = run_blocks_read(
        blocks, &(struct block_reading){&read, 1, TSB_DEPTH | TSB_OUTCOME, 0, &task, 1, false});
    if (reaches_end)
        close_nodes(&search.found, 0, blocks->visits, least);
    for (size_t i = 0; done && i < search.found.nodes.count; i++) {
        struct laid_node node = search.found.nodes.items[i];
        if (node.start < first || node.start >= window.end || node.end <= window.first)
            continue;
        node.slot = NO_SLOT;
        done = laid_nodes_add(found, node.end - node.start < layout->least
                                         ? node
                                         : layout->kept.items[kept_before(layout, node.start)]);
    }
    free(search.found.nodes.items);
    return done;
}

bool ordered_layout_find(const struct ordered_layout *layout, struct run_blocks *blocks,
                         struct interval window, uint64_t least, struct laid_nodes *found)
{
    if (least >= layout->least)
        return find_kept(layout, window.first, window.end, least, found);
    const uint64_t first = window.first > layout->least ? window.first - layout->least : 0;
    return find_kept(layout, window.first, first, least, found) &&
           find_by_reading(layout, blocks, first, window, least, TSB_MAX_DEPTH, found);
}

bool ordered_layout_children(const struct ordered_layout *layout, struct run_blocks *blocks,
                             const struct laid_node *parent, size_t most, struct laid_nodes *found)
{
    enum { READ_AT_ONCE = 1 << 18 };
    const uint64_t end = parent ? parent->end : blocks->visits;
    const uint32_t most_depth = parent ? parent->depth + 1U : layout->first_depth;
    struct laid_nodes small = {0};
    bool done = true;
    for (uint64_t next = parent ? parent->start + 1 : 0; done && most && next < end;) {
        size_t slot = kept_before(layout, next);
        uint64_t large = slot < layout->kept.count ? layout->kept.items[slot].start : end;
        uint64_t stop = large < end ? large : end;
        const struct interval window = {next,
                                        stop - next < READ_AT_ONCE ? stop : next + READ_AT_ONCE};
        small.count = 0;
        done = large == next ? laid_nodes_add(&small, layout->kept.items[slot])
                             : find_by_reading(layout, blocks, next, window, 1, most_depth, &small);
        for (size_t i = 0; done && most && i < small.count; i++) {
            if (small.items[i].start == next) {
                done = laid_nodes_add(found, small.items[i]);
                next = small.items[i].end;
                most--;
            }
        }
    }
    free(small.items);
    return done;
}
