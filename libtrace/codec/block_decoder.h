/* Turns a block of any encoding into batches of the selected columns. */
#ifndef TSB_CODEC_BLOCK_DECODER_H
#define TSB_CODEC_BLOCK_DECODER_H

#include "codec/implied_parents.h"
#include "codec/levels.h"
#include "codec/plain.h"
#include "codec/steps.h"

/* Start from {0}. */
struct block_decoder {
    struct block_header header;
    unsigned selection;
    uint64_t next_visit; /* as far as the columns decoded can tell */
    size_t handed_out;   /* of the events in the store */
    size_t undecoded;    /* of the block's events */
    struct event_store store;
    struct bytes states, unused_parents;
    struct implied_parents implied;
    struct series_space space;
    struct steps_decoder steps;
    struct levels_decoder levels;
};

/* Reads the block's body, after which the cursor's data is no longer needed. */
bool tsb_open_block(struct cursor *cursor, struct block_decoder *decoder,
                    const struct block_header *header, unsigned selection);

/* The count is 0 when the block has no more. */
tsb_status tsb_next_batch(struct block_decoder *decoder, tsb_batch *batch);

/* Drops the rest of the block, and the parents that were known. */
void tsb_block_decoder_reset(struct block_decoder *decoder);

void tsb_block_decoder_free(struct block_decoder *decoder);

#endif
