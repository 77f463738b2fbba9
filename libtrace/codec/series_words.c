#include "codec/series_words.h"

/* What a word's byte stands for. A series of differences adds FORM_COUNT to its form. */
enum form { ALL_EQUAL, OFFSETS, LISTED, FORM_COUNT };
enum { UNLISTED = 255 }; /* this byte says that the word is in a further series */

/* ---- Encoding ---- */

struct extremes {
    int32_t least, most;
};

VECTORISED static struct extremes extremes_of(const uint32_t *words, size_t count)
{
    struct extremes found = {count ? INT32_MAX : 0, count ? INT32_MIN : 0};
    for (size_t i = 0; i < count; i++) {
        found.least = (int32_t)words[i] < found.least ? (int32_t)words[i] : found.least;
        found.most = (int32_t)words[i] > found.most ? (int32_t)words[i] : found.most;
    }
    return found;
}

/* Replaces each word by its difference from the one before, and returns the value to start from.
 * The first difference is a copy of the second, so that it does not widen their range. */
VECTORISED static uint32_t take_differences(uint32_t *words, size_t count)
{
    const uint32_t first = words[0];
    for (size_t i = 0; i + 1 < count; i++)
        words[i] = words[i + 1] - words[i];
    memmove(words + 1, words, (count - 1) * sizeof *words);
    return first - words[0];
}

VECTORISED static void take_offsets(const uint32_t *words, size_t count, uint32_t base,
                                    uint8_t *restrict bytes)
{
    for (size_t i = 0; i < count; i++)
        bytes[i] = (uint8_t)(words[i] - base);
}

/* The median of a small sample. */
static int32_t typical_word(const uint32_t *words, size_t count)
{
    enum { SAMPLE = 15 };
    int32_t sorted[SAMPLE];
    for (size_t i = 0, place; i < SAMPLE; i++) {
        int32_t word = (int32_t)words[i * count / SAMPLE];
        for (place = i; place && sorted[place - 1] > word; place--)
            sorted[place] = sorted[place - 1];
        sorted[place] = word;
    }
    return sorted[SAMPLE / 2];
}

/* The words that may be listed, which lie around a typical one. */
enum { WIDEST_WINDOW = 4096 };
struct window {
    uint32_t base, width;
    uint8_t bytes[WIDEST_WINDOW + 1]; /* the byte for each, then that for any word outside */
};

static inline uint32_t place_in(const struct window *window, uint32_t word)
{
    return word - window->base < window->width ? word - window->base : window->width;
}

/* Lists the commonest words of the window, in order, and returns how many. */
static size_t list_commonest(struct window *window, const uint32_t *words, size_t count,
                             uint64_t list[UNLISTED])
{
    enum { MANY = 255, SAMPLED = 16384 };
    uint32_t uses[WIDEST_WINDOW + 1];
    memset(uses, 0, (window->width + 1) * sizeof *uses);
    /* In a long series, every third word is enough to show which are common. */
    for (size_t i = 0, step = count < SAMPLED ? 1 : 3; i < count; i += step)
        uses[place_in(window, words[i])]++;
    /* How many words have each number of uses; from that, the fewest uses that earn a place. */
    uint16_t so_used[MANY + 1] = {0};
    for (size_t i = 0; i < window->width; i++)
        if (uses[i] > 1)
            so_used[uses[i] < MANY ? uses[i] : MANY]++;
    size_t least = MANY, listed = 0;
    for (size_t above = so_used[MANY]; least > 2 && (above += so_used[least - 1]) <= UNLISTED;)
        least--;
    memset(window->bytes, UNLISTED, window->width + 1);
    for (uint32_t i = 0; i < window->width && listed < UNLISTED; i++) {
        if (uses[i] >= least) {
            window->bytes[i] = (uint8_t)listed;
            list[listed++] = (uint64_t)(int32_t)(window->base + i);
        }
    }
    return listed;
}

/* `bytes` has room for a bitmap of them too. */
static void put_listed(struct bytes *out, struct series_space *space, const uint32_t *words,
                       size_t count, struct extremes extremes, uint8_t *restrict bytes,
                       uint64_t *restrict others)
{
    struct window window;
    window.width = (uint32_t)(count / 4 < WIDEST_WINDOW ? count / 4 : WIDEST_WINDOW);
    int64_t base = (int64_t)typical_word(words, count) - window.width / 2;
    base = base + window.width > extremes.most ? (int64_t)extremes.most + 1 - window.width : base;
    window.base = (uint32_t)(base < extremes.least ? extremes.least : base);
    uint64_t list[UNLISTED];
    size_t listed = list_commonest(&window, words, count, list), unlisted = 0;
#pragma GCC unroll 4
    for (size_t i = 0; i < count; i++)
        bytes[i] = window.bytes[place_in(&window, words[i])];
    uint8_t *bitmap = bytes + count + VECTOR_SLACK;
    tsb_mark_at_least(codec_vectors(&space->codec), bytes, count, UNLISTED, bitmap);
    FOR_EACH_BIT (i, 1, bitmap, count)
        others[unlisted++] = (uint64_t)(int32_t)words[i];
    tsb_put_uint(out, listed);
    tsb_put_integers(out, space, list, listed);
    tsb_put_coded(out, &space->codec, bytes, count);
    tsb_put_integers(out, space, others, unlisted);
}

void tsb_put_words(struct bytes *out, struct series_space *space, uint32_t *words, size_t count,
                   bool as_differences)
{
    as_differences &= count > 1;
    const uint32_t start = as_differences ? take_differences(words, count) : 0;
    const struct extremes extremes = extremes_of(words, count);
    const uint32_t spread = (uint32_t)extremes.most - (uint32_t)extremes.least;
    const enum form form = spread == 0 ? ALL_EQUAL : spread <= UINT8_MAX ? OFFSETS : LISTED;
    tsb_put_uint(out, form + (as_differences ? FORM_COUNT : 0U));
    if (as_differences)
        tsb_put_int(out, (int32_t)start);
    if (form != LISTED)
        tsb_put_int(out, extremes.least);
    if (form == ALL_EQUAL)
        return;
    uint8_t *bytes =
        tsb_bytes_scratch(&space->word_bytes, count + count / 8 + 2 * (size_t)VECTOR_SLACK, 1);
    uint64_t *others = tsb_bytes_scratch(&space->numbers, count, sizeof *others);
    if (!bytes || !others) {
        out->failed = true;
    } else if (form == LISTED) {
        put_listed(out, space, words, count, extremes, bytes, others);
    } else {
        take_offsets(words, count, (uint32_t)extremes.least, bytes);
        tsb_put_coded(out, &space->codec, bytes, count);
    }
}

/* ---- Decoding ---- */

static const uint8_t *get_bytes(struct cursor *cursor, struct series_space *space, size_t count)
{
    return tsb_get_exactly(cursor, &space->codec, count, &space->word_bytes)
               ? space->word_bytes.bytes
               : NULL;
}

VECTORISED static void get_listed(struct cursor *cursor, struct series_space *space,
                                  uint32_t *restrict words, size_t count)
{
    uint64_t list[UNLISTED + 1] = {0};
    const size_t listed = (size_t)tsb_get_at_most(cursor, UNLISTED);
    const uint8_t *bytes =
        tsb_get_integers(cursor, space, list, listed) ? get_bytes(cursor, space, count) : NULL;
    if (!bytes)
        return;
    uint32_t unlisted = 0;
    uint8_t needed = 0;
    for (size_t i = 0; i < count; i++) {
        unlisted += bytes[i] == UNLISTED;
        needed = (uint8_t)(bytes[i] + 1) > needed ? (uint8_t)(bytes[i] + 1) : needed;
    }
    uint64_t *others = tsb_get_scratch(cursor, &space->numbers, unlisted, sizeof *others);
    if (!cursor_require(cursor, needed <= listed) ||
        !tsb_get_integers(cursor, space, others, unlisted))
        return;
#pragma GCC unroll 4
    for (size_t i = 0; i < count; i++)
        words[i] = (uint32_t)list[bytes[i]];
    uint8_t *bitmap = tsb_get_scratch(cursor, &space->plane, count / 8 + VECTOR_SLACK, 1);
    if (!bitmap || !unlisted)
        return;
    tsb_mark_at_least(codec_vectors(&space->codec), bytes, count, UNLISTED, bitmap);
    FOR_EACH_BIT (i, 1, bitmap, count)
        words[i] = (uint32_t)*others++;
}

#ifdef __x86_64__
#include <immintrin.h>

/* As add_up, for as many whole vectors as there are. */
WITH_AVX2 static size_t add_up_8(uint32_t *words, const uint8_t *bytes, uint32_t base, size_t count,
                                 uint32_t start)
{
    __m256i before = _mm256_set1_epi32((int)start);
    const __m256i last = _mm256_set1_epi32(7);
    size_t i = 0;
    for (; i + 8 <= count; i += 8) {
        __m256i sums =
            bytes
                ? _mm256_add_epi32(_mm256_cvtepu8_epi32(_mm_loadl_epi64((const void *)(bytes + i))),
                                   _mm256_set1_epi32((int)base))
                : _mm256_loadu_si256((const void *)(words + i));
        sums = _mm256_add_epi32(sums, _mm256_slli_si256(sums, 4));
        sums = _mm256_add_epi32(sums, _mm256_slli_si256(sums, 8));
        __m256i halves = _mm256_shuffle_epi32(sums, 0xff);
        sums = _mm256_add_epi32(sums, _mm256_permute2x128_si256(halves, halves, 0x08));
        _mm256_storeu_si256((void *)(words + i), _mm256_add_epi32(sums, before));
        before = _mm256_add_epi32(before, _mm256_permutevar8x32_epi32(sums, last));
    }
    return i;
}
#else
#define add_up_8(...) 0
#endif

/* The differences are the bytes plus the base, or if there are no bytes the words themselves. */
static void add_up(enum vectors vectors, uint32_t *words, const uint8_t *bytes, uint32_t base,
                   size_t count, uint32_t start)
{
    size_t i = vectors >= VECTORS_AVX2 ? add_up_8(words, bytes, base, count, start) : 0;
    for (uint32_t sum = i ? words[i - 1] : start; i < count; i++)
        words[i] = sum += bytes ? base + bytes[i] : words[i];
}

VECTORISED bool tsb_get_words(struct cursor *cursor, struct series_space *space,
                              uint32_t *restrict words, size_t count)
{
    const unsigned choice = tsb_get_choice(cursor, 2 * FORM_COUNT - 1);
    const enum form form = choice % FORM_COUNT;
    const bool are_differences = choice >= FORM_COUNT;
    const uint32_t start = are_differences ? (uint32_t)tsb_get_int(cursor) : 0;
    const uint32_t base = form != LISTED ? (uint32_t)tsb_get_int(cursor) : 0;
    const uint8_t *bytes = form == OFFSETS ? get_bytes(cursor, space, count) : NULL;
    if (form == LISTED)
        get_listed(cursor, space, words, count);
    else if (form == ALL_EQUAL)
        for (size_t i = 0; i < count; i++)
            words[i] = base;
    else if (bytes && !are_differences)
        for (size_t i = 0; i < count; i++)
            words[i] = base + bytes[i];
    if (cursor->status == TSB_OK && are_differences)
        add_up(codec_vectors(&space->codec), words, bytes, base, count, start);
    return cursor->status == TSB_OK;
}
