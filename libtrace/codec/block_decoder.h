/* Turns a block of any encoding into batches of the selected columns. */
#ifndef TSB_CODEC_BLOCK_DECODER_H
#define TSB_CODEC_BLOCK_DECODER_H

#include "codec/implied_parents.h"
#include "codec/levels.h"
#include "codec/predicted.h"
#include "codec/steps.h"

/* What is wanted of a block, and what completes it. */
struct block_request {
    unsigned selection;
    uint64_t selected_extras;
    struct extra_types extras; /* the run's, which the block's must fit if they are selected */
    struct cursor late_values; /* if the selection has any of the block's late columns */
    bool lenient;              /* as for tsb_apply_late_values */
    unsigned lacking;          /* selected columns that the run gained after this block */
};

/* Start from {0}. */
struct block_decoder {
    struct block_header header;
    unsigned selection, lacking;
    struct extra_types run_extras;
    uint64_t next_visit; /* as far as the columns decoded can tell */
    size_t handed_out;   /* of the events in the store */
    size_t undecoded;    /* of the block's events */
    struct event_store store;
    struct bytes texts[MOST_COLUMNS], extras_as_reals;
    struct implied_parents implied; /* the caller makes it forget when it passes over a block */
    struct series_space space;
    struct word_columns columns;
    struct steps_decoder steps;
    struct levels_decoder levels;
};

/* Reads the block's body, after which neither cursor's data is needed. If any column is selected,
 * `cursor` is left where the encoding ends. */
bool tsb_open_block(struct cursor *cursor, struct block_decoder *decoder,
                    const struct block_header *header, const struct block_request *request);

/* NULL when the block has no more. The batch lasts until the next call. */
tsb_status tsb_next_batch(struct block_decoder *decoder, const tsb_batch **batch);

/* May pass over some of the events before that visit, where that saves decoding them. */
void tsb_pass_over(struct block_decoder *decoder, uint64_t visit);

/* Drops the rest of the block, and the parents that were known. */
void tsb_block_decoder_reset(struct block_decoder *decoder);

void tsb_block_decoder_free(struct block_decoder *decoder);

#endif
