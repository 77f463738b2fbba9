/* Finds the number of an item by its hash. The items themselves lie in an array of the caller's. */
#ifndef TSB_RECORDING_HASH_INDEX_H
#define TSB_RECORDING_HASH_INDEX_H

#include "container/bytes.h"

#define NOT_INDEXED UINT32_MAX

struct index_slot {
    uint32_t hash, number; /* plus one, or 0 in an empty slot */
};

/* Start from {0}. */
struct hash_index {
    struct index_slot *slots;
    size_t count, slot_count;
};

static inline uint32_t hash_of_word(uint64_t word)
{
    word *= 0x9e3779b97f4a7c15U;
    return (uint32_t)((word ^ word >> 32) * 0xd6e8feb86659fd93U >> 32);
}

/* The number of the item that `matches` the key, or NOT_INDEXED. */
static inline uint32_t index_find(const struct hash_index *index, uint32_t hash,
                                  bool (*matches)(const void *key, uint32_t number),
                                  const void *key)
{
    for (size_t at = hash; index->count; at++) {
        struct index_slot slot = index->slots[at & (index->slot_count - 1)];
        if (!slot.number || (slot.hash == hash && matches(key, slot.number - 1)))
            return slot.number - 1;
    }
    return NOT_INDEXED;
}

/* False when out of memory. */
bool tsb_index_add(struct hash_index *index, uint32_t hash, uint32_t number);

/* Leaves it empty, and ready for use. */
void tsb_index_free(struct hash_index *index);

#endif
