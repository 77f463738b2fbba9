/* The general priority queue of best-first search: by priority, then tie key, then age.
 *
 * It is a binary heap, kept small by a ring of unsorted lists in front of it. Each list covers
 * a narrow band of priorities, and joins the heap when the search reaches that band. Whatever
 * the ring does not cover goes straight to the heap, so the order is exact for any priorities.
 */
#ifndef SEARCH_NODE_QUEUE_H
#define SEARCH_NODE_QUEUE_H

#include "search/successors.h"

enum { RING_BANDS = 1024, RING_WORDS = RING_BANDS / 64, LEAST_HEAP_FOR_RING = 16 };

/* A node waiting to be visited. Its state follows it in the queue's store. */
struct open_node {
    double g, h;
    uint32_t parent; /* a visit */
    uint32_t depth, move;
    uint32_t next; /* in its band */
};

struct ordering {
    double g_weight, h_weight;
    /* The low half of a rank is h and then the node's number, masked and flipped by these. */
    uint64_t tie_mask, tie_flip;
};

/* Priority, tie key and node number in one integer, so that one comparison orders two nodes. */
typedef __uint128_t node_rank;

struct node_queue {
    struct ordering ordering;
    char *nodes; /* numbered in order of arrival */
    size_t node_count, node_capacity;
    node_rank *heap;
    size_t heap_count, heap_capacity;

    double origin, scale; /* the band of a priority is (priority - origin) * scale */
    double first_band;    /* those before it have joined the heap */
    size_t ring_count;
    uint64_t occupied[RING_WORDS];
    uint32_t bands[RING_BANDS]; /* node 0, the root, never enters the ring, so 0 ends a list */
};

void node_queue_begin(struct node_queue *queue, struct ordering ordering);
MUST_CHECK bool node_queue_grow_store(struct run *run, struct node_queue *queue);
MUST_CHECK bool node_queue_grow_heap(struct run *run, struct node_queue *queue);
/* Fits the bands of an empty ring to the priorities in the heap. */
void node_queue_fit_ring(struct node_queue *queue);

ALWAYS_INLINE uint64_t bits_of(double real)
{
    uint64_t bits;
    memcpy(&bits, &real, sizeof bits);
    return bits;
}

ALWAYS_INLINE double real_of(uint64_t bits)
{
    double real;
    memcpy(&real, &bits, sizeof real);
    return real;
}

ALWAYS_INLINE double priority_of(const struct ordering *ordering, const struct open_node *node)
{
    /* An h that is ignored may be infinite. */
    return ordering->g_weight * node->g + (ordering->h_weight ? ordering->h_weight * node->h : 0);
}

/* The bits of reals that are not negative sort as the reals do. */
ALWAYS_INLINE node_rank rank_of(const struct ordering *ordering, const struct open_node *node,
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

ALWAYS_INLINE void sift_up(node_rank *heap, size_t at, node_rank rank)
{
    for (; at > 0 && rank < heap[(at - 1) / 2]; at = (at - 1) / 2)
        heap[at] = heap[(at - 1) / 2];
    heap[at] = rank;
}

ALWAYS_INLINE bool heap_push(struct run *run, struct node_queue *queue, node_rank rank)
{
    if (RARELY(queue->heap_count == queue->heap_capacity) && !node_queue_grow_heap(run, queue))
        return false;
    sift_up(queue->heap, queue->heap_count++, rank);
    return true;
}

/* The hole sinks all the way without a test that could be mispredicted, and the last rank,
 * which seldom belongs much higher, rises from there. */
ALWAYS_INLINE node_rank heap_pop(struct node_queue *queue)
{
    node_rank *heap = queue->heap, least = heap[0];
    size_t count = --queue->heap_count, hole = 0;
    for (size_t child = 1; child < count; child = 2 * hole + 1) {
        child += heap[child + 1] < heap[child];
        heap[hole] = heap[child];
        hole = child;
    }
    sift_up(heap, hole, heap[count]);
    return least;
}

/* Ranks the node that was stored last. */
ALWAYS_INLINE bool rank_node(struct run *run, struct node_queue *queue, struct open_node *node)
{
    uint32_t number = (uint32_t)(queue->node_count - 1);
    double band = band_of(queue, priority_of(&queue->ordering, node));
    if (!(band >= queue->first_band && band < queue->first_band + RING_BANDS))
        return heap_push(run, queue, rank_of(&queue->ordering, node, number));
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

/* Whether the least node of all may still be in the ring. */
ALWAYS_INLINE bool ring_is_due(const struct node_queue *queue)
{
    return queue->ring_count > 0 &&
           (queue->heap_count == 0 ||
            band_of(queue, real_of((uint64_t)(queue->heap[0] >> 64))) >= queue->first_band);
}

/* Of a queue that is not empty. NULL stops the run. */
ALWAYS_INLINE const struct open_node *take_least_node(const struct rules *rules, struct run *run,
                                                      struct node_queue *queue)
{
    if (RARELY(queue->ring_count == 0) && queue->heap_count >= LEAST_HEAP_FOR_RING)
        node_queue_fit_ring(queue);
    for (uint32_t number = ring_is_due(queue) ? take_band(queue) : 0; number != 0;) {
        const struct open_node *node = stored_node(rules, run, queue, number);
        if (!heap_push(run, queue, rank_of(&queue->ordering, node, number)))
            return NULL;
        queue->ring_count--;
        number = node->next;
    }
    return stored_node(rules, run, queue, (uint32_t)(heap_pop(queue) ^ queue->ordering.tie_flip));
}

#endif
