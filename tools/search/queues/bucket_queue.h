/* The priority queue for puzzles, whose priorities and estimates are small whole numbers:
 * one first-in, first-out list for each key. It gives the order of the general queue, in
 * constant time and in a third of the memory, since the key says most of what a node is. */
#ifndef SEARCH_BUCKET_QUEUE_H
#define SEARCH_BUCKET_QUEUE_H

#include "search/successors.h"

enum { TIE_KEYS = 256, CHUNK_ENTRIES = 128 };

/* Lists are chains of chunks. The first entry of a chunk is no node: its `parent` is the
 * position of the next chunk. */
struct bucket_entry {
    uint32_t parent;
    uint32_t depth_and_move; /* 24 and 8 bits */
    uint64_t state[];
};

struct bucket {
    uint32_t head, tail; /* positions of entries; both 0 until it has a chunk */
};

/* Start from {0}. A key is priority * TIE_KEYS + tie key. */
struct bucket_queue {
    char *entries;
    struct bucket *buckets;
    uint64_t *occupied;
    size_t key_count, count;
    size_t least_word; /* no earlier word of `occupied` has a bit set */
    uint32_t chunks_made, free_chunk;
};

/* Makes room for an entry at the tail of that key's list. */
MUST_CHECK bool bucket_queue_grow(struct run *run, struct bucket_queue *queue, size_t key);

ALWAYS_INLINE struct bucket_entry *entry_at(const struct rules *rules, const struct run *run,
                                            const struct bucket_queue *queue, size_t position)
{
    size_t stride = size_with_state(rules, run, sizeof(struct bucket_entry));
    return (void *)(queue->entries + position * stride);
}

/* Returns the entry to fill in. NULL stops the run. */
ALWAYS_INLINE struct bucket_entry *add_entry(const struct rules *rules, struct run *run,
                                             struct bucket_queue *queue, size_t key)
{
    if (RARELY(key >= queue->key_count || queue->buckets[key].tail % CHUNK_ENTRIES == 0) &&
        !bucket_queue_grow(run, queue, key))
        return NULL;
    queue->occupied[key / 64] |= UINT64_C(1) << key % 64;
    queue->least_word = key / 64 < queue->least_word ? key / 64 : queue->least_word;
    queue->count++;
    return entry_at(rules, run, queue, queue->buckets[key].tail++);
}

/* Of a queue that is not empty. */
ALWAYS_INLINE size_t least_key(struct bucket_queue *queue)
{
    while (queue->occupied[queue->least_word] == 0)
        queue->least_word++;
    return queue->least_word * 64 + (size_t)__builtin_ctzll(queue->occupied[queue->least_word]);
}

/* The entry that many places behind the first of its list, or NULL if it is not at hand. */
ALWAYS_INLINE const struct bucket_entry *peek_entry(const struct rules *rules,
                                                    const struct run *run,
                                                    const struct bucket_queue *queue, size_t key,
                                                    uint32_t places)
{
    struct bucket bucket = queue->buckets[key];
    if (bucket.tail - bucket.head <= places ||
        bucket.head % CHUNK_ENTRIES + places >= CHUNK_ENTRIES)
        return NULL;
    return entry_at(rules, run, queue, bucket.head + places);
}

/* The first entry of a list that is not empty. It lasts until the next is added. */
ALWAYS_INLINE const struct bucket_entry *
take_entry(const struct rules *rules, const struct run *run, struct bucket_queue *queue, size_t key)
{
    struct bucket *bucket = &queue->buckets[key];
    uint32_t position = bucket->head++, chunk = position - position % CHUNK_ENTRIES;
    queue->count--;
    if (bucket->head == bucket->tail) {
        bucket->head = bucket->tail = chunk + 1;
        queue->occupied[key / 64] &= ~(UINT64_C(1) << key % 64);
    } else if (RARELY(bucket->head % CHUNK_ENTRIES == 0)) {
        uint32_t *next = &entry_at(rules, run, queue, chunk)->parent;
        bucket->head = *next + 1;
        *next = queue->free_chunk;
        queue->free_chunk = chunk;
    }
    return entry_at(rules, run, queue, position);
}

#endif
