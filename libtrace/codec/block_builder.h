/* The events of one block, gathered on the caller's thread for another to encode. */
#ifndef TSB_CODEC_BLOCK_BUILDER_H
#define TSB_CODEC_BLOCK_BUILDER_H

#include "codec/predicted.h"
#include "codec/steps.h"

enum { CHUNK_EVENTS = 512 };

/* At most CHUNK_EVENTS checked events. */
struct chunk {
    tsb_batch events; /* with their visits, if the run has visits or parents */
    size_t visits, expanded;
    uint32_t deepest_visit;
    struct block_bounds bounds;
    unsigned not_implied; /* those of IMPLIED_COLUMNS that must be stored */
};

/* Start from {0}. */
struct block_builder {
    struct block_header header;
    struct block_bounds bounds;
    unsigned run_columns;
    struct block_builder *next_spare;
    /* For the steps encoding. */
    struct bytes words;
    int32_t origin[SUM_COUNT], latest[SUM_COUNT];
    /* For the plain one. */
    struct event_store store;
};

enum builder_answer { BUILDER_TOOK_IT, BUILDER_IS_FULL, BUILDER_OUT_OF_MEMORY };

/* The header gives the iteration, the first visit, the run's columns and its extras. A block whose
 * visits may yet change must be plain; any other becomes so unless its events are small steps. */
void tsb_builder_begin(struct block_builder *builder, const struct block_header *header);

/* A block is full once its texts pass this. An empty builder takes any chunk, so the caller keeps a
 * chunk's texts within half of MOST_TEXT_BYTES. */
enum { BLOCK_TEXT_BYTES = 1 << 20 };
enum builder_answer tsb_builder_add(struct block_builder *builder, const struct chunk *chunk);

/* One thread's working memory for encoding. Start from {0}. */
struct encoder {
    struct series_space space;
    struct steps_encoder steps;
    struct word_columns columns;
};

void tsb_encoder_free(struct encoder *encoder);

/* Writes a whole events record's payload. */
void tsb_builder_encode(const struct block_builder *builder, struct encoder *encoder,
                        struct bytes *payload);

/* Accepts NULL. */
void tsb_builder_free(struct block_builder *builder);

#endif
