#include "recording/hash_index.h"

static void insert(struct hash_index *index, struct index_slot slot)
{
    const size_t mask = index->slot_count - 1;
    size_t at = slot.hash & mask;
    while (index->slots[at].number)
        at = (at + 1) & mask;
    index->slots[at] = slot;
    index->count++;
}

static bool grow(struct hash_index *index)
{
    struct hash_index larger = {.slot_count = index->slot_count ? 2 * index->slot_count : 256};
    if (!(larger.slots = tsb_allocate(larger.slot_count * sizeof *larger.slots)))
        return false;
    for (size_t i = 0; i < index->slot_count; i++)
        if (index->slots[i].number)
            insert(&larger, index->slots[i]);
    tsb_release(index->slots);
    *index = larger;
    return true;
}

bool tsb_index_add(struct hash_index *index, uint32_t hash, uint32_t number)
{
    if (3 * index->count >= 2 * index->slot_count && !grow(index))
        return false;
    insert(index, (struct index_slot){hash, number + 1});
    return true;
}

void tsb_index_free(struct hash_index *index)
{
    tsb_release(index->slots);
    *index = (struct hash_index){0};
}
