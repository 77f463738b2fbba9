/* Where a block stores no parents, an event's parent is the run's latest visit one level up. */
#ifndef TSB_CODEC_IMPLIED_PARENTS_H
#define TSB_CODEC_IMPLIED_PARENTS_H

#include "container/bytes.h"

/* The parent lies in a block that was passed over, if anywhere. */
#define PARENT_NOT_READ (TSB_NO_VISIT - 1)

/* Must replace parents[depth], and may replace others of the `count` that are PARENT_NOT_READ.
 * parents[d] is for an event at depth d. False on failure. */
typedef bool parent_finder(void *context, uint64_t *parents, size_t count, uint32_t depth);

/* Start from {0}, and free latest.bytes. */
struct implied_parents {
    struct bytes latest;
    parent_finder *find; /* while some blocks have been passed over; otherwise NULL */
    void *context;
};

/* Forgets the visits so far. Unless there is a finder, their children will have no parent. */
static inline void forget_parents(struct implied_parents *implied, parent_finder *find,
                                  void *context)
{
    implied->latest.size = 0;
    implied->find = find;
    implied->context = context;
}

/* Takes in events that have depth, outcome and visit, and gives each its implied parent, unless
 * `parents` is NULL. False when out of memory, or if the finder fails. */
bool tsb_imply_parents(struct implied_parents *implied, const tsb_batch *events, uint64_t *parents);

#endif
