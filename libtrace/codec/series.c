#include "codec/series.h"

#include "vectorised.h"

#include <stdlib.h>

enum { AS_VALUES, AS_DIFFERENCES, AS_RUNS };
enum { WIDEST = 8 };

void tsb_series_space_free(struct series_space *space)
{
    tsb_codec_free(&space->codec);
    tsb_release(space->plane.bytes);
    tsb_release(space->numbers.bytes);
    tsb_release(space->distinct.bytes);
    tsb_release(space->slots.bytes);
    tsb_release(space->runs.bytes);
    tsb_release(space->steps.bytes);
    tsb_release(space->sums.bytes);
    tsb_release(space->word_bytes.bytes);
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

void tsb_put_plane(struct bytes *out, struct series_space *space, const uint8_t *bytes,
                   size_t count)
{
    if (space->may_code)
        tsb_put_coded(out, &space->codec, bytes, count);
    else
        tsb_put_packed(out, &space->codec, bytes, count);
}

VECTORISED static void put_planes(struct bytes *out, struct series_space *space,
                                  const uint64_t *restrict values, size_t count, struct range range)
{
    unsigned width = 0;
    while (width < WIDEST && spread(range) >> 8 * width)
        width++;
    tsb_put_int(out, range.least);
    tsb_put_uint(out, width);
    uint8_t *restrict plane = tsb_bytes_scratch(&space->plane, count, 1);
    out->failed |= !plane;
    for (unsigned byte = 0; plane && byte < width; byte++) {
        for (size_t i = 0; i < count; i++)
            plane[i] = (uint8_t)((values[i] - (uint64_t)range.least) >> 8 * byte);
        tsb_put_plane(out, space, plane, count);
    }
}

VECTORISED static void put_flat(struct bytes *out, struct series_space *space, uint64_t *values,
                                size_t count)
{
    uint64_t first = count ? values[0] : 0;
    struct range of_values = {(int64_t)first, (int64_t)first}, of_differences = {0, 0};
    for (size_t i = 1; i < count; i++) {
        include(&of_values, values[i]);
        include(&of_differences, values[i] - values[i - 1]);
    }
    if (spread(of_differences) >= spread(of_values)) {
        tsb_put_uint(out, AS_VALUES);
        put_planes(out, space, values, count, of_values);
        return;
    }
    for (size_t i = count - 1; i > 0; i--)
        values[i] -= values[i - 1];
    values[0] = 0;
    tsb_put_uint(out, AS_DIFFERENCES);
    tsb_put_int(out, (int64_t)first);
    put_planes(out, space, values, count, of_differences);
}

VECTORISED size_t tsb_count_runs(const void *words, size_t count)
{
    const uint8_t *bytes = words;
    size_t runs = 1;
    for (size_t i = 1; i < count; i++) {
        uint64_t before, word;
        memcpy(&before, bytes + (i - 1) * sizeof word, sizeof word);
        memcpy(&word, bytes + i * sizeof word, sizeof word);
        runs += word != before;
    }
    return runs;
}

void tsb_put_integers(struct bytes *out, struct series_space *space, uint64_t *values, size_t count)
{
    size_t runs = tsb_count_runs(values, count);
    if (runs < 2 || runs > count / SHORTEST_MEAN_RUN) {
        put_flat(out, space, values, count);
        return;
    }
    uint64_t *lengths = tsb_bytes_scratch(&space->runs, runs, sizeof *lengths);
    if (!lengths) {
        out->failed = true;
        return;
    }
    for (size_t run = 0, start = 0, end = 0; run < runs; run++, start = end) {
        while (end < count && values[end] == values[start])
            end++;
        values[run] = values[start];
        lengths[run] = end - start;
    }
    tsb_put_uint(out, AS_RUNS);
    tsb_put_uint(out, runs);
    put_flat(out, space, values, runs);
    put_flat(out, space, lengths, runs);
}

bool tsb_take_form(struct cursor *cursor, uint64_t form)
{
    struct cursor ahead = *cursor;
    if (tsb_get_uint(&ahead) != form)
        return false;
    *cursor = ahead;
    return true;
}

struct integers_header {
    bool differences;
    uint64_t start, base;
    unsigned width;
};

static struct integers_header get_integers_header(struct cursor *cursor)
{
    uint64_t form = tsb_get_choice(cursor, AS_RUNS);
    struct integers_header header = {.differences = form == AS_DIFFERENCES};
    cursor_require(cursor, form != AS_RUNS);
    header.start = header.differences ? (uint64_t)tsb_get_int(cursor) : 0;
    header.base = (uint64_t)tsb_get_int(cursor);
    header.width = (unsigned)tsb_get_at_most(cursor, WIDEST);
    return header;
}

VECTORISED static bool get_flat(struct cursor *cursor, struct series_space *space,
                                uint64_t *restrict values, size_t count)
{
    struct integers_header header = get_integers_header(cursor);
    for (size_t i = 0; i < count; i++)
        values[i] = header.base;
    for (unsigned byte = 0; byte < header.width; byte++) {
        if (!tsb_get_exactly(cursor, &space->codec, count, &space->plane))
            return false;
        const uint8_t *restrict plane = space->plane.bytes;
        for (size_t i = 0; i < count; i++)
            values[i] += (uint64_t)plane[i] << 8 * byte;
    }
    for (size_t i = 0; header.differences && i < count; i++)
        values[i] = header.start += values[i];
    return cursor->status == TSB_OK;
}

VECTORISED bool tsb_get_integers(struct cursor *cursor, struct series_space *space,
                                 uint64_t *restrict values, size_t count)
{
    if (!tsb_take_form(cursor, AS_RUNS))
        return get_flat(cursor, space, values, count);
    size_t runs = (size_t)tsb_get_at_most(cursor, count), filled = 0;
    uint64_t *repeated = tsb_get_scratch(cursor, &space->runs, 2 * runs, sizeof *repeated);
    if (!repeated || !get_flat(cursor, space, repeated, runs) ||
        !get_flat(cursor, space, repeated + runs, runs))
        return false;
    for (size_t run = 0; run < runs; run++) {
        uint64_t value = repeated[run], length = repeated[runs + run];
        if (length == 0 || length > count - filled)
            return cursor_fail(cursor, TSB_ERR_CORRUPT);
        for (size_t end = filled + length; filled < end; filled++)
            values[filled] = value;
    }
    return cursor_require(cursor, filled == count);
}

static void skip_flat(struct cursor *cursor)
{
    for (unsigned planes = get_integers_header(cursor).width; planes > 0; planes--)
        tsb_skip_packed(cursor);
}

void tsb_skip_integers(struct cursor *cursor)
{
    if (tsb_take_form(cursor, AS_RUNS)) {
        tsb_get_uint(cursor);
        skip_flat(cursor);
    }
    skip_flat(cursor);
}
