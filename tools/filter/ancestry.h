/* Two ways to find the ancestors of a visit without holding a run in memory. Start from {0}. */
#ifndef FILTER_ANCESTRY_H
#define FILTER_ANCESTRY_H

#include "base/error.h"

#include <tsb.h>

struct link {
    uint64_t visit, parent;
};

/* Where paths are appended, each from its root down. */
struct paths {
    uint64_t *visits;
    size_t count, capacity;
};

/* The latest visit at each depth. Just after a depth-first search reaches its goal, that is the
 * whole path. Setting `count` to 0 begins a run. */
struct frontier {
    struct link *links;
    size_t count, capacity;
};

MUST_CHECK bool frontier_add(struct frontier *frontier, const tsb_batch *visits);
/* Appends nothing unless the frontier holds the whole path. */
MUST_CHECK bool frontier_path(const struct frontier *frontier, uint64_t visit, struct paths *paths);

/* For any order: every link goes to a temporary file, which is then read backwards. */
struct link_log {
    FILE *file;
    uint64_t count;
};

MUST_CHECK bool link_log_add(struct link_log *log, const tsb_batch *visits);
/* Appends as much of the path as is there, and empties the log. */
MUST_CHECK bool link_log_path(struct link_log *log, uint64_t visit, struct paths *paths);
void link_log_free(struct link_log *log);

#endif
