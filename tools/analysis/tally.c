#include "analysis/tally.h"

#include "analysis/report.h"
#include "base/memory.h"
#include "base/random.h"

#include <stdlib.h>
#include <string.h>

enum { LEAST_SLOTS = 1024 };

/* Where the search for that place begins. */
static inline size_t home_slot(const struct tally *tally, const struct cell *place)
{
    uint64_t key = bits_of(place->value) + place->depth + place->part * 0x9e3779b97f4a7c15U;
    return mix_bits(key) & (tally->slot_count - 1);
}

static inline uint32_t *find_slot(const struct tally *tally, const struct cell *place)
{
    uint64_t value = bits_of(place->value);
    for (size_t slot = home_slot(tally, place);; slot++) {
        uint32_t *entry = &tally->slots[slot & (tally->slot_count - 1)];
        if (!*entry)
            return entry;
        const struct cell *cell = &tally->cells[*entry - 1];
        if (cell->depth == place->depth && bits_of(cell->value) == value &&
            cell->part == place->part)
            return entry;
    }
}

void tally_index(struct tally *tally)
{
    memset(tally->slots, 0, tally->slot_count * sizeof *tally->slots);
    for (size_t i = 0; i < tally->count; i++) {
        size_t slot = home_slot(tally, &tally->cells[i]);
        while (tally->slots[slot])
            slot = (slot + 1) & (tally->slot_count - 1);
        tally->slots[slot] = (uint32_t)i + 1;
    }
}

static bool grow_slots(struct tally *tally)
{
    size_t slot_count = tally->slot_count ? 2 * tally->slot_count : LEAST_SLOTS;
    uint32_t *slots = allocate(slot_count, sizeof *slots);
    if (!slots)
        return false;
    free(tally->slots);
    tally->slots = slots;
    tally->slot_count = slot_count;
    tally_index(tally);
    return true;
}

static struct cell *find_cell(struct tally *tally, uint64_t part, uint32_t depth, double value)
{
    if (2 * tally->count >= tally->slot_count && !grow_slots(tally))
        return NULL;
    /* One pattern of bits for all NaNs, and one for both zeros. */
    struct cell place = {.part = part, .depth = depth, .value = isnan(value) ? NAN : value + 0.0};
    uint32_t *slot = find_slot(tally, &place);
    if (*slot)
        return &tally->cells[*slot - 1];
    if (tally->count == MOST_CELLS) {
        record_failure("the table would pass the limit of %d rows a run; use coarser options, or "
                       "cut the trace with ts-filter",
                       MOST_CELLS);
        return NULL;
    }
    if (!RESERVE(tally->cells, tally->capacity, tally->count + 1))
        return NULL;
    tally->cells[tally->count++] = place;
    *slot = (uint32_t)tally->count;
    return &tally->cells[tally->count - 1];
}

bool tally_add(struct tally *tally, const struct cell *cell)
{
    struct cell *sum = find_cell(tally, cell->part, cell->depth, cell->value);
    return sum && add_count(&sum->count, cell->count) && add_count(&sum->marked, cell->marked);
}

/* In a large tally a cell is two cache misses away, so both are set off some cells ahead. */
bool tally_add_all(struct tally *tally, const struct cell *cells, size_t count)
{
    enum { AHEAD = 8 };
    for (size_t i = 0; i < count; i++) {
        if (!tally_add(tally, &cells[i]))
            return false;
        if (i + 2 * AHEAD >= count)
            continue;
        __builtin_prefetch(&tally->slots[home_slot(tally, &cells[i + 2 * AHEAD])]);
        const struct cell *after = tally->cells + tally->slots[home_slot(tally, &cells[i + AHEAD])];
        after += after == tally->cells;
        __builtin_prefetch(&after[-1].part);
        __builtin_prefetch(&after[-1].marked);
    }
    return true;
}

enum { BY_VALUE, BY_DEPTH, BY_PART, KEY_COUNT };

static inline uint64_t sort_key(const struct cell *cell, unsigned key)
{
    if (key != BY_VALUE)
        return key == BY_DEPTH ? cell->depth : cell->part;
    /* Negative reals run backwards as integers. The one NaN in use comes after infinity. */
    uint64_t bits = bits_of(cell->value), sign = UINT64_C(1) << 63;
    return bits & sign ? ~bits : bits | sign;
}

static bool is_before(const struct cell *a, const struct cell *b)
{
    unsigned key = a->part != b->part ? BY_PART : a->depth != b->depth ? BY_DEPTH : BY_VALUE;
    return sort_key(a, key) < sort_key(b, key);
}

/* A stable sort by one byte of one key. */
static void deal(const struct cell *from, struct cell *to, size_t count, unsigned key, int shift)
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
bool tally_sort(struct tally *tally)
{
    size_t count = tally->count, ordered = 1;
    while (ordered < count && is_before(&tally->cells[ordered - 1], &tally->cells[ordered]))
        ordered++;
    if (ordered >= count)
        return true;
    struct cell *spare = allocate(count, sizeof *spare), *from = tally->cells, *to = spare;
    if (!spare)
        return false;
    for (unsigned key = 0; key < KEY_COUNT; key++) {
        uint64_t differing = 0;
        for (size_t i = 1; i < count; i++)
            differing |= sort_key(&from[i], key) ^ sort_key(&from[0], key);
        while (differing) {
            int shift = __builtin_ctzll(differing);
            differing &= ~(UINT64_C(0xff) << shift);
            deal(from, to, count, key, shift);
            struct cell *dealt = to;
            to = from;
            from = dealt;
        }
    }
    if (from == spare)
        memcpy(tally->cells, spare, count * sizeof *spare);
    free(spare);
    return true;
}

void tally_clear(struct tally *tally)
{
    if (tally->slot_count > LEAST_SLOTS + 16 * tally->count)
        tally_free(tally);
    else if (tally->count)
        memset(tally->slots, 0, tally->slot_count * sizeof *tally->slots);
    tally->count = 0;
}

void tally_free(struct tally *tally)
{
    free(tally->cells);
    free(tally->slots);
    *tally = (struct tally){0};
}
