/* Turns a block of any encoding into batches of the selected columns. */
#ifndef TSB_BATCHES_H
#define TSB_BATCHES_H

#include "levels.h"
#include "lineage.h"
#include "plain.h"
#include "steps.h"

/* Start from {0}. */
struct batches {
    struct block_header header;
    unsigned selection;
    uint64_t next_visit; /* as far as the columns decoded can tell */
    size_t handed_out;   /* of the events in the store */
    size_t undecoded;    /* of the block's events */
    struct store store;
    struct sink states, implied_parents;
    struct lineage lineage;
    struct series_space space;
    struct steps_decoder steps;
    struct levels_decoder levels;
};

/* Reads the block's body, after which the cursor's data is no longer needed. */
bool tsb_open_batches(struct cursor *cursor, struct batches *batches,
                      const struct block_header *header, unsigned selection);

/* The count is 0 when the block has no more. */
tsb_status tsb_next_batch(struct batches *batches, tsb_batch *batch);

/* Drops the rest of the block, and the parents that were known. */
void tsb_batches_forget(struct batches *batches);

void tsb_batches_free(struct batches *batches);

#endif
