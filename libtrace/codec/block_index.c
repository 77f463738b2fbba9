#include "codec/block_index.h"

void tsb_put_page_start(struct bytes *page, struct record_place previous)
{
    tsb_put_uint(page, previous.offset);
    tsb_put_uint(page, previous.sequence);
}

struct record_place tsb_get_page_start(struct cursor *page)
{
    struct record_place previous = {.offset = tsb_get_uint(page)};
    previous.sequence = (uint32_t)tsb_get_at_most(page, UINT32_MAX);
    return previous;
}

/* The size comes first and the block's header last, so that a later release can extend both. */
void tsb_put_index_entry(struct bytes *page, const struct index_entry *entry)
{
    size_t start = page->size;
    tsb_put_uint(page, 0);
    tsb_put_uint(page, entry->offset);
    tsb_put_uint(page, entry->size);
    tsb_put_uint(page, entry->checksum);
    tsb_put_block_bounds(page, entry->bounds);
    tsb_put_block_header(page, &entry->header);
    if (!page->failed)
        page->bytes[start] = (uint8_t)(page->size - start - 1);
}

bool tsb_get_index_entry(struct cursor *page, struct index_entry *entry)
{
    const uint8_t *size = tsb_get_bytes(page, 1), *bytes = size ? tsb_get_bytes(page, *size) : NULL;
    if (!bytes)
        return false;
    struct cursor fields = cursor_over(bytes, *size);
    entry->offset = tsb_get_at_most(&fields, INT64_MAX);
    entry->size = (uint32_t)tsb_get_at_most(&fields, largest_record(RECORD_EVENTS));
    entry->checksum = (uint32_t)tsb_get_at_most(&fields, UINT32_MAX);
    entry->bounds = tsb_get_block_bounds(&fields);
    return tsb_get_block_header(&fields, &entry->header) || cursor_fail(page, fields.status);
}
