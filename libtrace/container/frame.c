#include "container/frame.h"

#include "container/bytes.h"
#include "container/deflate.h"

enum { TYPE = 3, SEQUENCE = 4, OWNER = 8, SIZE = 12, CHECKSUM = 16, FRAME_CHECKSUM = 20, WORD = 4 };

void tsb_store_frame(uint8_t bytes[FRAME_SIZE], const struct frame *frame)
{
    for (size_t i = 0; i < MARKER_SIZE; i++)
        bytes[i] = (uint8_t)FRAME_MARKER[i];
    bytes[TYPE] = frame->type;
    store_le(bytes + SEQUENCE, frame->sequence, WORD);
    store_le(bytes + OWNER, frame->owner, WORD);
    store_le(bytes + SIZE, frame->size, WORD);
    store_le(bytes + CHECKSUM, frame->checksum, WORD);
    store_le(bytes + FRAME_CHECKSUM, tsb_crc32(0, bytes, FRAME_CHECKSUM), WORD);
}

bool tsb_load_frame(const uint8_t bytes[FRAME_SIZE], struct frame *frame)
{
    if (memcmp(bytes, FRAME_MARKER, MARKER_SIZE) != 0 ||
        load_le(bytes + FRAME_CHECKSUM, WORD) != tsb_crc32(0, bytes, FRAME_CHECKSUM))
        return false;
    *frame = (struct frame){
        .type = bytes[TYPE],
        .sequence = (uint32_t)load_le(bytes + SEQUENCE, WORD),
        .owner = (uint32_t)load_le(bytes + OWNER, WORD),
        .size = (uint32_t)load_le(bytes + SIZE, WORD),
        .checksum = (uint32_t)load_le(bytes + CHECKSUM, WORD),
    };
    return true;
}

uint32_t tsb_claimed_size(const uint8_t bytes[FRAME_SIZE])
{
    return (uint32_t)load_le(bytes + SIZE, WORD);
}

void tsb_count_frame(struct stream_totals *totals, const uint8_t bytes[FRAME_SIZE])
{
    totals->records++;
    /* Without the frame's own CRC: data followed by its CRC always has the same CRC. */
    totals->chain = tsb_crc32(totals->chain, bytes, FRAME_CHECKSUM);
}
