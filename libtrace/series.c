#include "series.h"

#include "vectorised.h"

#include <stdlib.h>

enum { AS_VALUES, AS_DIFFERENCES };
enum { REALS_WHOLE, REALS_LISTED, REALS_BITS };
enum { WIDEST = 8 };

void tsb_series_space_free(struct series_space *space)
{
    tsb_codec_free(&space->codec);
    free(space->plane.bytes);
    free(space->numbers.bytes);
    free(space->distinct.bytes);
    free(space->slots.bytes);
}

struct range {
    int64_t least, most;
};

static inline void include(struct range *range, uint64_t value)
{
    range->least = (int64_t)value < range->least ? (int64_t)value : range->least;
    range->most = (int64_t)value > range->most ? (int64_t)value : range->most;
}

static uint64_t spread(struct range range)
{
    return (uint64_t)range.most - (uint64_t)range.least;
}

/* Deflating bytes that seldom repeat takes the longest and gains the least. Among unrelated
 * bytes, 1 pair in 256 is equal; a sample of pairs at a few distances tells the two apart. */
VECTORISED static bool looks_like_noise(const uint8_t *bytes, size_t count)
{
    enum { SAMPLE = 512, DISTANCES = 8, PAIRS = SAMPLE * DISTANCES };
    if (count < 2 * SAMPLE)
        return false;
    const uint8_t *middle = bytes + (count - SAMPLE) / 2;
    unsigned equal = 0;
    for (size_t distance = 1; distance <= DISTANCES; distance++)
        for (size_t i = 0; i < SAMPLE; i++)
            equal += middle[i] == middle[i + distance];
    unsigned in_step = 0;
    for (size_t i = 0; i < SAMPLE; i++)
        in_step += (uint8_t)(middle[i + 2] - middle[i + 1]) == (uint8_t)(middle[i + 1] - middle[i]);
    return equal < PAIRS / 64 && in_step < SAMPLE / 8;
}

VECTORISED static void put_planes(struct sink *sink, struct series_space *space,
                                  const uint64_t *restrict values, size_t count, struct range range)
{
    unsigned width = 0;
    while (width < WIDEST && spread(range) >> 8 * width)
        width++;
    tsb_put_int(sink, range.least);
    tsb_put_uint(sink, width);
    uint8_t *restrict plane = tsb_sink_scratch(&space->plane, count, 1);
    sink->failed |= !plane;
    for (unsigned byte = 0; plane && byte < width; byte++) {
        for (size_t i = 0; i < count; i++)
            plane[i] = (uint8_t)((values[i] - (uint64_t)range.least) >> 8 * byte);
        if (looks_like_noise(plane, count))
            tsb_put_stored(sink, plane, count);
        else
            tsb_put_packed(sink, &space->codec, plane, count);
    }
}

VECTORISED void tsb_put_integers(struct sink *sink, struct series_space *space, uint64_t *values,
                                 size_t count)
{
    uint64_t first = count ? values[0] : 0;
    struct range of_values = {(int64_t)first, (int64_t)first}, of_differences = {0, 0};
    for (size_t i = 1; i < count; i++) {
        include(&of_values, values[i]);
        include(&of_differences, values[i] - values[i - 1]);
    }
    if (spread(of_differences) >= spread(of_values)) {
        tsb_put_uint(sink, AS_VALUES);
        put_planes(sink, space, values, count, of_values);
        return;
    }
    for (size_t i = count - 1; i > 0; i--)
        values[i] -= values[i - 1];
    values[0] = 0;
    tsb_put_uint(sink, AS_DIFFERENCES);
    tsb_put_int(sink, (int64_t)first);
    put_planes(sink, space, values, count, of_differences);
}

struct integers_header {
    bool differences;
    uint64_t start, base;
    unsigned width;
};

static struct integers_header get_integers_header(struct cursor *cursor)
{
    struct integers_header header = {.differences = tsb_get_at_most(cursor, AS_DIFFERENCES)};
    header.start = header.differences ? (uint64_t)tsb_get_int(cursor) : 0;
    header.base = (uint64_t)tsb_get_int(cursor);
    header.width = (unsigned)tsb_get_at_most(cursor, WIDEST);
    return header;
}

VECTORISED bool tsb_get_integers(struct cursor *cursor, struct series_space *space,
                                 uint64_t *restrict values, size_t count)
{
    struct integers_header header = get_integers_header(cursor);
    for (size_t i = 0; i < count; i++)
        values[i] = header.base;
    for (unsigned byte = 0; byte < header.width; byte++) {
        if (!tsb_get_packed(cursor, &space->codec, count, &space->plane) ||
            !cursor_require(cursor, space->plane.size == count))
            return false;
        const uint8_t *restrict plane = space->plane.bytes;
        for (size_t i = 0; i < count; i++)
            values[i] += (uint64_t)plane[i] << 8 * byte;
    }
    for (size_t i = 0; header.differences && i < count; i++)
        values[i] = header.start += values[i];
    return cursor->status == TSB_OK;
}

void tsb_skip_integers(struct cursor *cursor)
{
    for (unsigned planes = get_integers_header(cursor).width; planes > 0; planes--)
        tsb_skip_packed(cursor);
}

VECTORISED static bool as_whole_numbers(const double *values, size_t count, uint64_t *numbers)
{
    uint64_t inexact = 0;
    for (size_t i = 0; i < count; i++) {
        int32_t whole = nearest_whole(values[i]);
        numbers[i] = (uint64_t)whole;
        inexact |= !is_exactly(values[i], whole);
    }
    return !inexact;
}

/* Lists the distinct values, and sets `numbers` to each value's place in the list.
 * Returns how many there are, or 0 if a list would not pay. */
static size_t list_distinct(struct series_space *space, const double *values, size_t count,
                            uint64_t *numbers)
{
    size_t most = count / 2, listed = 0;
    unsigned bits = 1;
    while ((size_t)1 << bits < 2 * count)
        bits++;
    size_t mask = ((size_t)1 << bits) - 1;
    uint64_t *distinct = tsb_sink_scratch(&space->distinct, most, sizeof *distinct);
    uint16_t *slots = tsb_sink_scratch(&space->slots, mask + 1, sizeof *slots);
    if (!distinct || !slots || most > UINT16_MAX)
        return 0;
    memset(slots, 0, (mask + 1) * sizeof *slots);
    for (size_t i = 0; i < count; i++) {
        uint64_t value = bits_of_real(values[i]);
        size_t slot = (size_t)((value ^ value >> 32) * 0x9e3779b97f4a7c15U >> (64 - bits));
        while (slots[slot] && distinct[slots[slot] - 1] != value)
            slot = (slot + 1) & mask;
        if (!slots[slot]) {
            if (listed == most)
                return 0;
            distinct[listed++] = value;
            slots[slot] = (uint16_t)listed;
        }
        numbers[i] = slots[slot] - 1U;
    }
    return listed;
}

void tsb_put_reals(struct sink *sink, struct series_space *space, const double *values,
                   size_t count)
{
    uint64_t *numbers = tsb_sink_scratch(&space->numbers, count, sizeof *numbers);
    if (!numbers) {
        sink->failed = true;
        return;
    }
    size_t listed;
    if (as_whole_numbers(values, count, numbers)) {
        tsb_put_uint(sink, REALS_WHOLE);
    } else if ((listed = list_distinct(space, values, count, numbers))) {
        tsb_put_uint(sink, REALS_LISTED);
        tsb_put_uint(sink, listed);
        tsb_put_integers(sink, space, (void *)space->distinct.bytes, listed);
    } else {
        tsb_put_uint(sink, REALS_BITS);
        memcpy(numbers, values, count * sizeof *values);
    }
    sink->failed |= space->distinct.failed || space->slots.failed;
    tsb_put_integers(sink, space, numbers, count);
}

static bool get_listed(struct cursor *cursor, struct series_space *space, uint64_t *numbers,
                       size_t count)
{
    size_t listed = (size_t)tsb_get_at_most(cursor, count);
    uint64_t *distinct = tsb_get_scratch(cursor, &space->distinct, listed, sizeof *distinct);
    if (!distinct || !tsb_get_integers(cursor, space, distinct, listed) ||
        !tsb_get_integers(cursor, space, numbers, count))
        return false;
    for (size_t i = 0; i < count; i++) {
        if (numbers[i] >= listed)
            return cursor_fail(cursor, TSB_ERR_CORRUPT);
        numbers[i] = distinct[numbers[i]];
    }
    return true;
}

VECTORISED bool tsb_get_reals(struct cursor *cursor, struct series_space *space, double *values,
                              size_t count)
{
    uint64_t form = tsb_get_at_most(cursor, REALS_BITS);
    uint64_t *numbers = tsb_get_scratch(cursor, &space->numbers, count, sizeof *numbers);
    if (!numbers || !(form == REALS_LISTED ? get_listed(cursor, space, numbers, count)
                                           : tsb_get_integers(cursor, space, numbers, count)))
        return false;
    if (form != REALS_WHOLE) {
        memcpy(values, numbers, count * sizeof *values);
        return true;
    }
    uint64_t too_wide = 0;
    for (size_t i = 0; i < count; i++) {
        too_wide |= (numbers[i] - (uint64_t)INT32_MIN) >> 32;
        values[i] = (int32_t)numbers[i];
    }
    return cursor_require(cursor, !too_wide);
}

void tsb_skip_reals(struct cursor *cursor)
{
    if (tsb_get_at_most(cursor, REALS_BITS) == REALS_LISTED) {
        tsb_get_uint(cursor);
        tsb_skip_integers(cursor);
    }
    tsb_skip_integers(cursor);
}
