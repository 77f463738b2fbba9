/* Where a stretch of depth-first visits meets the rest of the tree. Only a few of its visits end a
 * subtree that began before it, and only a few have subtrees that may go on after it. Finding
 * those takes a fraction of the time that following every visit would. */
#ifndef TREE_STRETCH_EDGES_H
#define TREE_STRETCH_EDGES_H

#include <tsb.h>

struct depth_bounds {
    uint32_t least, most;
    int32_t most_descent; /* from a visit to the next: 1 at most, if the order is depth-first */
};

/* Of a stretch that is not empty, in any order. */
struct depth_bounds bounds_of_depths(const uint32_t *depths, size_t count);

/* Rows of the stretch. */
struct stretch_edges {
    size_t closing_count, open_count;
    uint32_t closing[TSB_BATCH_EVENTS + 1]; /* shallower than all before them, from the first */
    uint32_t open[TSB_BATCH_EVENTS + 1];    /* shallower than all after them, from the last */
};

/* For up to TSB_BATCH_EVENTS visits. */
void find_stretch_edges(const uint32_t *depths, size_t count, struct stretch_edges *edges);

#endif
