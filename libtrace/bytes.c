#include "bytes.h"

#include <stdlib.h>

enum { LONGEST_UINT = 10, SMALLEST_SINK = 256 };

uint8_t *tsb_sink_room(struct sink *sink, size_t size)
{
    if (sink->failed)
        return NULL;
    if (!sink->bytes || size > sink->capacity - sink->size) {
        size_t needed = sink->size + size;
        size_t capacity = sink->capacity ? 2 * sink->capacity : SMALLEST_SINK;
        capacity = needed > capacity ? needed : capacity;
        uint8_t *bytes = needed < size ? NULL : realloc(sink->bytes, capacity);
        if (!bytes) {
            sink->failed = true;
            return NULL;
        }
        sink->bytes = bytes;
        sink->capacity = capacity;
    }
    return sink->bytes + sink->size;
}

void *tsb_sink_scratch(struct sink *sink, size_t count, size_t size)
{
    sink->size = 0;
    return count > SIZE_MAX / size ? NULL : tsb_sink_room(sink, count * size);
}

void tsb_put_bytes(struct sink *sink, const void *bytes, size_t size)
{
    uint8_t *room = tsb_sink_room(sink, size);
    if (room && size) {
        memcpy(room, bytes, size);
        sink->size += size;
    }
}

void tsb_put_uint(struct sink *sink, uint64_t value)
{
    uint8_t *room = tsb_sink_room(sink, LONGEST_UINT);
    if (!room)
        return;
    for (; value >= 0x80; value >>= 7)
        *room++ = (uint8_t)(value | 0x80);
    *room++ = (uint8_t)value;
    sink->size = (size_t)(room - sink->bytes);
}

void tsb_put_int(struct sink *sink, int64_t value)
{
    tsb_put_uint(sink, (uint64_t)value << 1 ^ (value < 0 ? UINT64_MAX : 0));
}

void tsb_put_real(struct sink *sink, double value)
{
    uint8_t bytes[sizeof value];
    store_le(bytes, bits_of_real(value), sizeof bytes);
    tsb_put_bytes(sink, bytes, sizeof bytes);
}

void tsb_put_text(struct sink *sink, const char *text)
{
    text = text ? text : "";
    tsb_put_bytes(sink, text, strlen(text) + 1);
}

const uint8_t *tsb_get_bytes(struct cursor *cursor, uint64_t size)
{
    if (!cursor_require(cursor, size <= cursor_left(cursor)))
        return NULL;
    cursor->at += size;
    return cursor->at - size;
}

uint64_t tsb_get_uint(struct cursor *cursor)
{
    uint64_t value = 0;
    for (unsigned shift = 0; cursor->at < cursor->end; shift += 7) {
        uint8_t byte = *cursor->at++;
        if (shift == 63 && byte > 1)
            break;
        value |= (uint64_t)(byte & 0x7f) << shift;
        if (byte < 0x80)
            return value;
    }
    cursor_fail(cursor, TSB_ERR_CORRUPT);
    return 0;
}

uint64_t tsb_get_at_most(struct cursor *cursor, uint64_t most)
{
    uint64_t value = tsb_get_uint(cursor);
    return cursor_require(cursor, value <= most) ? value : 0;
}

int64_t tsb_get_int(struct cursor *cursor)
{
    uint64_t folded = tsb_get_uint(cursor);
    return (int64_t)(folded >> 1 ^ -(folded & 1));
}

double tsb_get_real(struct cursor *cursor)
{
    const uint8_t *bytes = tsb_get_bytes(cursor, sizeof(double));
    return bytes ? real_of_bits(load_le(bytes, sizeof(double))) : 0;
}

const char *tsb_get_text(struct cursor *cursor)
{
    const char *text = (const char *)cursor->at;
    return tsb_get_bytes(cursor, strnlen(text, cursor_left(cursor)) + 1) ? text : "";
}

void *tsb_get_scratch(struct cursor *cursor, struct sink *sink, size_t count, size_t size)
{
    if (cursor->status != TSB_OK)
        return NULL;
    void *scratch = tsb_sink_scratch(sink, count, size);
    if (!scratch)
        cursor_fail(cursor, TSB_ERR_MEMORY);
    return scratch;
}
