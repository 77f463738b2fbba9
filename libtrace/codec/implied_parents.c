#include "codec/implied_parents.h"

#include "vectorised.h"

/* Slot d is the parent of depth d, so slot 0 stays TSB_NO_VISIT for the roots. */
static uint64_t *slots_down_to(struct implied_parents *implied, uint32_t depth)
{
    struct bytes *latest = &implied->latest;
    size_t needed = ((size_t)depth + 2) * sizeof(uint64_t);
    if (needed > latest->size) {
        uint8_t *room = tsb_bytes_room(latest, needed - latest->size);
        if (!room)
            return NULL;
        memset(room, 0xff, needed - latest->size);
        latest->size = needed;
    }
    return (void *)latest->bytes;
}

VECTORISED bool tsb_imply_parents(struct implied_parents *implied, const tsb_batch *events,
                                  uint64_t *parents)
{
    const tsb_batch in = *events;
    uint32_t deepest = 0;
    for (size_t i = 0; i < in.count; i++)
        deepest = in.depth[i] > deepest ? in.depth[i] : deepest;
    uint64_t *slots = slots_down_to(implied, deepest);
    if (!slots)
        return false;
    for (size_t i = 0; i < in.count; i++) {
        parents[i] = slots[in.depth[i]];
        if (tsb_is_visit(in.outcome[i]))
            slots[in.depth[i] + 1] = in.visit[i];
    }
    return true;
}
