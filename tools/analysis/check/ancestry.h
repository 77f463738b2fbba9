/* The visits that a later one may have as its parent. In depth-first order those are the path to
 * the latest, and a node's position is its depth. In any other order they are all the visits. */
#ifndef ANALYSIS_CHECK_ANCESTRY_H
#define ANALYSIS_CHECK_ANCESTRY_H

#include "base/buffer.h"

#include <tsb.h>

/* A visit, or any other event. What is not known is NaN, "" or TSB_NO_VISIT. */
struct sighting {
    uint64_t visit, parent;
    double g, h;
    const char *state;
};

struct ancestor {
    uint64_t visit, parent;
    double g, h;
    size_t state_end; /* in `states`, where the next one's begins */
};

/* Start from {0}. */
struct ancestry {
    struct ancestor *nodes;
    size_t count, capacity;
    struct buffer states;
};

/* Forgets the nodes from `position` on, which is at most the count, and puts this one there. */
MUST_CHECK bool ancestry_put(struct ancestry *ancestry, size_t position,
                             const struct sighting *node);

/* Its state lasts until the next put. */
struct sighting ancestry_get(const struct ancestry *ancestry, size_t position);

/* The position of that visit, or the count. */
size_t ancestry_find(const struct ancestry *ancestry, uint64_t visit);

/* The visit with these costs and, if both are known, this state; or TSB_NO_VISIT. */
uint64_t ancestry_match(const struct ancestry *ancestry, const struct sighting *node);

/* Makes `path` lead to the latest node from its earliest ancestor that is known. */
MUST_CHECK bool ancestry_trace_back(const struct ancestry *ancestry, bool depth_first,
                                    struct ancestry *path);

void ancestry_free(struct ancestry *ancestry);

#endif
