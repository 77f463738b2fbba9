/* The format's primitive values, appended to growing bytes and read through a bounded cursor.
 * Failure sticks in both, so a record needs one check at its end. */
#ifndef TSB_CONTAINER_BYTES_H
#define TSB_CONTAINER_BYTES_H

#include "container/allocation.h"
#include "tsb.h"

#include <endian.h>
#include <string.h>

/* Start from {0}, and give `bytes` to tsb_release. */
struct bytes {
    uint8_t *bytes;
    size_t size, capacity;
    bool failed;
};

/* Room for `size` more bytes, or NULL. Write there, then add to out->size. */
uint8_t *tsb_bytes_room(struct bytes *out, size_t size);

/* Empties them, and gives room for `count` items of any type, or NULL. */
void *tsb_bytes_scratch(struct bytes *out, size_t count, size_t size);

void tsb_put_bytes(struct bytes *out, const void *bytes, size_t size);
void tsb_put_uint(struct bytes *out, uint64_t value);
void tsb_put_int(struct bytes *out, int64_t value);
void tsb_put_real(struct bytes *out, double value);
void tsb_put_text(struct bytes *out, const char *text);

/* For bytes that serve as a growing array of one type, filled with tsb_put_bytes. */
#define ITEMS(type, array) ((type *)(void *)(array).bytes)
#define ITEM_COUNT(type, array) ((array).size / sizeof(type))

/* Sets `index` to the first below `count` for which `is_before`, an expression of it, is false. */
#define BISECT(index, count, is_before)               \
    do {                                              \
        size_t low_ = 0;                              \
        for (size_t high_ = (count); low_ < high_;) { \
            (index) = low_ + (high_ - low_) / 2;      \
            if (is_before)                            \
                low_ = (index) + 1;                   \
            else                                      \
                high_ = (index);                      \
        }                                             \
        (index) = low_;                               \
    } while (0)

struct cursor {
    const uint8_t *at, *end;
    tsb_status status;
};

static inline struct cursor cursor_over(const void *bytes, size_t size)
{
    return (struct cursor){bytes, (const uint8_t *)bytes + size, TSB_OK};
}

static inline size_t cursor_left(const struct cursor *cursor)
{
    return (size_t)(cursor->end - cursor->at);
}

/* Keeps the first failure, and leaves nothing more to read. Returns false. */
static inline bool cursor_fail(struct cursor *cursor, tsb_status status)
{
    if (cursor->status == TSB_OK)
        cursor->status = status;
    cursor->at = cursor->end;
    return false;
}

/* Whether all is still well, given that `condition` must hold. */
static inline bool cursor_require(struct cursor *cursor, bool condition)
{
    return condition ? cursor->status == TSB_OK : cursor_fail(cursor, TSB_ERR_CORRUPT);
}

/* After a failure these give NULL, 0 or "". Bytes and text point into the cursor's data. */
const uint8_t *tsb_get_bytes(struct cursor *cursor, uint64_t size);
uint64_t tsb_get_long_uint(struct cursor *cursor);

static inline uint64_t tsb_get_uint(struct cursor *cursor)
{
    return cursor->at < cursor->end && *cursor->at < 0x80 ? *cursor->at++
                                                          : tsb_get_long_uint(cursor);
}

static inline uint64_t tsb_get_at_most(struct cursor *cursor, uint64_t most)
{
    uint64_t value = tsb_get_uint(cursor);
    return value <= most ? value : cursor_fail(cursor, TSB_ERR_CORRUPT);
}

/* The same for one of a list of choices, where a value past the last is too new, not corrupt. */
unsigned tsb_get_choice(struct cursor *cursor, unsigned last);
int64_t tsb_get_int(struct cursor *cursor);
double tsb_get_real(struct cursor *cursor);
const char *tsb_get_text(struct cursor *cursor);

/* As tsb_bytes_scratch, but fails the cursor when out of memory. NULL if it has failed. */
void *tsb_get_scratch(struct cursor *cursor, struct bytes *out, size_t count, size_t size);

static inline void store_le(uint8_t *bytes, uint64_t value, size_t size)
{
    for (size_t i = 0; i < size; i++)
        bytes[i] = (uint8_t)(value >> 8 * i);
}

static inline uint64_t load_le(const uint8_t *bytes, size_t size)
{
    uint64_t value = 0;
    for (size_t i = 0; i < size; i++)
        value |= (uint64_t)bytes[i] << 8 * i;
    return value;
}

/* As load_le for 8 bytes, in one instruction. */
static inline uint64_t load_word(const uint8_t *bytes)
{
    uint64_t word;
    memcpy(&word, bytes, sizeof word);
    return le64toh(word);
}

static inline uint64_t bits_of_real(double real)
{
    uint64_t bits;
    memcpy(&bits, &real, sizeof bits);
    return bits;
}

static inline double real_of_bits(uint64_t bits)
{
    double real;
    memcpy(&real, &bits, sizeof real);
    return real;
}

/* Without a branch, which missing values would mislead. */
static inline double real_or_unknown(double real, uint64_t is_missing)
{
    return real_of_bits((bits_of_real(real) & (is_missing - 1)) |
                        (bits_of_real(__builtin_nan("")) & -is_missing));
}

/* The 32-bit integer that equals `real`, if one does: test it with is_exactly. Adding 1.5 * 2^52
 * moves the units to the lowest bit, and unlike a cast is defined for NaN and large values. */
static inline int32_t nearest_whole(double real)
{
    return (int32_t)(uint32_t)bits_of_real(real + 0x1.8p52);
}

/* Compares bits, so that -0.0 is not mistaken for 0. */
static inline bool is_exactly(double real, int32_t whole)
{
    return bits_of_real(real) == bits_of_real(whole);
}

#endif
