/* A search of a maze or a grid as a raster: walls, ground, the frontier, and a value wherever it
 * has visited. A user's own grid has no walls, and spans the squares that the search reached.
 *
 *     map_open(&map, &search);             on the RESULT item, while the walls can still be read
 *     map_paint(&map, &search, by_f);      and again after each exploration_replay */
#ifndef FIGURE_MAP_H
#define FIGURE_MAP_H

#include "figure/exploration.h"

/* In order: where a pixel covers several squares, it shows the last of these that it holds. */
enum pixel_kind { PIXEL_WALL, PIXEL_OPEN, PIXEL_WAITING, PIXEL_VISITED };

struct pixel {
    double value; /* if visited: the least first visit, or the least f, which may be NaN */
    enum pixel_kind kind;
};

/* Start from {0}. */
struct map {
    size_t width, height;
    struct position corner; /* the upper left of the first pixel, as place_position measures */
    double side;            /* of a pixel, likewise */
    uint32_t scale;         /* squares to a pixel's side */
    struct pixel *pixels;   /* row by row */
    bool *is_wall;
    size_t unplaced; /* states that were reached, but have no position */
};

/* Fails, with the remedy, unless the states lie on a grid. Free the map whatever happens. */
MUST_CHECK bool map_open(struct map *map, const struct exploration *search);

void map_paint(struct map *map, const struct exploration *search, bool by_f);

/* NULL outside the map. */
struct pixel *map_pixel_at(const struct map *map, struct position position);

void map_free(struct map *map);

#endif
