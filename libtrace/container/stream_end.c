#include "container/stream_end.h"

#include "container/deflate.h"

void tsb_put_stream_end(struct bytes *out, const struct stream_end *end)
{
    tsb_put_uint(out, end->totals.records);
    tsb_put_uint(out, end->totals.visits);
    tsb_put_uint(out, end->totals.chain);
    tsb_put_uint(out, end->offset);
    tsb_put_uint(out, end->index.offset);
    tsb_put_uint(out, end->index.sequence);
}

void tsb_get_stream_end(struct cursor *cursor, struct stream_end *end)
{
    *end = (struct stream_end){.totals.records = tsb_get_uint(cursor)};
    end->totals.visits = tsb_get_uint(cursor);
    end->totals.chain = (uint32_t)tsb_get_at_most(cursor, UINT32_MAX);
    /* Whatever else follows the totals must do no harm: release 1.0.0 ignores it. */
    struct cursor rest = *cursor;
    uint64_t offset = tsb_get_uint(&rest), index = tsb_get_at_most(&rest, offset);
    uint32_t sequence = (uint32_t)tsb_get_at_most(&rest, UINT32_MAX);
    if (rest.status == TSB_OK)
        *end = (struct stream_end){end->totals, offset, {index, sequence}};
}

/* The end record that finishes the bytes, and its size; 0 if there is none. */
static size_t find_end(const uint8_t *bytes, size_t size, struct stream_end *end)
{
    for (size_t record = FRAME_SIZE; record <= size; record++) {
        const uint8_t *start = bytes + size - record;
        struct frame frame;
        if (!tsb_load_frame(start, &frame) || frame.type != RECORD_END ||
            frame.size != record - FRAME_SIZE ||
            frame.checksum != tsb_crc32(0, start + FRAME_SIZE, frame.size))
            continue;
        struct cursor payload = cursor_over(start + FRAME_SIZE, frame.size);
        tsb_get_stream_end(&payload, end);
        return payload.status == TSB_OK ? record : 0;
    }
    return 0;
}

tsb_status tsb_find_streams(struct stream_list *list, struct byte_source *source)
{
    enum { LONGEST_END = 256 };
    uint64_t at = 0;
    if (list->searched || !source->can_seek)
        return TSB_OK;
    list->searched = true;
    if (!tsb_source_size(source, &at))
        return TSB_ERR_IO;
    while (at > 0) {
        uint8_t bytes[LONGEST_END];
        size_t size = at < sizeof bytes ? (size_t)at : sizeof bytes;
        ptrdiff_t got = tsb_source_read(source, at - size, bytes, size);
        if (got < 0)
            return TSB_ERR_IO;
        struct stream_extent extent = {0};
        size_t record = (size_t)got == size ? find_end(bytes, size, &extent.end) : 0;
        list->ends_whole |= record > 0;
        if (!record || !extent.end.offset || extent.end.offset > at - record)
            break;
        extent.start = at -= record + extent.end.offset;
        tsb_put_bytes(&list->extents, &extent, sizeof extent);
    }
    return list->extents.failed ? TSB_ERR_MEMORY : TSB_OK;
}

const struct stream_extent *tsb_stream_at(struct stream_list *list, uint64_t start)
{
    const struct stream_extent *extents = ITEMS(struct stream_extent, list->extents);
    size_t count = ITEM_COUNT(struct stream_extent, list->extents);
    while (count > 0 && extents[count - 1].start < start)
        count--;
    list->extents.size = count * sizeof *extents;
    return count > 0 && extents[count - 1].start == start ? &extents[count - 1] : NULL;
}
