#include "container/packed.h"

enum {
    SMALLEST_DEFLATED = 256, /* below this, setting up costs more time than it saves space */
    FREE_SIZE = 64 << 20,
    GREATEST_RATIO = 32,
    HUFFMAN = 1, /* in place of a deflated size, which is never so small */
    SMALLEST_CODED = 24,
    SHORTEST_MATCH = 4,
    LONGEST_MATCH = 48,
};

void tsb_codec_free(struct codec *codec)
{
    tsb_deflater_free(&codec->deflater);
    tsb_release(codec->huffman.bytes);
}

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
    if (size >= SMALLEST_DEFLATED && tsb_deflate(&codec->deflater, bytes, size, room + SIZES_ROOM,
                                                 size - 1, &deflated_size) != TSB_OK)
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

/* Whether, in a sample, many stretches of `length` bytes have come before. */
static bool repeats_itself(const uint8_t *bytes, size_t size, size_t length)
{
    enum { HISTORY = 1024, TRIES = 256, SLOT_BITS = 11, SAMPLE = HISTORY + TRIES + LONGEST_MATCH };
    if (size < SAMPLE)
        return false;
    const uint8_t *sample = bytes + (size - SAMPLE) / 2;
    const unsigned unhashed = length < 8 ? 64 - 8 * (unsigned)length : 0;
    uint16_t latest[1 << SLOT_BITS] = {0};
    unsigned matches = 0;
    for (unsigned i = 1; i < HISTORY + TRIES; i++) {
        uint64_t word = load_word(sample + i) << unhashed;
        uint16_t *slot = &latest[(word ^ word >> 32) * 0x9e3779b97f4a7c15U >> (64 - SLOT_BITS)];
        if (i >= HISTORY)
            matches += !memcmp(sample + *slot, sample + i, length);
        *slot = (uint16_t)i;
    }
    return matches > TRIES / 2;
}

void tsb_put_coded(struct bytes *out, struct codec *codec, const uint8_t *bytes, size_t size)
{
    const size_t start = out->size;
    if (size >= SMALLEST_CODED) {
        /* Its length is known last, so it is padded to a fixed size. */
        const size_t length_size = size < 100 ? 1 : size < 16000 ? 2 : 4;
        tsb_put_uint(out, size);
        tsb_put_uint(out, HUFFMAN);
        const size_t at = out->size;
        tsb_put_bytes(out, "\0\0\0", length_size);
        tsb_put_huffman(out, &codec->huffman, codec_vectors(codec), bytes, size);
        const size_t length = out->size - at - length_size;
        for (size_t i = 0; !out->failed && i < length_size; i++)
            out->bytes[at + i] =
                (uint8_t)((length >> 7 * i & 0x7f) | (i + 1 < length_size ? 0x80 : 0));
        out->size = length < size ? out->size : start;
    }
    if (out->size == start)
        tsb_put_stored(out, bytes, size);
    const size_t end = out->size, taken = end - start;
    /* Deflate spends about two bytes on a match, so it gains only where they replace three. */
    const size_t match = out->failed ? SIZE_MAX : 3 * size / taken;
    if (match > LONGEST_MATCH ||
        !repeats_itself(bytes, size, match > SHORTEST_MATCH ? match : SHORTEST_MATCH))
        return;
    /* Inflating is slow, so deflate is kept only if it saves a quarter. */
    tsb_put_packed(out, codec, bytes, size);
    const size_t deflated = out->size - end;
    out->size = end;
    if (!out->failed && deflated < taken - taken / 4) {
        memmove(out->bytes + start, out->bytes + end, deflated);
        out->size = start + deflated;
    }
}

/* The bytes as they are stored. */
static struct cursor get_contents(struct cursor *cursor, uint64_t size, uint64_t deflated_size)
{
    const uint64_t length = deflated_size == HUFFMAN ? tsb_get_uint(cursor)
                            : deflated_size          ? deflated_size
                                                     : size;
    const uint8_t *bytes = tsb_get_bytes(cursor, length);
    return bytes ? cursor_over(bytes, (size_t)length) : *cursor;
}

bool tsb_get_packed(struct cursor *cursor, struct codec *codec, size_t most, struct bytes *raw)
{
    uint64_t size = tsb_get_uint(cursor);
    uint64_t deflated_size = tsb_get_uint(cursor);
    if (size > most || (deflated_size && !is_plausible(size, deflated_size)))
        return cursor_fail(cursor, TSB_ERR_LIMIT);
    struct cursor contents = get_contents(cursor, size, deflated_size);
    const uint8_t *bytes = contents.at;
    if (!tsb_get_scratch(cursor, raw, (size_t)size + VECTOR_SLACK, 1))
        return false;
    raw->size = (size_t)size;
    if (!deflated_size) {
        memcpy(raw->bytes, bytes, raw->size);
        return true;
    }
    if (deflated_size == HUFFMAN)
        return tsb_get_huffman(&contents, &codec->huffman, codec_vectors(codec), raw->bytes,
                               raw->size)
                   ? cursor_require(cursor, !cursor_left(&contents))
                   : cursor_fail(cursor, contents.status);
    tsb_status status =
        tsb_inflate(&codec->deflater, bytes, (size_t)deflated_size, raw->bytes, raw->size);
    return status == TSB_OK || cursor_fail(cursor, status);
}

bool tsb_get_exactly(struct cursor *cursor, struct codec *codec, size_t size, struct bytes *raw)
{
    return tsb_get_packed(cursor, codec, size, raw) && cursor_require(cursor, raw->size == size);
}

uint64_t tsb_skip_packed(struct cursor *cursor)
{
    uint64_t size = tsb_get_uint(cursor);
    get_contents(cursor, size, tsb_get_uint(cursor));
    return size;
}
