#include "search/queues/node_queue.h"

void node_queue_begin(struct node_queue *queue, struct queue_order ordering)
{
    /* Until the ring is fitted, every priority is in band 0, and so is ranked at once. */
    *queue = (struct node_queue){.ordering = ordering, .first_band = 1};
}

bool node_queue_grow_store(struct run *run, struct node_queue *queue)
{
    size_t stride = size_with_state(run->rules, run, sizeof(struct open_node));
    if (queue->node_count == UINT32_MAX)
        return run_exceed_memory(run);
    queue->nodes = run_reserve(run, REGION_NODES, (queue->node_count + 1) * stride);
    size_t capacity = run->workspace->regions[REGION_NODES].size / stride;
    queue->node_capacity = capacity < UINT32_MAX ? capacity : UINT32_MAX;
    return queue->nodes;
}

void node_queue_fit_ring(struct node_queue *queue)
{
    /* A few of the heap's leaves show well enough how far the priorities spread. */
    const struct rank_array *heap = &queue->ranks.heap;
    double spread = 0;
    queue->origin = priority_in(heap->items[0]);
    for (size_t i = heap->count - LEAST_HEAP_FOR_RING / 2; i < heap->count; i++)
        spread = fmax(spread, priority_in(heap->items[i]) - queue->origin);
    queue->scale = spread > 0 ? (double)RING_BANDS / (2 * spread) : 0;
    queue->first_band = 1;
}
