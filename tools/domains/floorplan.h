/* The asset of maze and grid problems: a rectangle of open and blocked squares.
 *
 * Stored, it is the width and the height as little-endian 32-bit numbers, then a bit a square
 * in reading order, least significant first, set where the square is open. A map with water
 * has a second such set of bits, for the squares of water, which are not open. A grid's cells are
 * its squares. A maze's walls take up squares too, so its cell X,Y is square 2X+1,2Y+1.
 * States, and the problem's fields "start" and "goal", name cells as "X,Y". */
#ifndef DOMAINS_FLOORPLAN_H
#define DOMAINS_FLOORPLAN_H

#include "base/error.h"

#include <tsb.h>

enum { FLOORPLAN_MAX_SIDE = 65535, FLOORPLAN_MAX_SQUARES = 1 << 28 };

struct point {
    uint32_t x, y; /* from the upper left */
};

struct floorplan {
    uint32_t width, height; /* in squares */
    bool is_maze;
    const uint8_t *bits, *water; /* the second is NULL if there is none */
    uint8_t *storage;            /* NULL when the bits are an asset's */
};

/* Whether the problem is a maze or a grid. */
bool has_floorplan(const tsb_problem *problem);

/* Checks the problem's asset and points into it, in constant time. There is nothing to free. */
MUST_CHECK bool floorplan_of(const tsb_problem *problem, struct floorplan *plan);

/* Reads two numbers with one of the separators between them. Records no failure. */
MUST_CHECK bool parse_pair(const char *text, const char *separators, struct point *point);

/* The square of the cell that `state` names; false, with no failure recorded, if there is none. */
MUST_CHECK bool floorplan_locate(const struct floorplan *plan, const char *state,
                                 struct point *square);

/* How many cells it has across and down. */
static inline struct point floorplan_cells(const struct floorplan *plan)
{
    return (struct point){plan->width >> plan->is_maze, plan->height >> plan->is_maze};
}

static inline struct point floorplan_square(const struct floorplan *plan, struct point cell)
{
    return plan->is_maze ? (struct point){2 * cell.x + 1, 2 * cell.y + 1} : cell;
}

/* False outside the plan. */
static inline bool floorplan_is_open(const struct floorplan *plan, uint32_t x, uint32_t y)
{
    size_t bit = (size_t)y * plan->width + x;
    return x < plan->width && y < plan->height && (plan->bits[bit / 8] >> bit % 8 & 1);
}

static inline bool floorplan_is_water(const struct floorplan *plan, uint32_t x, uint32_t y)
{
    size_t bit = (size_t)y * plan->width + x;
    return plan->water && x < plan->width && y < plan->height &&
           (plan->water[bit / 8] >> bit % 8 & 1);
}

/* A new plan is all blocked. */
MUST_CHECK bool floorplan_create(struct floorplan *plan, uint64_t width, uint64_t height);
void floorplan_open_square(struct floorplan *plan, uint32_t x, uint32_t y);
void floorplan_flood_square(struct floorplan *plan, uint32_t x, uint32_t y);
/* Of a created plan, and valid until that is freed. */
tsb_asset floorplan_asset(const struct floorplan *plan);
void floorplan_free(struct floorplan *plan);

#endif
