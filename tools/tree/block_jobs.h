/* Reads any stretches of one run, a block to a job, on as many threads as are allowed.
 *
 *     run_blocks_open(&blocks, &access);
 *     run_blocks_read(&blocks, &reading);      as often as you like
 *     run_blocks_free(&blocks);
 *
 * A visit's rank is how many of the run's visits come before it. Unlike numbers, ranks have no
 * gaps. Whatever fails records why. */
#ifndef TREE_BLOCK_JOBS_H
#define TREE_BLOCK_JOBS_H

#include "base/error.h"

#include <tsb.h>

/* A run that a reader is in, or is about to read. */
struct run_access {
    tsb_reader *reader;
    const tsb_run *run;
    const char *file; /* for messages; it must last as long as the reader */
    uint64_t threads;

    /* Optional. The caller's thread tells it after each block how many visits of the reading in
     * hand are done. It may record a failure and return false, which ends that reading. */
    bool (*goes_on)(void *context, uint64_t done, uint64_t total);
    void *context;
    /* Optional. A block that cannot be decoded leaves the reader sound, so this is told instead. */
    void (*found_damage)(void *context, const char *cause);
};

/* The visits whose numbers are from `first` up to, but not including, `end`. */
struct visit_interval {
    uint64_t first, end;
};

#define EVERY_VISIT ((struct visit_interval){0, UINT64_MAX})

/* The same by rank, or by position in a layout. */
struct interval {
    uint64_t first, end;
};

/* One that has visits. */
struct run_block {
    uint64_t first_visit; /* none of its numbers is lower, and all those before it are */
    struct interval ranks;
    uint64_t iteration;
    size_t number; /* in the run's outline */
    bool stores_visits, stores_parents;
};

enum { MOST_BLOCK_THREADS = 8, MOST_BLOCKS_IN_HAND = 2 * MOST_BLOCK_THREADS };

/* Start from {0}. */
struct run_blocks {
    struct run_access access;
    struct run_block *items;
    size_t count;
    uint64_t visits;
    tsb_decoder *decoders[MOST_BLOCKS_IN_HAND]; /* kept for their memory */
};

/* On the run's RUN item. It reads only the outline. */
MUST_CHECK bool run_blocks_open(struct run_blocks *blocks, const struct run_access *access);

/* Leaves it as {0}. */
void run_blocks_free(struct run_blocks *blocks);

/* Consecutive visits. The batch always has their numbers, and has parents only if those are both
 * selected and stored in the block. */
struct ranked_batch {
    const tsb_batch *batch;
    uint64_t rank; /* of the first */
    const struct run_block *block;
};

/* Something to be done with the visits that are read. Each block in hand has a part of its own,
 * which is all zeros at first, and is used again for a later block once it has been merged. */
struct block_task {
    void *context;
    size_t part_size;
    /* Each batch of a block in turn, on any thread. */
    bool (*add)(void *context, void *part, const struct ranked_batch *visits);
    /* Optional. Each block in turn, on the caller's thread. */
    bool (*merge)(void *context, void *part);
    void (*free_part)(void *part); /* optional; it frees what the part points to */
};

struct block_reading {
    const struct interval *stretches; /* of ranks, rising; a batch may reach beyond them */
    size_t stretch_count;
    unsigned select;
    uint64_t extras; /* with TSB_EXTRAS: a bit for each that is wanted, or 0 for all */
    const struct block_task *tasks;
    size_t task_count; /* one or two */
    bool in_order; /* `add` too runs on the caller's thread; other threads only open the blocks */
};

/* It stops when a task returns false, with or without having recorded a failure. It changes the
 * reader's selection of extras. */
MUST_CHECK bool run_blocks_read(struct run_blocks *blocks, const struct block_reading *reading);

/* Ranks that include those of the visits, found without reading. */
struct interval ranks_around(const struct run_blocks *blocks, struct visit_interval visits);

/* How many visits have a lower number. It may read a block. */
MUST_CHECK bool rank_of_visit(struct run_blocks *blocks, uint64_t visit, uint64_t *rank);

/* The number of the visit of that rank, which must exist. It may read a block. */
MUST_CHECK bool visit_of_rank(struct run_blocks *blocks, uint64_t rank, uint64_t *visit);

/* The item has a run, the index of an iteration, and a batch that lasts for the call. */
typedef bool visit_function(void *context, size_t which, const tsb_item *item, size_t row);

/* Shows `take` the event of each of the visits, whose numbers must not fall; any that the run lacks
 * is passed over. The batch has the selected columns, but never parents. */
MUST_CHECK bool run_blocks_pick(struct run_blocks *blocks, const uint64_t *visits, size_t count,
                                unsigned select, uint64_t extras, visit_function *take,
                                void *context);

#endif
