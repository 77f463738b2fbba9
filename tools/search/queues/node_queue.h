/* The general priority queue of best-first search: by priority, then tie key, then age.
 *
 * A ring of unsorted lists holds most nodes. Each list covers a narrow band of priorities, and
 * is ranked only when the search reaches that band. Whatever the ring does not cover is ranked
 * at once, so the order is exact for any priorities.
 */
#ifndef SEARCH_NODE_QUEUE_H
#define SEARCH_NODE_QUEUE_H

#include "search/queues/ranks.h"
#include "search/successors.h"

enum { RING_BANDS = 1024, RING_WORDS = RING_BANDS / 64, LEAST_HEAP_FOR_RING = 16 };

/* A node waiting to be visited. Its state follows it in the queue's store. */
struct open_node {
    double g, h;
    uint32_t parent; /* a visit */
    uint32_t depth, move;
    uint32_t next; /* in its band */
};

struct queue_order {
    double g_weight, h_weight;
    /* The low half of a rank is h and then the node's number, masked and flipped by these. */
    uint64_t tie_mask, tie_flip;
};

struct node_queue {
    struct queue_order ordering;
    char *nodes; /* numbered in order of arrival */
    size_t node_count, node_capacity;
    struct ranks ranks;

    double origin, scale; /* the band of a priority is (priority - origin) * scale */
    double first_band;    /* those before it have been ranked */
    size_t ring_count;
    uint64_t occupied[RING_WORDS];
    uint32_t bands[RING_BANDS]; /* node 0, the root, never enters the ring, so 0 ends a list */
};

void node_queue_begin(struct node_queue *queue, struct queue_order ordering);
MUST_CHECK bool node_queue_grow_store(struct run *run, struct node_queue *queue);
/* Fits the bands of an empty ring to the priorities in the heap. */
void node_queue_fit_ring(struct node_queue *queue);

ALWAYS_INLINE uint64_t bits_of(double real)
{
    uint64_t bits;
    memcpy(&bits, &real, sizeof bits);
    return bits;
}

ALWAYS_INLINE double priority_in(node_rank rank)
{
    uint64_t bits = (uint64_t)(rank >> 64);
    double priority;
    memcpy(&priority, &bits, sizeof priority);
    return priority;
}

ALWAYS_INLINE double priority_of(const struct queue_order *ordering, const struct open_node *node)
{
    /* An h that is ignored may be infinite. */
    return ordering->g_weight * node->g +
           (ordering->h_weight > 0 ? ordering->h_weight * node->h : 0);
}

/* The bits of reals that are not negative sort as the reals do. */
ALWAYS_INLINE node_rank rank_of(const struct queue_order *ordering, const struct open_node *node,
                                uint32_t number)
{
    uint64_t tie = (bits_of(node->h) << 1 & ordering->tie_mask) | number;
    return (node_rank)bits_of(priority_of(ordering, node)) << 64 | (tie ^ ordering->tie_flip);
}

ALWAYS_INLINE double band_of(const struct node_queue *queue, double priority)
{
    return (priority - queue->origin) * queue->scale;
}

ALWAYS_INLINE struct open_node *stored_node(const struct rules *rules, const struct run *run,
                                            const struct node_queue *queue, size_t number)
{
    return (void *)(queue->nodes + number * size_with_state(rules, run, sizeof(struct open_node)));
}

/* Stores a node without ranking it. NULL stops the run. */
ALWAYS_INLINE struct open_node *store_node(const struct rules *rules, struct run *run,
                                           struct node_queue *queue, const struct open_node *node,
                                           const void *state)
{
    if (RARELY(queue->node_count == queue->node_capacity) && !node_queue_grow_store(run, queue))
        return NULL;
    struct open_node *stored = stored_node(rules, run, queue, queue->node_count++);
    *stored = *node;
    memcpy(stored + 1, state, state_size_of(rules, run));
    return stored;
}

/* Puts the node that was stored last in its band, or else ranks it. */
ALWAYS_INLINE bool place_node(struct run *run, struct node_queue *queue, struct open_node *node)
{
    uint32_t number = (uint32_t)(queue->node_count - 1);
    double band = band_of(queue, priority_of(&queue->ordering, node));
    if (!(band >= queue->first_band && band < queue->first_band + (double)RING_BANDS))
        return ranks_add(run, &queue->ranks, rank_of(&queue->ordering, node, number));
    size_t slot = (size_t)(int64_t)band % RING_BANDS;
    node->next = queue->bands[slot];
    queue->bands[slot] = number;
    queue->occupied[slot / 64] |= UINT64_C(1) << slot % 64;
    queue->ring_count++;
    return true;
}

/* Takes the first list from the ring. */
ALWAYS_INLINE uint32_t take_band(struct node_queue *queue)
{
    size_t band = (size_t)(int64_t)queue->first_band;
    uint64_t ahead;
    while (!(ahead = queue->occupied[band / 64 % RING_WORDS] >> band % 64))
        band = (band | 63) + 1;
    band += (size_t)__builtin_ctzll(ahead);
    queue->first_band = (double)(int64_t)(band + 1);
    queue->occupied[band / 64 % RING_WORDS] &= ~(UINT64_C(1) << band % 64);
    uint32_t first = queue->bands[band % RING_BANDS];
    queue->bands[band % RING_BANDS] = 0;
    return first;
}

/* Whether the ring may hold a node that comes before this rank. */
ALWAYS_INLINE bool ring_is_due(const struct node_queue *queue, node_rank least)
{
    /* NO_RANK's priority is NaN. */
    return !(band_of(queue, priority_in(least)) < queue->first_band) && queue->ring_count > 0;
}

#endif
