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

/* The 64 bits from `first`, as ones where they equal `bit` and are among the first `count`. */
static inline uint64_t matching_bits(const uint8_t *bitmap, size_t first, size_t count, int bit)
{
    const uint64_t bits = load_word(bitmap + first / 8) ^ (bit ? 0 : UINT64_MAX);
    return count - first < 64 ? bits & (((uint64_t)1 << (count - first)) - 1) : bits;
}

/* A loop over the positions of the bits that equal `bit`. */
#define FOR_EACH_BIT(position, bit, bitmap, count)                                  \
    for (size_t first_ = 0, position; first_ < (count); first_ += 64)               \
        for (uint64_t bits_ = matching_bits(bitmap, first_, count, bit);            \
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
