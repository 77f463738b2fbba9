#include "search/queues/bucket_queue.h"

static bool add_keys(struct run *run, struct bucket_queue *queue, size_t key)
{
    size_t old = queue->key_count, count = (key / TIE_KEYS + 1) * TIE_KEYS;
    queue->buckets = run_reserve(run, REGION_QUEUE, count * sizeof *queue->buckets);
    queue->occupied = run_reserve(run, REGION_QUEUE_FRONT, count / 8);
    if (!queue->buckets || !queue->occupied)
        return false;
    memset(queue->buckets + old, 0, (count - old) * sizeof *queue->buckets);
    memset(queue->occupied + old / 64, 0, (count - old) / 8);
    queue->key_count = count;
    return true;
}

/* Position 0 is never a chunk's, so it ends the free list and stands for failure. */
static uint32_t new_chunk(struct run *run, struct bucket_queue *queue)
{
    uint32_t chunk = queue->free_chunk;
    if (chunk != 0) {
        queue->free_chunk = entry_at(run->rules, run, queue, chunk)->parent;
        return chunk;
    }
    size_t end = ((size_t)queue->chunks_made + 2) * CHUNK_ENTRIES;
    if (end > UINT32_MAX)
        return run_exceed_memory(run);
    size_t stride = size_with_state(run->rules, run, sizeof(struct bucket_entry));
    queue->entries = run_reserve(run, REGION_NODES, end * stride);
    return queue->entries ? ++queue->chunks_made * CHUNK_ENTRIES : 0;
}

bool bucket_queue_grow(struct run *run, struct bucket_queue *queue, size_t key)
{
    if (key >= queue->key_count && !add_keys(run, queue, key))
        return false;
    uint32_t chunk = new_chunk(run, queue);
    if (chunk == 0)
        return false;
    struct bucket *bucket = &queue->buckets[key];
    if (bucket->tail == 0)
        bucket->head = chunk + 1;
    else
        entry_at(run->rules, run, queue, bucket->tail - CHUNK_ENTRIES)->parent = chunk;
    bucket->tail = chunk + 1;
    return true;
}
