#include "analysis/sheet.h"

#include "base/compiler.h"

#include <string.h>
#include <tsb.h>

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

/* Visits that come level by level are mostly in long stretches of one kind, each a single sum. */
VECTORISED static void add_levels(uint32_t *restrict levels, const uint32_t *depths,
                                  const uint8_t *outcomes, size_t count)
{
    enum { STRETCH = 128 };
    uint8_t unmarked[STRETCH];
    memset(unmarked, TSB_LEAF, sizeof unmarked);
    for (size_t first = 0; first < count; first += STRETCH) {
        size_t length = count - first < STRETCH ? count - first : STRETCH;
        const uint8_t *outcome = outcomes ? outcomes + first : unmarked;
        uint32_t places[STRETCH], any = 0, all = UINT32_MAX;
        for (size_t i = 0; i < length; i++) {
            places[i] = 2 * depths[first + i] + (outcome[i] == TSB_EXPANDED);
            any |= places[i];
            all &= places[i];
        }
        if (any == all)
            levels[all * LEVEL_LANES] += (uint32_t)length;
        else
            increment(levels, places, length, LEVEL_LANES);
    }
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
        places[i] = SHEET_ROW * depths[i] + column;
    }
    return (struct extent){depth_bound, least, most,
                           !inexact && (depth_bound | h_bound) < SHEET_SIDE};
}

bool sheet_add_levels(struct sheet *sheet, const uint32_t *depths, const uint8_t *outcomes,
                      size_t count)
{
    uint32_t bound = join_bits(depths, count);
    if (bound >= SHEET_SIDE)
        return false;
    sheet->level_bound |= bound;
    add_levels(sheet->levels, depths, outcomes, count);
    return true;
}

bool sheet_add_grid(struct sheet *sheet, const uint32_t *depths, const double *h, size_t count,
                    struct range *range)
{
    uint32_t places[TSB_BATCH_EVENTS];
    struct extent extent = place_cells(depths, h, count, places);
    if (!extent.fits)
        return false;
    sheet->depth_bound |= extent.depth_bound;
    sheet->h_bound = extent.most_h > sheet->h_bound ? extent.most_h : sheet->h_bound;
    range_join(range, (struct range){extent.least_h, extent.most_h, true});
    increment(sheet->grid, places, count, GRID_LANES);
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

bool sheet_flush(struct sheet *sheet, struct tally *tally, uint64_t part)
{
    bool done = true;
    for (uint32_t depth = 0; depth <= sheet->level_bound; depth++) {
        uint32_t *lanes = &sheet->levels[2 * LEVEL_LANES * depth];
        uint64_t expanded = take(lanes + LEVEL_LANES, LEVEL_LANES);
        uint64_t count = take(lanes, LEVEL_LANES) + expanded;
        done &= !count || tally_add(tally, &(struct cell){part, depth, 0, count, expanded});
    }
    for (uint32_t depth = 0; depth <= sheet->depth_bound; depth++) {
        for (uint32_t h = 0; h <= sheet->h_bound; h++) {
            uint64_t count = take(&sheet->grid[(SHEET_ROW * depth + h) * GRID_LANES], GRID_LANES);
            done &= !count || tally_add(tally, &(struct cell){part, depth, h, count, 0});
        }
    }
    sheet->level_bound = sheet->depth_bound = sheet->h_bound = 0;
    return done;
}
