/* Implied parents: the latest visit at each depth of a run. */
#ifndef TSB_CODEC_IMPLIED_PARENTS_H
#define TSB_CODEC_IMPLIED_PARENTS_H

#include "container/bytes.h"

/* Start from {0}. Setting latest.size to 0 forgets everything. */
struct implied_parents {
    struct bytes latest;
};

/* Takes in events that have depth, outcome and visit, and gives each its implied parent.
 * False when out of memory. */
bool tsb_imply_parents(struct implied_parents *implied, const tsb_batch *events, uint64_t *parents);

#endif
