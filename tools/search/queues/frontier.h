/* The open list and closed set of a best-first search. frontier_put and frontier_take hide which
 * queue holds the open list: buckets for puzzles, a plain array for breadth-first search, or else
 * the general queue. */
#ifndef SEARCH_FRONTIER_H
#define SEARCH_FRONTIER_H

#include "search/marks.h"
#include "search/queues/bucket_queue.h"
#include "search/queues/node_queue.h"

enum queue_kind { QUEUE_RANKED, QUEUE_IN_ORDER, QUEUE_BUCKETS };
enum { PREFETCH_DISTANCE = 8, MARK_VISITED = 1 };

struct frontier {
    enum queue_kind kind;
    bool closed_set, reopens;
    /* Under a depth limit the cheapest path to a state may be too deep to reach a goal. So in place
     * of the closed set, each state lists the paths to it that none beats in cost and depth. */
    bool lists_paths;
    uint32_t path_count;
    /* Duplicates are found as they leave the queue, not as they enter. The visits are the
     * same, and nodes that never leave cost no look into a table far larger than the cache. */
    bool checks_late;
    uint64_t cost_mask; /* 0 if a cheaper path to a state is of no interest */
    uint64_t noise;     /* in a mark */
    struct marks marks;

    size_t taken;                                  /* of QUEUE_IN_ORDER */
    size_t g_factor, h_factor, tie_mask, tie_flip; /* of QUEUE_BUCKETS */
    struct bucket_queue buckets;
    struct node_queue queue;
};

ALWAYS_INLINE bool suits_buckets(const struct rules *rules)
{
    return rules->shape == SHAPE_PUZZLE && rules->unit_costs && rules->small_moves;
}

ALWAYS_INLINE bool uses_buckets(const struct rules *rules, const struct frontier *frontier)
{
    return suits_buckets(rules) && frontier->kind == QUEUE_BUCKETS;
}

/* A state's mark holds the cost of the best path to it, such that a cheaper path has a greater
 * mark and any path beats none. Its lowest bit is MARK_VISITED. */
ALWAYS_INLINE uint64_t mark_of_cost(const struct frontier *frontier, double g)
{
    return ~(bits_of(g) & frontier->cost_mask) << 1;
}

ALWAYS_INLINE bool beats_mark(const struct frontier *frontier, double g, uint64_t mark)
{
    return mark_of_cost(frontier, g) - frontier->noise > mark;
}

ALWAYS_INLINE bool is_overtaken(const struct frontier *frontier, double g, uint64_t mark)
{
    return (mark_of_cost(frontier, g) | MARK_VISITED) < mark;
}

ALWAYS_INLINE bool put_in_bucket(const struct rules *rules, struct run *run,
                                 struct frontier *frontier, const struct open_node *node,
                                 const void *state)
{
    size_t h = (uint32_t)node->h;
    size_t priority = frontier->g_factor * node->depth + frontier->h_factor * h;
    size_t key = priority * TIE_KEYS + ((h & frontier->tie_mask) ^ frontier->tie_flip);
    if (frontier->checks_late && key / 64 <= frontier->buckets.least_word)
        prefetch_mark(rules, run, &frontier->marks, state);
    struct bucket_entry *entry = add_entry(rules, run, &frontier->buckets, key);
    if (!entry)
        return false;
    entry->parent = node->parent;
    entry->depth_and_move = node->depth << 8 | (uint8_t)node->move;
    memcpy(entry->state, state, state_size_of(rules, run));
    return true;
}

ALWAYS_INLINE void take_from_bucket(const struct rules *rules, const struct run *run,
                                    struct frontier *frontier, struct open_node *node, void *state)
{
    struct bucket_queue *queue = &frontier->buckets;
    size_t key = least_key(queue);
    const struct bucket_entry *entry = peek_entry(rules, run, queue, key, PREFETCH_DISTANCE);
    if (entry && frontier->closed_set)
        prefetch_mark(rules, run, &frontier->marks, entry->state);
    entry = take_entry(rules, run, queue, key);
    memcpy(state, entry->state, state_size_of(rules, run));
    node->parent = entry->parent;
    node->depth = entry->depth_and_move >> 8;
    node->move = node->depth ? (uint8_t)entry->depth_and_move : NO_MOVE;
    node->g = node->depth;
    node->h = frontier->tie_mask ? (uint8_t)(key ^ frontier->tie_flip)
                                 : rules->estimate(run->space, state);
}

ALWAYS_INLINE bool frontier_put(const struct rules *rules, struct run *run,
                                struct frontier *frontier, const struct open_node *node,
                                const void *state)
{
    if (uses_buckets(rules, frontier))
        return put_in_bucket(rules, run, frontier, node, state);
    struct open_node *stored = store_node(rules, run, &frontier->queue, node, state);
    return stored &&
           (frontier->kind == QUEUE_IN_ORDER || place_node(run, &frontier->queue, stored));
}

/* Ranks the ring's first band. On a map, half its nodes have been overtaken by now, and it
 * costs less to leave them out here than to sort them. */
ALWAYS_INLINE bool rank_band(const struct rules *rules, struct run *run, struct frontier *frontier)
{
    struct node_queue *queue = &frontier->queue;
    struct rank_array *stack = &queue->ranks.stack;
    if (RARELY(stack->count > 0) && !ranks_spill_stack(run, &queue->ranks))
        return false;
    size_t listed = 0;
    for (uint32_t number = take_band(queue); number != 0; listed++) {
        const struct open_node *node = stored_node(rules, run, queue, number);
        if (!ranks_have_room(run, &queue->ranks))
            return false;
        stack->items[stack->count] = rank_of(&queue->ordering, node, number);
        stack->count +=
            !rules->numbered || !frontier->closed_set ||
            !is_overtaken(frontier, node->g, *find_mark(rules, run, &frontier->marks, node + 1));
        number = node->next;
    }
    queue->ring_count -= listed;
    return stack->count < 2 || ranks_sort_stack(run, &queue->ranks);
}

enum taking { TAKEN, NONE_LEFT, STOPPED };

ALWAYS_INLINE enum taking take_least(const struct rules *rules, struct run *run,
                                     struct frontier *frontier, size_t *number)
{
    struct node_queue *queue = &frontier->queue;
    if (RARELY(queue->ring_count == 0) && queue->ranks.heap.count >= LEAST_HEAP_FOR_RING)
        node_queue_fit_ring(queue);
    node_rank least;
    while (ring_is_due(queue, least = ranks_least(&queue->ranks)))
        if (!rank_band(rules, run, frontier))
            return STOPPED;
    if (RARELY(least == NO_RANK))
        return NONE_LEFT;
    ranks_remove(&queue->ranks, least);
    *number = (uint32_t)(least ^ queue->ordering.tie_flip);
    return TAKEN;
}

ALWAYS_INLINE enum taking frontier_take(const struct rules *rules, struct run *run,
                                        struct frontier *frontier, struct open_node *node,
                                        void *state)
{
    if (uses_buckets(rules, frontier)) {
        if (frontier->buckets.count == 0)
            return NONE_LEFT;
        take_from_bucket(rules, run, frontier, node, state);
        return TAKEN;
    }
    size_t number = frontier->taken;
    enum taking taking = frontier->kind == QUEUE_RANKED ? take_least(rules, run, frontier, &number)
                         : frontier->taken++ < frontier->queue.node_count ? TAKEN
                                                                          : NONE_LEFT;
    if (taking == TAKEN) {
        const struct open_node *stored = stored_node(rules, run, &frontier->queue, number);
        *node = *stored;
        memcpy(state, stored + 1, state_size_of(rules, run));
    }
    return taking;
}

#endif
