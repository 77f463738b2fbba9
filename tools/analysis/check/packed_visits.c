#include "analysis/check/packed_visits.h"

#include "base/compiler.h"

#include <math.h>

enum { KEY_BYTES = sizeof(uint64_t) }; /* which keeps nodes aligned */

/* Room for a batch without its other events, and with both costs. */
struct visit_columns {
    uint64_t visit[TSB_BATCH_EVENTS], parent[TSB_BATCH_EVENTS];
    double g[TSB_BATCH_EVENTS], h[TSB_BATCH_EVENTS];
    uint32_t depth[TSB_BATCH_EVENTS];
};

VECTORISED static bool has_only_visits(const tsb_batch *events)
{
    uint8_t greatest = 0;
    for (size_t i = 0; i < events->count; i++)
        greatest = events->outcome[i] > greatest ? events->outcome[i] : greatest;
    return tsb_is_visit(greatest);
}

static tsb_batch visits_among(const tsb_batch *events, struct visit_columns *room)
{
    const tsb_batch in = *events;
    size_t count = 0;

    if (in.g && in.h && has_only_visits(events))
        return in;
    for (size_t i = 0; i < in.count; i++) {
        room->visit[count] = in.visit[i];
        room->parent[count] = in.parent[i];
        room->g[count] = in.g ? in.g[i] : NAN;
        room->h[count] = in.h ? in.h[i] : NAN;
        room->depth[count] = in.depth[i];
        count += tsb_is_visit(in.outcome[i]);
    }
    return (tsb_batch){count,        room->depth, .visit = room->visit, .parent = room->parent,
                       .g = room->g, .h = room->h};
}

VECTORISED static bool fit_floats(const double *costs, size_t count)
{
    int64_t differs = 0;
    for (size_t i = 0; i < count; i++)
        differs |= fabs((float)costs[i] - costs[i]) > 0 ? -1 : 0;
    return !differs;
}

ALWAYS_INLINE void write_visits_as(char *restrict out, const tsb_batch *visits, size_t first,
                                   size_t count, bool is_wide, size_t size)
{
    const uint64_t *parents = visits->parent + first;
    const uint32_t *depths = visits->depth + first, visit = (uint32_t)visits->visit[first];
    const double *g = visits->g + first, *h = visits->h + first;

    for (size_t i = 0; i < count; i++) {
        uint32_t distance = (visit + (uint32_t)i - (uint32_t)parents[i]) &
                            (parents[i] == TSB_NO_VISIT ? 0 : UINT32_MAX);
        void *node = out + i * size;
        if (is_wide)
            *(struct wide_visit *)node = (struct wide_visit){distance, depths[i], g[i], h[i]};
        else
            *(struct narrow_visit *)node =
                (struct narrow_visit){distance, depths[i], (float)g[i], (float)h[i]};
    }
}

VECTORISED static void write_visits(const struct packed_visits *packed, char *restrict out,
                                    const tsb_batch *visits, size_t first, size_t count)
{
    if (packed->store.node_size == sizeof(struct narrow_visit))
        write_visits_as(out, visits, first, count, false, sizeof(struct narrow_visit));
    else
        write_visits_as(out, visits, first, count, packed->is_wide, packed->store.node_size);
}

bool pack_visits(struct packed_visits *packed, const tsb_batch *events, bool has_states)
{
    struct visit_columns room;
    const tsb_batch visits = packed->is_closed ? (tsb_batch){0} : visits_among(events, &room);

    if (!visits.count)
        return true;
    bool is_narrow = !packed->is_wide && fit_floats(visits.g, visits.count) &&
                     fit_floats(visits.h, visits.count);
    if (!packed->count) {
        packed->first = visits.visit[0];
        packed->is_wide = !is_narrow;
        packed->has_keys = has_states;
        node_store_begin_lean(&packed->store, key_offset(packed) + (has_states ? KEY_BYTES : 0));
    }
    /* Numbers rise, so the last shows any gap; and a parent comes before its child. */
    uint64_t last = visits.visit[visits.count - 1];
    packed->is_closed = last - packed->first + 1 != packed->count + visits.count ||
                        last > UINT32_MAX || !(is_narrow || packed->is_wide) ||
                        has_states != packed->has_keys;
    for (size_t i = 0, count; !packed->is_closed && i < visits.count; i += count) {
        count = visits.count - i;
        char *out =
            node_store_add_lean_visits(&packed->store, visits.visit[i], visits.parent + i, &count);
        if (!out)
            return false;
        write_visits(packed, out, &visits, i, count);
        packed->count += count;
    }
    return true;
}
