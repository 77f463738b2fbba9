/* One run on a maze or a grid, as a raster of when each place was first visited, or of its least f.
 * Set the first two fields and zero the rest, select MAP_SELECTION, and give map_add each item. */
#ifndef FIGURE_MAP_H
#define FIGURE_MAP_H

#include "domains/floorplan.h"

#include <math.h>

enum { MAP_SELECTION = TSB_VISIT | TSB_G | TSB_H | TSB_STATE | TSB_ASSETS | TSB_PATHS };

/* A pixel holds the least value seen in it, or one of these. */
#define MAP_OPEN HUGE_VAL
#define MAP_WALL (-HUGE_VAL)

struct map {
    bool by_f;
    uint32_t most_pixels; /* along a side; a larger map is reduced */

    char *label;           /* with the run's status, once it has ended */
    struct floorplan plan; /* whose bits last only as long as the run */
    uint32_t scale;        /* squares to a pixel's side */
    size_t width, height;
    uint64_t visits;
    double *pixels;       /* row by row */
    struct point ends[2]; /* the start and the goal */
    struct point *path;
    size_t path_count, path_capacity;
};

/* Fails, with the remedy, if the run has no map or lacks the columns. */
MUST_CHECK bool map_add(struct map *map, const tsb_item *item);

/* Frees what the map holds, but not the map. */
void map_free(struct map *map);

#endif
