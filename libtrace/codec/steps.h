/* The steps encoding, for visits whose depth, g and h are whole and change a little at a time.
 *
 * A step is how a visit differs from the one before, so every column is a running sum. Short
 * runs of steps, called phrases, are listed once and then named by a byte, which leaves deflate
 * a quarter of a byte for each visit, and lets a reader write out a phrase with one vector. */
#ifndef TSB_CODEC_STEPS_H
#define TSB_CODEC_STEPS_H

#include "codec/block_header.h"
#include "codec/event_store.h"
#include "codec/series.h"

enum {
    LONGEST_PHRASE = 8,
    RARE_PHRASE = 255,        /* this symbol says that the phrase's number is in a second series */
    LARGEST_ORIGIN = 1 << 30, /* so that a block's sums fit in 32 bits */
};

/* The columns that are running sums. */
enum { SUM_DEPTH, SUM_G, SUM_H, SUM_COUNT };

/* ---- Encoding ---- */

/* A step in memory is a word: from the top, a signed byte for the change in each sum, then a
 * byte with the action plus one above the outcome. */
enum { STEP_OUTCOME_BITS = 3, STEP_OUTCOME_MASK = 7, MOST_STEP_ACTIONS = 31 };

static inline int signed_byte(uint32_t bits)
{
    return (int)((bits & 0xff) ^ 0x80) - 0x80;
}

struct steps {
    const uint32_t *words; /* with LONGEST_PHRASE more, of any value, after the last */
    size_t count;
    unsigned columns;
    int32_t origin[SUM_COUNT];
};

/* Start from {0}. */
struct steps_encoder {
    struct bytes slots, keys, phrases, chosen, ranking, symbols, numbers;
};

void tsb_put_steps(struct bytes *out, struct steps_encoder *encoder, struct series_space *space,
                   const struct steps *steps);
void tsb_steps_encoder_free(struct steps_encoder *encoder);

/* ---- Decoding ---- */

/* Start from {0}. */
struct steps_decoder {
    struct bytes phrases, sums[SUM_COUNT], outcomes, actions, symbols, rare;
    size_t next_symbol, next_rare;
    enum vectors vectors;
    int32_t latest[SUM_COUNT];
};

/* Unpacks what those columns need. */
bool tsb_open_steps(struct cursor *cursor, struct steps_decoder *decoder,
                    struct series_space *space, const struct block_header *header,
                    unsigned columns);

/* Fills the store, which has room for a batch, with the next of the `left` visits; not their visit
 * and parent columns. False if they are corrupt. */
bool tsb_next_steps(struct steps_decoder *decoder, size_t left, struct event_store *store);

void tsb_steps_decoder_free(struct steps_decoder *decoder);

#endif
