/* Two ways to find the ancestors of a visit without holding a run in memory. Start from {0}. */
#ifndef FILTER_ANCESTRY_H
#define FILTER_ANCESTRY_H

#include "base/error.h"

#include <tsb.h>

struct link {
    uint64_t visit, parent;
};

/* How many of the links, whose visits rise, come before that visit. */
size_t links_before(const struct link *links, size_t count, uint64_t visit);

/* Where paths are appended, each from its root down. */
struct paths {
    struct link *links;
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

/* For any order: every link is kept, and they are then read backwards. All but the latest page
 * of them go to a temporary file. */
struct link_log {
    struct link *page;
    size_t count; /* in the page */
    FILE *file;
    uint64_t filed_pages;
};

MUST_CHECK bool link_log_add(struct link_log *log, const tsb_batch *visits);
/* Appends as much of the path as is there, which may be none, and empties the log. */
MUST_CHECK bool link_log_path(struct link_log *log, uint64_t visit, struct paths *paths);
void link_log_free(struct link_log *log);

#endif
