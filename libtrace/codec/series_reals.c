/* Series of reals, each reduced to series of integers. */
#include "codec/series.h"

#include "vectorised.h"

#include <math.h>

enum { REALS_WHOLE, REALS_LISTED, REALS_BITS, REALS_STEPS, REALS_SUMS };
enum { SHORT_LIST = 256 };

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
 * Returns how many there are, or 0 if that is more than `most`. */
static size_t list_distinct(struct series_space *space, const double *values, size_t count,
                            size_t most, uint64_t *numbers)
{
    size_t listed = 0;
    unsigned bits = 1;
    while ((size_t)1 << bits < 4 * most)
        bits++;
    size_t mask = ((size_t)1 << bits) - 1;
    uint64_t *distinct = tsb_bytes_scratch(&space->distinct, most, sizeof *distinct);
    uint16_t *slots = tsb_bytes_scratch(&space->slots, mask + 1, sizeof *slots);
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

/* Whether arithmetic gave back the value, as it would on any machine. */
static inline bool is_restored(double value, double result)
{
    return (bits_of_real(value) == bits_of_real(result)) & !isnan(value);
}

VECTORISED bool tsb_take_steps(const double *values, const uint16_t *from, size_t count,
                               double *restrict steps)
{
    uint64_t inexact = 0;
    steps[0] = values[0];
    for (size_t i = 1; i < count; i++) {
        double earlier = values[from ? from[i] : i - 1];
        steps[i] = values[i] - earlier;
        inexact |= !is_restored(values[i], earlier + steps[i]);
    }
    return !inexact;
}

/* As list_distinct, for the values or the steps between them, whichever promises the shorter
 * list. Sums of a few costs take many values, but differ by few. */
static size_t choose_list(struct bytes *out, struct series_space *space, const double *values,
                          size_t count, uint64_t *numbers)
{
    size_t listed = 0;
    if (count / 2 > SHORT_LIST) {
        double *steps = tsb_bytes_scratch(&space->steps, count, sizeof *steps);
        listed = list_distinct(space, values, count, SHORT_LIST, numbers);
        if (!listed && steps && tsb_take_steps(values, NULL, count, steps)) {
            listed = list_distinct(space, steps, count, count / 4, numbers);
            if (listed)
                tsb_put_uint(out, REALS_STEPS);
        }
    }
    return listed ? listed : list_distinct(space, values, count, count / 2, numbers);
}

void tsb_put_reals(struct bytes *out, struct series_space *space, const double *values,
                   size_t count)
{
    uint64_t *numbers = tsb_bytes_scratch(&space->numbers, count, sizeof *numbers);
    if (!numbers) {
        out->failed = true;
        return;
    }
    size_t listed;
    if (as_whole_numbers(values, count, numbers)) {
        tsb_put_uint(out, REALS_WHOLE);
    } else if (tsb_count_runs(values, count) > count / SHORTEST_MEAN_RUN &&
               (listed = choose_list(out, space, values, count, numbers))) {
        tsb_put_uint(out, REALS_LISTED);
        tsb_put_uint(out, listed);
        tsb_put_integers(out, space, (void *)space->distinct.bytes, listed);
    } else {
        tsb_put_uint(out, REALS_BITS);
        memcpy(numbers, values, count * sizeof *values);
    }
    out->failed |= space->distinct.failed || space->slots.failed || space->steps.failed;
    tsb_put_integers(out, space, numbers, count);
}

/* False unless taking g from each sum gives h back. */
VECTORISED static bool as_sums(const double *h, const double *g, size_t count,
                               double *restrict sums)
{
    uint64_t inexact = 0;
    for (size_t i = 0; i < count; i++) {
        sums[i] = g[i] + h[i];
        inexact |= !is_restored(h[i], sums[i] - g[i]);
    }
    return !inexact;
}

void tsb_put_estimates(struct bytes *out, struct series_space *space, const double *h,
                       const double *g, size_t count)
{
    double *sums = tsb_bytes_scratch(&space->sums, count, sizeof *sums);
    out->failed |= !sums;
    bool steady = sums && as_sums(h, g, count, sums) &&
                  2 * tsb_count_runs(sums, count) < tsb_count_runs(h, count);
    if (steady)
        tsb_put_uint(out, REALS_SUMS);
    tsb_put_reals(out, space, steady ? sums : h, count);
}

/* One of the forms that hold the values themselves. */
static unsigned get_simple_form(struct cursor *cursor)
{
    unsigned form = tsb_get_choice(cursor, REALS_SUMS);
    return cursor_require(cursor, form <= REALS_BITS) ? form : REALS_WHOLE;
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

VECTORISED static bool get_values(struct cursor *cursor, struct series_space *space, double *values,
                                  size_t count)
{
    unsigned form = get_simple_form(cursor);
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

bool tsb_get_reals(struct cursor *cursor, struct series_space *space, double *values, size_t count)
{
    bool are_steps = tsb_take_form(cursor, REALS_STEPS);
    if (!get_values(cursor, space, values, count))
        return false;
    for (size_t i = 1; are_steps && i < count; i++)
        values[i] += values[i - 1];
    return true;
}

void tsb_skip_reals(struct cursor *cursor)
{
    tsb_take_form(cursor, REALS_STEPS);
    if (get_simple_form(cursor) == REALS_LISTED) {
        tsb_get_uint(cursor);
        tsb_skip_integers(cursor);
    }
    tsb_skip_integers(cursor);
}

VECTORISED bool tsb_get_estimates(struct cursor *cursor, struct series_space *space, double *h,
                                  const double *g, struct cursor g_series, size_t count)
{
    if (!tsb_take_form(cursor, REALS_SUMS))
        return tsb_get_reals(cursor, space, h, count);
    if (!g) {
        double *own = tsb_get_scratch(cursor, &space->sums, count, sizeof *own);
        if (!own)
            return false;
        if (!tsb_get_reals(&g_series, space, own, count))
            return cursor_fail(cursor, g_series.status);
        g = own;
    }
    if (!tsb_get_reals(cursor, space, h, count))
        return false;
    for (size_t i = 0; i < count; i++)
        h[i] -= g[i];
    return true;
}

void tsb_skip_estimates(struct cursor *cursor)
{
    tsb_take_form(cursor, REALS_SUMS);
    tsb_skip_reals(cursor);
}
