#include "container/bytes.h"

enum { LONGEST_UINT = 10, SMALLEST_CAPACITY = 256 };

uint8_t *tsb_bytes_room(struct bytes *out, size_t size)
{
    if (out->failed)
        return NULL;
    if (!out->bytes || size > out->capacity - out->size) {
        size_t needed = out->size + size;
        size_t capacity = out->capacity ? 2 * out->capacity : SMALLEST_CAPACITY;
        capacity = needed > capacity ? needed : capacity;
        uint8_t *bytes = needed < size ? NULL : tsb_reallocate(out->bytes, capacity);
        if (!bytes) {
            out->failed = true;
            return NULL;
        }
        out->bytes = bytes;
        out->capacity = capacity;
    }
    return out->bytes + out->size;
}

void *tsb_bytes_scratch(struct bytes *out, size_t count, size_t size)
{
    out->size = 0;
    return count > SIZE_MAX / size ? NULL : tsb_bytes_room(out, count * size);
}

void tsb_put_bytes(struct bytes *out, const void *bytes, size_t size)
{
    uint8_t *room = tsb_bytes_room(out, size);
    if (room && size) {
        memcpy(room, bytes, size);
        out->size += size;
    }
}

void tsb_put_uint(struct bytes *out, uint64_t value)
{
    uint8_t *room = tsb_bytes_room(out, LONGEST_UINT);
    if (!room)
        return;
    for (; value >= 0x80; value >>= 7)
        *room++ = (uint8_t)(value | 0x80);
    *room++ = (uint8_t)value;
    out->size = (size_t)(room - out->bytes);
}

void tsb_put_int(struct bytes *out, int64_t value)
{
    tsb_put_uint(out, (uint64_t)value << 1 ^ (value < 0 ? UINT64_MAX : 0));
}

void tsb_put_real(struct bytes *out, double value)
{
    uint8_t bytes[sizeof value];
    store_le(bytes, bits_of_real(value), sizeof bytes);
    tsb_put_bytes(out, bytes, sizeof bytes);
}

void tsb_put_text(struct bytes *out, const char *text)
{
    text = text ? text : "";
    tsb_put_bytes(out, text, strlen(text) + 1);
}

const uint8_t *tsb_get_bytes(struct cursor *cursor, uint64_t size)
{
    if (!cursor_require(cursor, size <= cursor_left(cursor)))
        return NULL;
    cursor->at += size;
    return cursor->at - size;
}

uint64_t tsb_get_long_uint(struct cursor *cursor)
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

unsigned tsb_get_choice(struct cursor *cursor, unsigned last)
{
    uint64_t choice = tsb_get_uint(cursor);
    if (choice <= last)
        return (unsigned)choice;
    cursor_fail(cursor, TSB_ERR_TOO_NEW);
    return 0;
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

void *tsb_get_scratch(struct cursor *cursor, struct bytes *out, size_t count, size_t size)
{
    if (cursor->status != TSB_OK)
        return NULL;
    void *scratch = tsb_bytes_scratch(out, count, size);
    if (!scratch)
        cursor_fail(cursor, TSB_ERR_MEMORY);
    return scratch;
}
