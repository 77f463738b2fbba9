#include "analysis/sheet.h"

#include <tsb.h>
#include <vectorised.h>

/* Each place_ function finds the counter of each visit, and returns bounds on what it saw. */
VECTORISED static uint32_t place_levels(const uint32_t *depths, const uint8_t *outcomes,
                                        size_t count, uint32_t *restrict places)
{
    uint32_t bound = 0;
    for (uint32_t i = 0; i < (uint32_t)count; i++) {
        bound |= depths[i];
        places[i] = 2 * SHEET_LANES * depths[i] + i % SHEET_LANES;
    }
    if (outcomes)
        for (size_t i = 0; i < count; i++)
            places[i] += outcomes[i] == TSB_EXPANDED ? SHEET_LANES : 0;
    return bound;
}

VECTORISED static uint32_t place_cells(const uint32_t *depths, const double *h, size_t count,
                                       uint32_t *restrict places, uint64_t *h_bound)
{
    uint32_t depth_bound = 0;
    uint64_t bound = 0, inexact = 0;
    for (size_t i = 0; i < count; i++) {
        double shifted = h[i] + ROUNDER;
        depth_bound |= depths[i];
        bound |= bits_of(shifted) ^ bits_of(ROUNDER);
        inexact |= bits_of(shifted - ROUNDER - h[i]);
        places[i] = SHEET_ROW * depths[i] + (uint32_t)bits_of(shifted);
    }
    *h_bound = inexact ? UINT64_MAX : bound;
    return depth_bound;
}

static void increment(uint32_t *restrict counters, const uint32_t *places, size_t count)
{
#pragma GCC unroll 8
    for (size_t i = 0; i < count; i++)
        counters[places[i]]++;
}

bool sheet_add_levels(struct sheet *sheet, const uint32_t *depths, const uint8_t *outcomes,
                      size_t count)
{
    uint32_t places[TSB_BATCH_EVENTS];
    uint32_t bound = place_levels(depths, outcomes, count, places);
    if (bound >= SHEET_SIDE)
        return false;
    sheet->level_bound |= bound;
    increment(sheet->levels, places, count);
    return true;
}

bool sheet_add_grid(struct sheet *sheet, const uint32_t *depths, const double *h, size_t count)
{
    uint32_t places[TSB_BATCH_EVENTS];
    uint64_t h_bound;
    uint32_t depth_bound = place_cells(depths, h, count, places, &h_bound);
    if ((depth_bound | h_bound) >= SHEET_SIDE)
        return false;
    sheet->depth_bound |= depth_bound;
    sheet->h_bound |= (uint32_t)h_bound;
    increment(sheet->grid, places, count);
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
        uint32_t *lanes = &sheet->levels[2 * SHEET_LANES * depth];
        uint64_t expanded = take(lanes + SHEET_LANES, SHEET_LANES);
        uint64_t count = take(lanes, SHEET_LANES) + expanded;
        done &= !count || tally_add(tally, &(struct cell){part, depth, 0, count, expanded});
    }
    for (uint32_t depth = 0; depth <= sheet->depth_bound; depth++) {
        for (uint32_t h = 0; h <= sheet->h_bound; h++) {
            uint64_t count = take(&sheet->grid[SHEET_ROW * depth + h], 1);
            done &= !count || tally_add(tally, &(struct cell){part, depth, h, count, 0});
        }
    }
    sheet->level_bound = sheet->depth_bound = sheet->h_bound = 0;
    return done;
}
