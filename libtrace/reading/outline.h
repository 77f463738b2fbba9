/* A run's outline: where its blocks and late values lie, and how it ends. The reader makes one by
 * reading ahead, when it must seek or needs values that come later. Blocks that the index lists
 * are taken from there, unread. */
#ifndef TSB_READING_OUTLINE_H
#define TSB_READING_OUTLINE_H

#include "codec/block_decoder.h"
#include "codec/block_index.h"
#include "container/record_scanner.h"

struct outlined_block {
    struct index_entry entry; /* with its offset in the input */
    uint32_t sequence;
    bool follows_damage; /* so the parents that earlier blocks would imply are unknown */
    uint64_t last_visit; /* no event's number is greater */
    struct block_bounds visit_depths; /* the entry's, until a search for parents has decoded it */
};

/* Start from {0}. */
struct outline {
    bool made;
    bool after_damage; /* since the latest block */
    bool from_start;   /* it has all the run's blocks, not just those that lay ahead */
    uint64_t end;      /* the offset at which it stopped: past the result, unless that was lost */
    struct bytes blocks, late_records;
    tsb_outline summary;
    tsb_solution solution;
    tsb_result result;
    struct bytes reason;
};

/* The index of the stream that is being read, a page at a time. Start from {0}. */
struct index_reading {
    bool is_open, has_entry;
    uint64_t stream_start;
    struct bytes later_pages; /* their places, from the last */
    struct bytes page;
    struct cursor entries;
    struct index_entry entry;
};

/* All of these leave any failure in the reader. */

/* Whether the run's first record after its own is still to be taken. */
bool tsb_is_at_start_of_run(const tsb_reader *reader);

/* Does nothing if the outline reaches as far as the reader already. */
bool tsb_make_outline(tsb_reader *reader);

/* The block that is the reader's next record, if that need not be read; otherwise NULL. */
const struct outlined_block *tsb_block_ahead(tsb_reader *reader);

/* How many of the outline's blocks begin before that offset. */
size_t tsb_blocks_before(const struct outline *outline, uint64_t offset);

/* Reads and verifies a block. Its payload lasts until the next call of any function here. */
bool tsb_fetch_block(tsb_reader *reader, const struct outlined_block *block,
                     struct cursor *payload);

/* What to ask of a block's decoder. Any late values are gathered in `memory`. */
bool tsb_make_request(tsb_reader *reader, const struct block_header *header, unsigned selection,
                      struct bytes *memory, struct block_request *request);

void tsb_outline_free(struct outline *outline, struct index_reading *index);

/* Whether a record whose checksums hold is that block. */
bool tsb_is_as_outlined(const struct frame *frame, const uint8_t *payload,
                        const struct outlined_block *block);
#define NOT_AS_INDEXED "corrupt: a block is not as the index says"

#endif
