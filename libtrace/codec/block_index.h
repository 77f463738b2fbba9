/* A stream's index: what a reader must know of each large block in order to pass over it unread.
 * It is written in pages as the stream grows, and each page points to the one before. */
#ifndef TSB_CODEC_BLOCK_INDEX_H
#define TSB_CODEC_BLOCK_INDEX_H

#include "codec/block_header.h"
#include "container/frame.h"

struct index_entry {
    uint64_t offset;         /* of the block's record, from the first byte of the stream */
    uint32_t size, checksum; /* of its payload, so that its frame can be rebuilt and verified */
    struct block_header header;
    struct block_bounds bounds;
};

/* Any other block is read as quickly as its entry would be. */
static inline bool is_worth_indexing(const struct index_entry *entry)
{
    enum { SMALLEST = 4096 };
    return entry->size >= SMALLEST || entry->header.events >= SMALLEST;
}

/* `previous` has an offset of 0 for the first page. */
void tsb_put_page_start(struct bytes *page, struct record_place previous);
struct record_place tsb_get_page_start(struct cursor *page);

void tsb_put_index_entry(struct bytes *page, const struct index_entry *entry);
bool tsb_get_index_entry(struct cursor *page, struct index_entry *entry);

#endif
