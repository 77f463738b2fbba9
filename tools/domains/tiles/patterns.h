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

struct pattern_view {
    uint8_t cell[MAX_CELLS];  /* where the symmetry takes each cell */
    uint8_t group[MAX_CELLS]; /* by tile */
    uint8_t tiles[MAX_GROUPS][MAX_PATTERN_TILES];
};

struct patterns {
    unsigned group_count, view_count;
    struct pattern_view views[MAX_VIEWS];
    struct pattern_table tables[MAX_GROUPS];
    struct cached files[MAX_GROUPS];
};

/* `split` is such as "7-8", or NULL for the usual one of the board's size. NULL on failure, or
 * if a build is interrupted. */
MUST_CHECK struct patterns *open_patterns(const struct board *goal, const char *split);
/* Accepts NULL. */
void close_patterns(struct patterns *patterns);

#endif
