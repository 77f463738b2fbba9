/* Implied parents: the latest visit at each depth of a run. */
#ifndef TSB_LINEAGE_H
#define TSB_LINEAGE_H

#include "bytes.h"

/* Start from {0}. Setting latest.size to 0 forgets everything. */
struct lineage {
    struct sink latest;
};

/* Takes in events that have depth, outcome and visit, and gives each its implied parent.
 * False when out of memory. */
bool tsb_trace_lineage(struct lineage *lineage, const tsb_batch *events, uint64_t *parents);

#endif
