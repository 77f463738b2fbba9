/* What begins every block of events, whatever its encoding. */
#ifndef TSB_CODEC_BLOCK_HEADER_H
#define TSB_CODEC_BLOCK_HEADER_H

#include "codec/event_store.h"

enum encoding { ENCODING_PLAIN, ENCODING_STEPS, ENCODING_LEVELS };

enum { MOST_PLAIN_EVENTS = 1 << 16 };

/* The columns that the steps encoding can hold, and that the levels encoding does. */
enum { STEP_COLUMNS = TSB_DEPTH | TSB_OUTCOME | TSB_G | TSB_H | TSB_ACTION };

struct block_header {
    enum encoding encoding;
    uint64_t iteration, first_visit;
    size_t events, visits;
    unsigned columns;
    size_t extras;
};

/* Whether the block stores a run's columns, but for any that may be implied. */
static inline bool block_has_columns(const struct block_header *header, unsigned columns,
                                     size_t extras)
{
    return header->extras == extras && (header->columns | (columns & IMPLIED_COLUMNS)) == columns;
}

void tsb_put_block_header(struct bytes *out, const struct block_header *header);
bool tsb_get_block_header(struct cursor *cursor, struct block_header *header);

#endif
