/* What the checker keeps of each visit where parents are stated, in 16 bytes if floats hold the
 * costs and otherwise in 24, and in 8 more with states. Visits are packed a batch at a time, before
 * they are judged. From the first that does not fit, the caller must keep the rest itself. */
#ifndef ANALYSIS_CHECK_PACKED_VISITS_H
#define ANALYSIS_CHECK_PACKED_VISITS_H

#include "tree/nodes.h"

#include <string.h>

/* A visit in full. */
struct checked_node {
    struct tree_node node;
    double g, h;
    uint32_t depth;
    uint32_t state_key; /* as in its event; if 0, the store has the state */
};

/* Either is followed by the state's key, if there are keys. */
struct narrow_visit {
    uint32_t distance; /* back to the parent, or 0 if there is none */
    uint32_t depth;
    float g, h;
};

struct wide_visit {
    uint32_t distance, depth;
    double g, h;
};

/* Start from {0}, and free the store. */
struct packed_visits {
    struct node_store store;
    uint64_t first, count; /* their numbers have no gaps */
    bool is_wide, has_keys, is_closed;
};

/* Packs the visits among the events, or else closes. The first batch decides the form. */
MUST_CHECK bool pack_visits(struct packed_visits *packed, const tsb_batch *events, bool has_states);

/* Gives up a packed visit and all after it. */
static inline void close_packing_at(struct packed_visits *packed, uint64_t visit)
{
    packed->count = visit - packed->first;
    packed->is_closed = true;
}

static inline bool is_packed(const struct packed_visits *packed, uint64_t visit)
{
    return visit - packed->first < packed->count;
}

/* Where the state's key lies in a visit's bytes. */
static inline size_t key_offset(const struct packed_visits *packed)
{
    return packed->is_wide ? sizeof(struct wide_visit) : sizeof(struct narrow_visit);
}

/* For a visit that is packed, with keys. */
MUST_CHECK static inline bool pack_state_key(struct packed_visits *packed, uint64_t visit,
                                             uint32_t key)
{
    char *bytes = node_store_at(&packed->store, visit - packed->first);
    return bytes && memcpy(bytes + key_offset(packed), &key, sizeof key);
}

/* Fills in `node` with a visit that is packed, and returns it. NULL on failure. */
static inline const struct checked_node *unpack_visit(struct packed_visits *packed, uint64_t visit,
                                                      struct checked_node *node)
{
    const void *bytes = node_store_at(&packed->store, visit - packed->first);
    const struct narrow_visit *narrow = bytes;
    const struct wide_visit *wide = bytes;

    if (!bytes)
        return NULL;
    const struct wide_visit kept =
        packed->is_wide
            ? *wide
            : (struct wide_visit){narrow->distance, narrow->depth, narrow->g, narrow->h};
    *node = (struct checked_node){{visit, kept.distance ? visit - kept.distance : TSB_NO_VISIT},
                                  kept.g,
                                  kept.h,
                                  kept.depth,
                                  0};
    if (packed->has_keys)
        memcpy(&node->state_key, (const char *)bytes + key_offset(packed), sizeof node->state_key);
    return node;
}

#endif
