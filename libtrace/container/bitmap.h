/* Parting bytes into two arrays by a bitmap, and joining them again. Byte i goes with bit i % 8 of
 * the bitmap's byte i / 8.
 *
 * These work a vector at a time, so every array needs VECTOR_SLACK more bytes after its end. Those
 * of an array that is written may be overwritten. */
#ifndef TSB_CONTAINER_BITMAP_H
#define TSB_CONTAINER_BITMAP_H

#include "container/bytes.h"
#include "vectorised.h"

enum { VECTOR_SLACK = 64 };

static inline size_t bitmap_size(size_t bits)
{
    return (bits + 7) / 8;
}

/* Sets the bits of the bytes that are at least `least`, and clears the rest of the last byte. */
void tsb_mark_at_least(enum vectors vectors, const uint8_t *bytes, size_t count, uint8_t least,
                       uint8_t *bitmap);

/* A loop over the positions of the bytes that are 255, which should be few. `bitmap` is room for a
 * bit for each byte. */
#define FOR_EACH_255(position, vectors, bytes, count, bitmap)                       \
    tsb_mark_at_least(vectors, bytes, count, UINT8_MAX, bitmap);                    \
    memset((bitmap) + bitmap_size(count), 0, sizeof(uint64_t));                     \
    for (size_t first_ = 0, position; first_ < (count); first_ += 64)               \
        for (uint64_t bits_ = load_word((bitmap) + first_ / 8);                     \
             bits_ && ((position) = first_ + (size_t)__builtin_ctzll(bits_), true); \
             bits_ &= bits_ - 1)

/* How many of the first `count` bits are set. */
size_t tsb_count_marks(const uint8_t *bitmap, size_t count);

/* How many bits differ from the one before, roughly. */
size_t tsb_count_changes(const uint8_t *bitmap, size_t count);

/* Copies the bytes whose bit equals `bit`, in order. */
void tsb_pick_bytes(enum vectors vectors, const uint8_t *bitmap, int bit, const uint8_t *bytes,
                    size_t count, uint8_t *picked);

/* Takes the next of `ones` for each set bit, and the next of `zeros` for each other. */
void tsb_merge_bytes(enum vectors vectors, const uint8_t *bitmap, const uint8_t *zeros,
                     const uint8_t *ones, size_t count, uint8_t *merged);

/* Replaces each byte by its entry in the table. Unlike the others, it reads nothing past the end.
 */
void tsb_look_up_bytes(enum vectors vectors, const uint8_t table[256], const uint8_t *bytes,
                       size_t count, uint8_t *found);

#endif
