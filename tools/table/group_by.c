#include "table/group_by.h"

#include "base/compiler.h"
#include "base/memory.h"
#include "base/random.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <tsb.h>

/* ---- The hash table ---- */

enum { LEAST_SLOTS = 256 };

/* Where the search for that place begins. */
static inline size_t home_slot(const struct groups *groups, const struct group *place)
{
    uint64_t key = bits_of(place->value) + place->depth + place->part * 0x9e3779b97f4a7c15U;
    return mix_bits(key) & (groups->slot_count - 1);
}

static inline uint32_t *find_slot(const struct groups *groups, const struct group *place)
{
    uint64_t value = bits_of(place->value);
    for (size_t slot = home_slot(groups, place);; slot++) {
        uint32_t *entry = &groups->slots[slot & (groups->slot_count - 1)];
        if (!*entry)
            return entry;
        const struct group *group = &groups->items[*entry - 1];
        if (group->depth == place->depth && bits_of(group->value) == value &&
            group->part == place->part)
            return entry;
    }
}

void groups_index(struct groups *groups)
{
    memset(groups->slots, 0, groups->slot_count * sizeof *groups->slots);
    for (size_t i = 0; i < groups->count; i++) {
        size_t slot = home_slot(groups, &groups->items[i]);
        while (groups->slots[slot])
            slot = (slot + 1) & (groups->slot_count - 1);
        groups->slots[slot] = (uint32_t)i + 1;
    }
}

static bool grow_slots(struct groups *groups)
{
    size_t slot_count = groups->slot_count ? 2 * groups->slot_count : LEAST_SLOTS;
    uint32_t *slots = allocate(slot_count, sizeof *slots);
    if (!slots)
        return false;
    free(groups->slots);
    groups->slots = slots;
    groups->slot_count = slot_count;
    groups_index(groups);
    return true;
}

static inline struct group *find_group(struct groups *groups, uint64_t part, uint32_t depth,
                                       double value)
{
    if (2 * groups->count >= groups->slot_count && !grow_slots(groups))
        return NULL;
    /* One pattern of bits for all NaNs, and one for both zeros. */
    struct group place = {.part = part, .depth = depth, .value = isnan(value) ? NAN : value + 0.0};
    uint32_t *slot = find_slot(groups, &place);
    if (*slot)
        return &groups->items[*slot - 1];
    if (groups->count == MAX_GROUPS) {
        record_failure("the table would pass the limit of %d rows a run; use coarser options, or "
                       "cut the trace with ts-filter",
                       MAX_GROUPS);
        return NULL;
    }
    if (!RESERVE(groups->items, groups->capacity, groups->count + 1))
        return NULL;
    groups->items[groups->count++] = place;
    *slot = (uint32_t)groups->count;
    return &groups->items[groups->count - 1];
}

struct group *groups_find(struct groups *groups, uint64_t part, uint32_t depth, double value)
{
    return find_group(groups, part, depth, value);
}

bool groups_add(struct groups *groups, const struct group *group)
{
    struct group *sum = find_group(groups, group->part, group->depth, group->value);
    return sum && add_count(&sum->count, group->count) && add_count(&sum->marked, group->marked);
}

/* In a large table a group is two cache misses away, so both are set off some groups ahead. */
bool groups_add_all(struct groups *groups, const struct group *more, size_t count)
{
    enum { AHEAD = 8 };
    for (size_t i = 0; i < count; i++) {
        if (!groups_add(groups, &more[i]))
            return false;
        if (i + 2 * AHEAD >= count)
            continue;
        __builtin_prefetch(&groups->slots[home_slot(groups, &more[i + 2 * AHEAD])]);
        const struct group *after =
            groups->items + groups->slots[home_slot(groups, &more[i + AHEAD])];
        after += after == groups->items;
        __builtin_prefetch(&after[-1].part);
        __builtin_prefetch(&after[-1].marked);
    }
    return true;
}

enum { BY_VALUE, BY_DEPTH, BY_PART, KEY_COUNT };

static inline uint64_t sort_key(const struct group *group, unsigned key)
{
    if (key != BY_VALUE)
        return key == BY_DEPTH ? group->depth : group->part;
    /* Negative reals run backwards as integers. The one NaN in use comes after infinity. */
    uint64_t bits = bits_of(group->value), sign = UINT64_C(1) << 63;
    return bits & sign ? ~bits : bits | sign;
}

static bool is_before(const struct group *a, const struct group *b)
{
    unsigned key = a->part != b->part ? BY_PART : a->depth != b->depth ? BY_DEPTH : BY_VALUE;
    return sort_key(a, key) < sort_key(b, key);
}

/* A stable sort by one byte of one key. */
static void sort_by_byte(const struct group *from, struct group *to, size_t count, unsigned key,
                         int shift)
{
    uint32_t next[256] = {0};
    for (size_t i = 0; i < count; i++)
        next[(uint8_t)(sort_key(&from[i], key) >> shift)]++;
    for (uint32_t digit = 0, start = 0; start < count; digit++) {
        start += next[digit];
        next[digit] = start - next[digit];
    }
    for (size_t i = 0; i < count; i++)
        to[next[(uint8_t)(sort_key(&from[i], key) >> shift)]++] = from[i];
}

/* By radix, over just the bits that differ, which are few. */
bool groups_sort(struct groups *groups)
{
    size_t count = groups->count, ordered = 1;
    while (ordered < count && is_before(&groups->items[ordered - 1], &groups->items[ordered]))
        ordered++;
    if (ordered >= count)
        return true;
    struct group *spare = allocate(count, sizeof *spare), *from = groups->items, *to = spare;
    if (!spare)
        return false;
    for (unsigned key = 0; key < KEY_COUNT; key++) {
        uint64_t differing = 0;
        for (size_t i = 1; i < count; i++)
            differing |= sort_key(&from[i], key) ^ sort_key(&from[0], key);
        while (differing) {
            int shift = __builtin_ctzll(differing);
            differing &= ~(UINT64_C(0xff) << shift);
            sort_by_byte(from, to, count, key, shift);
            struct group *sorted = to;
            to = from;
            from = sorted;
        }
    }
    if (from == spare)
        memcpy(groups->items, spare, count * sizeof *spare);
    free(spare);
    return true;
}

void groups_clear(struct groups *groups)
{
    if (groups->slot_count > LEAST_SLOTS + 16 * groups->count)
        groups_free(groups);
    else if (groups->count)
        memset(groups->slots, 0, groups->slot_count * sizeof *groups->slots);
    groups->count = 0;
}

void groups_free(struct groups *groups)
{
    free(groups->items);
    free(groups->slots);
    *groups = (struct groups){0};
}

/* ---- The dense arrays ---- */

VECTORISED static uint32_t join_bits(const uint32_t *depths, size_t count)
{
    uint32_t bound = 0;
    for (size_t i = 0; i < count; i++)
        bound |= depths[i];
    return bound;
}

uint32_t bound_of_depths(const uint32_t *depths, size_t count)
{
    return join_bits(depths, count);
}

static inline void increment(uint32_t *restrict counters, const uint32_t *places, size_t count,
                             size_t lanes)
{
    size_t i = 0;
    for (; i + lanes <= count; i += lanes)
#pragma GCC unroll 8
        for (size_t lane = 0; lane < lanes; lane++)
            counters[places[i + lane] * lanes + lane]++;
    for (; i < count; i++)
        counters[places[i] * lanes]++;
}

struct span {
    uint32_t least, most;
};

VECTORISED static struct span span_of(const uint32_t *values, size_t count)
{
    struct span span = {UINT32_MAX, 0};
    for (size_t i = 0; i < count; i++) {
        span.least = values[i] < span.least ? values[i] : span.least;
        span.most = values[i] > span.most ? values[i] : span.most;
    }
    return span;
}

/* Among a few dozen places, comparing whole vectors with each is quicker than incrementing. */
enum { MOST_COMPARED = 64, COMPARED_AT_ONCE = 4, COMPARED_LANES = 32 };

/* Counts bytes that are below `kinds`, into every `stride`th counter. There are whole vectors of
 * them, and too few for a lane to overflow. */
VECTORISED static void count_by_comparing(uint32_t *restrict counters, size_t stride,
                                          const uint8_t *bytes, size_t count, uint32_t kinds)
{
    for (uint32_t first = 0; first < kinds; first += COMPARED_AT_ONCE) {
        uint8_t each[COMPARED_AT_ONCE][COMPARED_LANES] = {{0}};
        for (size_t i = 0; i < count; i += COMPARED_LANES)
#pragma GCC unroll 4
            for (uint32_t k = 0; k < COMPARED_AT_ONCE; k++)
                for (size_t lane = 0; lane < COMPARED_LANES; lane++)
                    each[k][lane] =
                        (uint8_t)(each[k][lane] + (bytes[i + lane] == (uint8_t)(first + k)));
        for (uint32_t k = 0; k < COMPARED_AT_ONCE && first + k < kinds; k++) {
            uint16_t sum = 0;
            for (size_t lane = 0; lane < COMPARED_LANES; lane++)
                sum = (uint16_t)(sum + each[k][lane]);
            counters[(first + k) * stride] += sum;
        }
    }
}

VECTORISED static void add_levels(uint32_t *restrict levels, const uint32_t *depths,
                                  const uint8_t *outcomes, size_t count, struct span span)
{
    const uint32_t kinds = (span.most - span.least + 1) << (outcomes != NULL);
    levels += 2 * (size_t)span.least * LEVEL_LANES;
    if (kinds > MOST_COMPARED || count < 8 * (size_t)kinds) {
        uint32_t places[TSB_BATCH_EVENTS];
        for (size_t i = 0; i < count; i++)
            places[i] = 2 * (depths[i] - span.least) + (outcomes && outcomes[i] == TSB_EXPANDED);
        increment(levels, places, count, LEVEL_LANES);
        return;
    }
    uint8_t bytes[TSB_BATCH_EVENTS + COMPARED_LANES];
    for (size_t i = 0; i < count; i++)
        bytes[i] = (uint8_t)(depths[i] - span.least);
    for (size_t i = 0; outcomes && i < count; i++)
        bytes[i] = (uint8_t)(2 * bytes[i] + (outcomes[i] == TSB_EXPANDED));
    memset(bytes + count, UINT8_MAX, COMPARED_LANES);
    count_by_comparing(levels, outcomes ? LEVEL_LANES : 2 * LEVEL_LANES, bytes, count, kinds);
}

struct extent {
    uint32_t depth_bound, least_h, most_h;
    bool fits;
};

/* Finds the counter of each visit. */
VECTORISED static struct extent place_cells(const uint32_t *depths, const double *h, size_t count,
                                            uint32_t *restrict places)
{
    uint32_t depth_bound = 0, least = UINT32_MAX, most = 0;
    uint64_t h_bound = 0, inexact = 0;
    for (size_t i = 0; i < count; i++) {
        double shifted = h[i] + ROUNDER;
        uint32_t column = (uint32_t)bits_of(shifted);
        depth_bound |= depths[i];
        h_bound |= bits_of(shifted) ^ bits_of(ROUNDER);
        inexact |= bits_of(shifted - ROUNDER - h[i]);
        least = column < least ? column : least;
        most = column > most ? column : most;
        places[i] = DENSE_ROW * depths[i] + column;
    }
    return (struct extent){depth_bound, least, most,
                           !inexact && (depth_bound | h_bound) < DENSE_SIDE};
}

static bool dense_add_levels(struct dense *dense, const uint32_t *depths, const uint8_t *outcomes,
                             size_t count)
{
    const struct span span = span_of(depths, count);
    if (!count || span.most >= DENSE_SIDE)
        return false;
    dense->level_bound = span.most > dense->level_bound ? span.most : dense->level_bound;
    add_levels(dense->levels, depths, outcomes, count, span);
    return true;
}

bool group_by_small_values(struct group_by *by, const uint32_t *depths, const double *values,
                           size_t count, double *least, double *most)
{
    struct dense *dense = &by->dense;
    uint32_t places[TSB_BATCH_EVENTS];
    struct extent extent = place_cells(depths, values, count, places);
    if (!extent.fits)
        return false;
    dense->depth_bound |= extent.depth_bound;
    dense->h_bound = extent.most_h > dense->h_bound ? extent.most_h : dense->h_bound;
    *least = extent.least_h;
    *most = extent.most_h;
    increment(dense->grid, places, count, GRID_LANES);
    return true;
}

static uint64_t take(uint32_t *counters, size_t count)
{
    uint64_t sum = 0;
    for (size_t i = 0; i < count; i++) {
        sum += counters[i];
        counters[i] = 0;
    }
    return sum;
}

static bool dense_flush(struct dense *dense, struct groups *groups, uint64_t part)
{
    bool done = true;
    for (uint32_t depth = 0; depth <= dense->level_bound; depth++) {
        uint32_t *lanes = &dense->levels[2 * LEVEL_LANES * depth];
        uint64_t expanded = take(lanes + LEVEL_LANES, LEVEL_LANES);
        uint64_t count = take(lanes, LEVEL_LANES) + expanded;
        done &= !count || groups_add(groups, &(struct group){part, depth, 0, count, expanded});
    }
    for (uint32_t depth = 0; depth <= dense->depth_bound; depth++) {
        for (uint32_t h = 0; h <= dense->h_bound; h++) {
            uint64_t count = take(&dense->grid[(DENSE_ROW * depth + h) * GRID_LANES], GRID_LANES);
            done &= !count || groups_add(groups, &(struct group){part, depth, h, count, 0});
        }
    }
    dense->level_bound = dense->depth_bound = dense->h_bound = 0;
    return done;
}

/* ---- The cache ---- */

static void send_waiting(struct group_by *by)
{
    by->failed |= !groups_add_all(&by->groups, by->waiting, by->waiting_count);
    by->waiting_count = 0;
}

void group_by_rare(struct group_by *by, uint32_t tag, double value, uint64_t count)
{
    by->waiting[by->waiting_count++] =
        (struct group){by->part, tag / 2 - 1, value, count, tag % 2 * count};
    if (by->waiting_count == WAITING_GROUPS)
        send_waiting(by);
}

void group_by_claim(struct group_by *by, struct counter *counter, uint32_t tag, double value)
{
    if (counter->tag)
        group_by_rare(by, counter->tag, counter->value, counter->count);
    else
        by->used[by->used_count++] = (uint16_t)(counter - by->slots);
    *counter = (struct counter){value, tag, 0};
}

void group_by_flush(struct group_by *by)
{
    by->failed |= !dense_flush(&by->dense, &by->groups, by->part);
    for (size_t i = 0; i < by->used_count; i++) {
        struct counter *counter = &by->slots[by->used[i]];
        group_by_rare(by, counter->tag, counter->value, counter->count);
        counter->tag = 0;
    }
    send_waiting(by);
    by->used_count = 0;
    by->pending = 0;
}

void group_by_prepare(struct group_by *by, uint64_t part, size_t count)
{
    if (part != by->part || by->pending + count > UINT32_MAX)
        group_by_flush(by);
    by->part = part;
    by->pending += count;
}

bool group_by_depth(struct group_by *by, uint64_t part, const uint32_t *depths,
                    const uint8_t *outcomes, size_t count)
{
    group_by_prepare(by, part, count);
    if (dense_add_levels(&by->dense, depths, outcomes, count))
        return !by->failed;
    for (size_t i = 0; i < count; i++) {
        uint32_t tag = counter_tag(depths[i], outcomes && outcomes[i] == TSB_EXPANDED);
        group_by_row(by, tag, tag, 0);
    }
    return !by->failed;
}
