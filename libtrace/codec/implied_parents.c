#include "codec/implied_parents.h"

#include "vectorised.h"

/* Slot d is the parent of depth d, so slot 0 stays TSB_NO_VISIT for the roots. */
static uint64_t *slots_down_to(struct implied_parents *implied, uint32_t depth)
{
    struct bytes *latest = &implied->latest;
    size_t known = ITEM_COUNT(uint64_t, *latest), needed = (size_t)depth + 2;
    if (needed > known) {
        if (!tsb_bytes_room(latest, (needed - known) * sizeof(uint64_t)))
            return NULL;
        for (size_t i = known; i < needed; i++)
            ITEMS(uint64_t, *latest)[i] = implied->find && i ? PARENT_NOT_READ : TSB_NO_VISIT;
        latest->size = needed * sizeof(uint64_t);
    }
    return ITEMS(uint64_t, *latest);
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
    bool is_usual = parents && !implied->find;
    for (size_t i = 0; is_usual && i < in.count; i++) {
        parents[i] = slots[in.depth[i]];
        if (tsb_is_visit(in.outcome[i]))
            slots[in.depth[i] + 1] = in.visit[i];
    }
    for (size_t i = 0; !is_usual && i < in.count; i++) {
        uint32_t depth = in.depth[i];
        if (parents && slots[depth] == PARENT_NOT_READ &&
            !implied->find(implied->context, slots, ITEM_COUNT(uint64_t, implied->latest), depth))
            return false;
        if (parents)
            parents[i] = slots[depth];
        if (tsb_is_visit(in.outcome[i]))
            slots[depth + 1] = in.visit[i];
    }
    return true;
}
