/* The memory of searches: a few growing arrays, called regions, under one budget. Each thread has
 * one workspace and reuses it from run to run. Engines reach it through run_reserve. */
#ifndef SEARCH_WORKSPACE_H
#define SEARCH_WORKSPACE_H

#include "base/ordered_jobs.h"
#include "base/platform.h"

#include <stddef.h>
#include <stdint.h>

/* Growing may move the bytes. A run is charged for `size`, which starts at 0 whatever is
 * still mapped, so where it meets its limit does not depend on the runs before it. */
struct region {
    char *bytes;
    size_t size, mapped;
};

enum region_use {
    REGION_NODES,
    REGION_LINKS,
    REGION_QUEUE,
    REGION_QUEUE_FRONT, /* the part of the queue that finds its least node quickly */
    REGION_SORTING,
    REGION_STATES, /* a few states of scratch space */
    REGION_PATH,   /* the moves of a solution */
    REGION_KNOWN_PATHS,
    REGION_TABLE, /* the hash table of marks, which moves to the other as it grows */
    REGION_OTHER_TABLE,
    REGION_NUMBERED, /* the marks of numbered states: all zeros between runs */
    REGION_TOUCHED,
    REGION_COUNT
};

/* Start from {0}. */
struct workspace {
    struct region regions[REGION_COUNT];
    uint64_t budget, charged;
    /* Of several jobs only the earliest may use the whole budget. The others wait at their share,
     * so that threads change neither the memory needed nor where a run meets its limit. */
    const struct job *job;
    uint64_t share;
};

/* Empties the regions, and sets how many bytes they may hold between them. */
void workspace_begin_run(struct workspace *workspace, uint64_t budget);
/* Keeps memory for the next run only if it is within the share. */
void workspace_trim(struct workspace *workspace);
void workspace_free(struct workspace *workspace);

/* Grows the region to at least `size`. False, with no failure recorded, when the budget or the
 * system refuses. Bytes that no run has used yet are zero. */
MUST_CHECK bool region_grow(struct workspace *workspace, struct region *region, size_t size);

/* Forgets the contents. A large region goes back to the system. */
void region_drop(struct workspace *workspace, struct region *region);

#endif
