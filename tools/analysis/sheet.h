/* Plain arrays of counters for the usual case: depth and h small and whole. One vectorised look at
 * a batch proves that, and then each visit is a bare increment. Start from zeros. */
#ifndef ANALYSIS_SHEET_H
#define ANALYSIS_SHEET_H

#include "analysis/binning.h"
#include "analysis/tally.h"

enum {
    SHEET_SIDE = 256,
    SHEET_ROW = SHEET_SIDE + 4, /* so that neighbouring depths fall in different cache sets */
    LEVEL_LANES = 8,
    GRID_LANES = 4
};

/* Adding this to a double leaves the nearest whole number in its low bits. */
#define ROUNDER 0x1.8p52

struct sheet {
    /* Visits take the lanes in turn, as an increment waits for the last one to the same place. */
    uint32_t levels[SHEET_SIDE * 2 * LEVEL_LANES]; /* by depth, whether expanded, and lane */
    uint32_t grid[SHEET_SIDE * SHEET_ROW * GRID_LANES];
    uint32_t level_bound, depth_bound, h_bound; /* at least the greatest in use */
};

/* At least the greatest depth, under twice it, and quicker to find. */
uint32_t bound_of_depths(const uint32_t *depths, size_t count);

/* Each counts the whole batch, or if any visit does not fit, returns false and counts none.
 * `outcomes` may be NULL; then no visit is marked. The range takes in the h that are counted. */
bool sheet_add_levels(struct sheet *sheet, const uint32_t *depths, const uint8_t *outcomes,
                      size_t count);
bool sheet_add_grid(struct sheet *sheet, const uint32_t *depths, const double *h, size_t count,
                    struct range *range);

/* Moves all the counts to that part of a tally. */
MUST_CHECK bool sheet_flush(struct sheet *sheet, struct tally *tally, uint64_t part);

#endif
