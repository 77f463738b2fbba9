#include "container/bitmap.h"

static inline size_t ones_in(uint64_t word)
{
    return (size_t)__builtin_popcountll(word);
}

#ifdef __x86_64__

#include <immintrin.h>

/* ---- With AVX-512, 64 bytes at a time ---- */

WITH_AVX512 static void mark_64(const uint8_t *bytes, size_t count, uint8_t least, uint8_t *bitmap)
{
    for (size_t i = 0; i < count; i += 64) {
        uint64_t bits =
            _mm512_cmpge_epu8_mask(_mm512_loadu_si512(bytes + i), _mm512_set1_epi8((char)least));
        memcpy(bitmap + i / 8, &bits, sizeof bits);
    }
}

WITH_AVX512 static void pick_64(const uint8_t *bitmap, uint64_t flip, const uint8_t *bytes,
                                size_t count, uint8_t *picked)
{
    for (size_t i = 0; i < count; i += 64) {
        uint64_t bits = load_word(bitmap + i / 8) ^ flip;
        __m512i some = _mm512_loadu_si512(bytes + i);
        _mm512_storeu_si512(picked, _mm512_mask_compress_epi8(some, bits, some));
        picked += ones_in(bits);
    }
}

WITH_AVX512 static void merge_64(const uint8_t *bitmap, const uint8_t *zeros, const uint8_t *ones,
                                 size_t count, uint8_t *merged)
{
    for (size_t i = 0; i < count; i += 64) {
        uint64_t bits = load_word(bitmap + i / 8);
        __m512i some = _mm512_loadu_si512(zeros);
        some = _mm512_mask_expand_epi8(some, ~bits, some);
        _mm512_storeu_si512(merged + i,
                            _mm512_mask_expand_epi8(some, bits, _mm512_loadu_si512(ones)));
        ones += ones_in(bits);
        zeros += ones_in(~bits);
    }
}

/* Does only whole vectors, and returns how many bytes that was. */
WITH_AVX512 static size_t look_up_64(const uint8_t *table, const uint8_t *bytes, size_t count,
                                     uint8_t *found)
{
    const __m512i first = _mm512_loadu_si512(table), second = _mm512_loadu_si512(table + 64),
                  third = _mm512_loadu_si512(table + 128), last = _mm512_loadu_si512(table + 192);
    size_t i = 0;
    for (; i + 64 <= count; i += 64) {
        __m512i some = _mm512_loadu_si512(bytes + i);
        _mm512_storeu_si512(found + i,
                            _mm512_mask_blend_epi8(_mm512_movepi8_mask(some),
                                                   _mm512_permutex2var_epi8(first, some, second),
                                                   _mm512_permutex2var_epi8(third, some, last)));
    }
    return i;
}

/* ---- With AVX2 and BMI2, which moves the bytes of a word ---- */

WITH_AVX2 static void mark_32(const uint8_t *bytes, size_t count, uint8_t least, uint8_t *bitmap)
{
    for (size_t i = 0; i < count; i += 32) {
        __m256i some = _mm256_loadu_si256((const void *)(bytes + i));
        int bits = _mm256_movemask_epi8(
            _mm256_cmpeq_epi8(_mm256_max_epu8(some, _mm256_set1_epi8((char)least)), some));
        memcpy(bitmap + i / 8, &bits, sizeof bits);
    }
}

WITH_AVX2 static inline uint64_t bits_to_bytes(uint8_t bits)
{
    return _pdep_u64(bits, 0x0101010101010101U) * 0xff;
}

WITH_AVX2 static void pick_8(const uint8_t *bitmap, uint64_t flip, const uint8_t *bytes,
                             size_t count, uint8_t *picked)
{
    for (size_t i = 0; i < count; i += 8) {
        uint8_t bits = (uint8_t)(bitmap[i / 8] ^ flip);
        uint64_t some = _pext_u64(load_word(bytes + i), bits_to_bytes(bits));
        memcpy(picked, &some, sizeof some);
        picked += ones_in(bits);
    }
}

WITH_AVX2 static void merge_8(const uint8_t *bitmap, const uint8_t *zeros, const uint8_t *ones,
                              size_t count, uint8_t *merged)
{
    for (size_t i = 0, taken = 0; i < count; i += 8) {
        uint8_t bits = bitmap[i / 8];
        uint64_t mask = bits_to_bytes(bits), some = _pdep_u64(load_word(ones + taken), mask) |
                                                    _pdep_u64(load_word(zeros + i - taken), ~mask);
        memcpy(merged + i, &some, sizeof some);
        taken += ones_in(bits);
    }
}

/* Calls the function for the chosen instructions. False if the caller must use plain C. */
#define VECTORS_DO(wide, narrow, ...)                        \
    (vectors == VECTORS_AVX512 ? (wide(__VA_ARGS__), true)   \
     : vectors == VECTORS_AVX2 ? (narrow(__VA_ARGS__), true) \
                               : false)
#else
#define VECTORS_DO(wide, narrow, ...) ((void)vectors, false)
#define look_up_64(...) 0
#endif

/* ---- On any processor ---- */

void tsb_mark_at_least(enum vectors vectors, const uint8_t *bytes, size_t count, uint8_t least,
                       uint8_t *bitmap)
{
    if (!VECTORS_DO(mark_64, mark_32, bytes, count, least, bitmap)) {
        for (size_t i = 0; i < count; i += 8) {
            unsigned bits = 0;
            for (unsigned bit = 0; bit < 8; bit++)
                bits |= (unsigned)(bytes[i + bit] >= least) << bit;
            bitmap[i / 8] = (uint8_t)bits;
        }
    }
    if (count % 8)
        bitmap[count / 8] &= (uint8_t)((1U << count % 8) - 1);
}

VECTORISED size_t tsb_count_marks(const uint8_t *bitmap, size_t count)
{
    size_t marks = 0, words = count / 64;
    for (size_t i = 0; i < words; i++)
        marks += ones_in(load_word(bitmap + 8 * i));
    return marks + ones_in(load_le(bitmap + 8 * words, bitmap_size(count % 64)) &
                           (((uint64_t)1 << count % 64) - 1));
}

VECTORISED size_t tsb_count_changes(const uint8_t *bitmap, size_t count)
{
    size_t changes = 0;
    for (size_t i = 0; i < count / 64; i++)
        changes += ones_in(load_word(bitmap + 8 * i) ^ load_word(bitmap + 8 * i) >> 1);
    return changes + count % 64 / 2;
}

void tsb_pick_bytes(enum vectors vectors, const uint8_t *bitmap, int bit, const uint8_t *bytes,
                    size_t count, uint8_t *picked)
{
    const uint64_t flip = bit ? 0 : UINT64_MAX;
    if (VECTORS_DO(pick_64, pick_8, bitmap, flip, bytes, count, picked))
        return;
    for (size_t i = 0; i < count; i++) {
        *picked = bytes[i];
        picked += (bitmap[i / 8] ^ flip) >> i % 8 & 1;
    }
}

void tsb_merge_bytes(enum vectors vectors, const uint8_t *bitmap, const uint8_t *zeros,
                     const uint8_t *ones, size_t count, uint8_t *merged)
{
    if (VECTORS_DO(merge_64, merge_8, bitmap, zeros, ones, count, merged))
        return;
    for (size_t i = 0, taken = 0; i < count; i++) {
        const unsigned byte = bitmap[i / 8], bit = byte >> i % 8 & 1U;
        merged[i] = (uint8_t)((ones[taken] & -bit) | (zeros[i - taken] & (bit - 1)));
        taken += bit;
    }
}

void tsb_look_up_bytes(enum vectors vectors, const uint8_t table[256], const uint8_t *bytes,
                       size_t count, uint8_t *found)
{
    size_t i = vectors == VECTORS_AVX512 ? look_up_64(table, bytes, count, found) : 0;
#pragma GCC unroll 4
    for (; i < count; i++)
        found[i] = table[bytes[i]];
}
