/* The same with the frames, the index and the end record made right again, so that changes reach
 * the records and blocks, and a reader that seeks goes by the index. */
#include "read_everything.h"

#include <endian.h>
#include <zlib.h>

enum { MAGIC_SIZE = 8, MARKER_SIZE = 3, BOUNDS_SIZE = 3, HEADER_ROOM = 130 };

static const uint8_t marker[MARKER_SIZE] = {0xb5, 'T', 'S'};

struct frame {
    uint8_t marker[MARKER_SIZE], type;
    uint32_t sequence, owner, size, checksum, frame_checksum;
};

struct buffer {
    uint8_t *bytes;
    size_t size;
};

struct stream {
    struct buffer out, entries; /* the entries wait for the next page of the index */
    uint32_t sequence, owner, chain, page_sequence;
    uint64_t visits, page_offset;
    const uint8_t *bounds; /* of the blocks that follow; NULL for the widest */
};

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static void put(struct buffer *buffer, const void *bytes, size_t size)
{
    uint8_t *larger = realloc(buffer->bytes, buffer->size + size + 1);
    if (!larger)
        abort();
    if (size)
        memcpy(larger + buffer->size, bytes, size);
    *buffer = (struct buffer){larger, buffer->size + size};
}

static void put_uints(struct buffer *buffer, const uint64_t *values, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        uint64_t value = values[i];
        for (; value >= 0x80; value >>= 7)
            put(buffer, &(uint8_t){(uint8_t)(value | 0x80)}, 1);
        put(buffer, &(uint8_t){(uint8_t)value}, 1);
    }
}

#define PUT_UINTS(buffer, ...) \
    put_uints(buffer, (uint64_t[]){__VA_ARGS__}, sizeof(uint64_t[]){__VA_ARGS__} / sizeof(uint64_t))

static uint32_t checksum_of(const void *bytes, size_t size)
{
    return (uint32_t)crc32_z(0, bytes, size);
}

static void put_record(struct stream *stream, uint8_t type, const uint8_t *payload, size_t size)
{
    stream->owner = type == 'R' || type == 'T' ? stream->sequence : stream->owner;
    struct frame frame = {.type = type,
                          .sequence = htole32(stream->sequence++),
                          .owner = htole32(stream->owner),
                          .size = htole32((uint32_t)size),
                          .checksum = htole32(checksum_of(payload, size))};
    memcpy(frame.marker, marker, sizeof marker);
    const size_t sealed = offsetof(struct frame, frame_checksum);
    frame.frame_checksum = htole32(checksum_of(&frame, sealed));
    stream->chain = (uint32_t)crc32_z(stream->chain, (const void *)&frame, sealed);
    put(&stream->out, &frame, sizeof frame);
    put(&stream->out, payload, size);
}

/* The fifth of the numbers that begin a block. */
static uint64_t visits_of(const uint8_t *block, size_t size)
{
    uint64_t visits = 0;
    for (size_t i = 0, field = 0, shift = 0; i < size && field < 5 && shift < 64; i++) {
        if (field == 4) {
            visits |= (uint64_t)(block[i] & 0x7f) << shift;
            shift += 7;
        }
        field += block[i] < 0x80;
    }
    return visits;
}

/* Readers ignore what follows an entry's header, so the start of the block can stand for that. */
static void add_entry(struct stream *stream, const uint8_t *block, size_t size)
{
    struct buffer *entries = &stream->entries;
    const size_t start = entries->size;
    PUT_UINTS(entries, 0, stream->out.size, size, checksum_of(block, size));
    if (stream->bounds)
        put(entries, stream->bounds, BOUNDS_SIZE);
    else
        PUT_UINTS(entries, 0, TSB_MAX_DEPTH, 1);
    put(entries, block, size < HEADER_ROOM ? size : HEADER_ROOM);
    entries->bytes[start] = (uint8_t)(entries->size - start - 1);
    stream->visits += visits_of(block, size);
}

static void put_page(struct stream *stream)
{
    struct buffer start = {0}, page = {0};
    PUT_UINTS(&start, stream->page_offset, stream->page_sequence);
    PUT_UINTS(&page, start.size + stream->entries.size, 0);
    put(&page, start.bytes, start.size);
    put(&page, stream->entries.bytes, stream->entries.size);
    stream->entries.size = 0;
    stream->page_offset = stream->out.size;
    stream->page_sequence = stream->sequence;
    put_record(stream, 'x', page.bytes, page.size);
    free(start.bytes);
    free(page.bytes);
}

/* The input's own index record gives the bounds of later blocks, then bytes to add to a page. */
static void repair_record(struct stream *stream, uint8_t type, const uint8_t *payload, size_t size)
{
    if (type == 'V')
        add_entry(stream, payload, size);
    if (type == 'x' && size >= BOUNDS_SIZE) {
        stream->bounds = payload;
        put(&stream->entries, payload + BOUNDS_SIZE, size - BOUNDS_SIZE);
        put_page(stream);
    } else if (type == 'E') {
        struct buffer end = {0};
        if (size % 4)
            put_page(stream);
        PUT_UINTS(&end, stream->sequence, stream->visits, stream->chain, stream->out.size,
                  stream->page_offset, stream->page_sequence);
        put_record(stream, type, end.bytes, end.size);
        free(end.bytes);
    } else {
        put_record(stream, type, payload, size);
    }
}

/* A payload is taken to run up to the next marker, so that it may also grow and shrink. */
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    if (size <= MAGIC_SIZE)
        return 0;
    struct stream stream = {0};
    put(&stream.out, data, MAGIC_SIZE);
    for (const uint8_t *at = data + MAGIC_SIZE, *end = data + size;
         (size_t)(end - at) >= sizeof(struct frame);) {
        const uint8_t type = at[MARKER_SIZE], *payload = at + sizeof(struct frame);
        const uint8_t *next = memmem(payload, (size_t)(end - payload), marker, sizeof marker);
        at = next ? next : end;
        repair_record(&stream, type, payload, (size_t)(at - payload));
    }
    read_everything(stream.out.bytes, stream.out.size);
    free(stream.out.bytes);
    free(stream.entries.bytes);
    return 0;
}
