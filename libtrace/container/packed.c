#include "container/packed.h"

enum {
    SMALLEST_DEFLATED = 256, /* below this, setting up costs more time than it saves space */
    FREE_SIZE = 64 << 20,
    GREATEST_RATIO = 32,
};

/* So that a small file cannot make a reader take a lot of memory. */
static bool is_plausible(uint64_t size, uint64_t deflated_size)
{
    return size <= FREE_SIZE || size / GREATEST_RATIO <= deflated_size;
}

void tsb_put_stored(struct bytes *out, const void *bytes, size_t size)
{
    tsb_put_uint(out, size);
    tsb_put_uint(out, 0);
    tsb_put_bytes(out, bytes, size);
}

void tsb_put_packed(struct bytes *out, struct codec *codec, const void *bytes, size_t size)
{
    /* The sizes come first but are known last, so deflate just beyond their room. */
    enum { SIZES_ROOM = 20 };
    uint8_t *room = tsb_bytes_room(out, SIZES_ROOM + size);
    if (!room)
        return;
    size_t deflated_size = 0;
    if (size >= SMALLEST_DEFLATED &&
        tsb_deflate(codec, bytes, size, room + SIZES_ROOM, size - 1, &deflated_size) != TSB_OK)
        out->failed = true;
    if (!deflated_size || !is_plausible(size, deflated_size)) {
        tsb_put_stored(out, bytes, size);
        return;
    }
    tsb_put_uint(out, size);
    tsb_put_uint(out, deflated_size);
    memmove(out->bytes + out->size, room + SIZES_ROOM, deflated_size);
    out->size += deflated_size;
}

bool tsb_get_packed(struct cursor *cursor, struct codec *codec, size_t most, struct bytes *raw)
{
    uint64_t size = tsb_get_uint(cursor);
    uint64_t deflated_size = tsb_get_uint(cursor);
    if (size > most || (deflated_size && !is_plausible(size, deflated_size)))
        return cursor_fail(cursor, TSB_ERR_LIMIT);
    const uint8_t *bytes = tsb_get_bytes(cursor, deflated_size ? deflated_size : size);
    if (!tsb_get_scratch(cursor, raw, (size_t)size, 1))
        return false;
    raw->size = (size_t)size;
    if (!deflated_size) {
        memcpy(raw->bytes, bytes, raw->size);
        return true;
    }
    tsb_status status = tsb_inflate(codec, bytes, (size_t)deflated_size, raw->bytes, raw->size);
    return status == TSB_OK || cursor_fail(cursor, status);
}

uint64_t tsb_skip_packed(struct cursor *cursor)
{
    uint64_t size = tsb_get_uint(cursor);
    uint64_t deflated_size = tsb_get_uint(cursor);
    tsb_get_bytes(cursor, deflated_size ? deflated_size : size);
    return size;
}
