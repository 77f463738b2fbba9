/* The same with each frame made right again, so that changes reach the records and blocks. */
#include "read_everything.h"

#include <endian.h>
#include <zlib.h>

enum { MAGIC_SIZE = 8, MARKER_SIZE = 3 };

struct frame {
    uint8_t marker[MARKER_SIZE], type;
    uint32_t sequence, owner, size, checksum, frame_checksum;
};

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static uint32_t checksum_of(const void *bytes, size_t size)
{
    return htole32((uint32_t)crc32_z(0, bytes, size));
}

/* A payload is taken to run up to the next marker, so that it may also grow and shrink. */
static void repair(uint8_t *at, uint8_t *end)
{
    static const uint8_t marker[MARKER_SIZE] = {0xb5, 'T', 'S'};
    struct frame frame;
    for (uint32_t sequence = 0, owner = 0; (size_t)(end - at) >= sizeof frame; sequence++) {
        uint8_t *payload = at + sizeof frame;
        uint8_t *next = memmem(payload, (size_t)(end - payload), marker, sizeof marker);
        size_t size = (size_t)((next ? next : end) - payload);
        memcpy(frame.marker, marker, sizeof marker);
        frame.type = at[MARKER_SIZE];
        owner = frame.type == 'R' || frame.type == 'T' ? sequence : owner;
        frame.sequence = htole32(sequence);
        frame.owner = htole32(owner);
        frame.size = htole32((uint32_t)size);
        frame.checksum = checksum_of(payload, size);
        frame.frame_checksum = checksum_of(&frame, offsetof(struct frame, frame_checksum));
        memcpy(at, &frame, sizeof frame);
        at = payload + size;
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    uint8_t *copy = size > MAGIC_SIZE ? malloc(size) : NULL;
    if (!copy)
        return 0;
    memcpy(copy, data, size);
    repair(copy + MAGIC_SIZE, copy + size);
    read_everything(copy, size);
    free(copy);
    return 0;
}
