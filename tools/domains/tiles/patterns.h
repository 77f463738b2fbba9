/* Additive pattern databases: the tiles are split into groups, each database counts the slides
 * of its own group alone, and so their distances add up to an admissible estimate.
 *
 * Databases know cells, not tiles, and are made for a blank whose home is as near the upper left
 * as a symmetry of the board can bring it. A "view" is such a symmetry. So every goal shares its
 * files with its mirror images, and where there are two views, the larger sum is taken. */
#ifndef DOMAINS_TILES_PATTERNS_H
#define DOMAINS_TILES_PATTERNS_H

#include "domains/tiles/cache.h"
#include "domains/tiles/pattern_table.h"

enum { MAX_GROUPS = 5, MAX_VIEWS = 2 };

/* As an index in a vector's shuffle, it selects 0. */
enum { NO_TILE = 0x80 };

struct patterns {
    unsigned group_count;
    /* Where there is only one view, the second repeats it. */
    uint8_t cell[MAX_VIEWS][32]; /* where the symmetry takes each cell */
    struct tile_groups {
        /* In the places of a placing, after some NO_TILE. */
        uint8_t members[MAX_VIEWS][MAX_PATTERN_TILES];
        const struct pattern_table *table[MAX_VIEWS];
        uint8_t number[MAX_VIEWS];
    } groups[MAX_CELLS]; /* by tile: the one that it is in, in each view */
    struct pattern_table tables[MAX_GROUPS];
    struct cached files[MAX_GROUPS];
};

/* `split` is such as "7-8", or NULL for the usual one of the board's size. NULL on failure, or
 * if a build is interrupted. */
MUST_CHECK struct patterns *open_patterns(const struct board *goal, const char *split);
/* Accepts NULL. */
void close_patterns(struct patterns *patterns);

#endif
