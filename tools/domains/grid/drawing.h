/* Mazes that are drawn in text, as courses hand them out. Each character is a cell. */
#ifndef DOMAINS_GRID_DRAWING_H
#define DOMAINS_GRID_DRAWING_H

#include "base/source.h"
#include "domains/grid/route.h"

enum { MAZE_MAX_SIDE = 8191 };

/* Reads the walls and, for each end that is not given already, the letter that marks it. Start the
 * plan from {0}, and free it whatever happens. Failures name the file. */
MUST_CHECK bool read_maze(struct source *source, struct floorplan *plan, struct route *route,
                          bool has_start, bool has_goal);

#endif
