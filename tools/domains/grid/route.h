/* The start and goal of a maze or grid problem. */
#ifndef DOMAINS_GRID_ROUTE_H
#define DOMAINS_GRID_ROUTE_H

#include "base/number.h"
#include "domains/floorplan.h"
#include "domains/generator.h"

extern const struct domain maze_domain, grid_domain;

enum { POINT_ROOM = 2 * NUMBER_ROOM };

struct route {
    struct point start, goal;
};

/* Writes "X,Y" and returns `text`. */
const char *point_text(struct point point, char text[POINT_ROOM]);

option_parser option_point; /* struct point: "X,Y" */

/* Fails unless both ends are cells of the plan. */
MUST_CHECK bool check_route_inside(const struct floorplan *plan, struct route route);

/* Of a route that is inside the plan. */
bool has_blocked_end(const struct floorplan *plan, struct route route);

/* Fails unless both ends are inside the plan and neither is blocked. */
MUST_CHECK bool check_route(const struct floorplan *plan, struct route route);

MUST_CHECK bool route_of(const tsb_problem *problem, struct route *route);

/* Emits the problem whose domain, name and asset are given, with the route as its fields.
 * If `numbered`, its place in the stream is added to the name. */
MUST_CHECK bool emit_route(struct generator *generator, tsb_problem problem, struct route route,
                           bool numbered);

#endif
