/* The events of one block, gathered on the caller's thread for another to encode. */
#ifndef TSB_DRAFT_H
#define TSB_DRAFT_H

#include "plain.h"
#include "steps.h"

enum { CHUNK_EVENTS = 512 };

/* At most CHUNK_EVENTS checked events. */
struct chunk {
    tsb_batch events; /* with their visits, if the run has visits or parents */
    size_t visits;
    unsigned not_implied; /* those of IMPLIED_COLUMNS that must be stored */
};

/* Start from {0}. */
struct draft {
    struct block_header header;
    unsigned run_columns;
    struct draft *next_spare;
    /* For the steps encoding. */
    struct sink words;
    int32_t origin[SUM_COUNT], latest[SUM_COUNT];
    /* For the plain one. */
    struct store store;
    struct sink states;
};

enum draft_answer { DRAFT_TOOK_IT, DRAFT_IS_FULL, DRAFT_OUT_OF_MEMORY };

void tsb_draft_begin(struct draft *draft, uint64_t iteration, uint64_t first_visit,
                     unsigned columns, size_t extras);

/* An empty draft takes any chunk whose states fit in MOST_CHUNK_STATE_BYTES. */
enum { MOST_CHUNK_STATE_BYTES = MOST_STATE_BYTES / 2 };
enum draft_answer tsb_draft_add(struct draft *draft, const struct chunk *chunk);

/* One thread's working memory for encoding. Start from {0}. */
struct encoder {
    struct series_space space;
    struct steps_encoder steps;
};

void tsb_encoder_free(struct encoder *encoder);

/* Writes a whole events record's payload. */
void tsb_draft_encode(const struct draft *draft, struct encoder *encoder, struct sink *payload);

/* Accepts NULL. */
void tsb_draft_free(struct draft *draft);

#endif
