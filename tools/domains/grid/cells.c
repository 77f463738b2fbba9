/* The domains maze and grid: a walk from cell to cell of a floor plan. */
#include "base/memory.h"
#include "domains/grid/route.h"
#include "search/engines.h"

#include <math.h>
#include <stdlib.h>

/* The square root of 2, to 29 binary places. Sums below 2^24 are exact, so paths of equal length
 * tie whatever the order of their steps, and the tie-break rather than rounding chooses among them.
 */
#define DIAGONAL 0x1.6a09e668p0
#define EXACT_SUMS 0x1p24

/* In reading order, so that LAST_STEP - step undoes a step. */
enum step { UP_LEFT, UP, UP_RIGHT, LEFT, RIGHT, DOWN_LEFT, DOWN, DOWN_RIGHT, STEP_COUNT };
enum { LAST_STEP = STEP_COUNT - 1, RECIPROCAL_BITS = 46 };

static const char *const step_names[STEP_COUNT] = {
    "up-left", "up", "up-right", "left", "right", "down-left", "down", "down-right"};
static const int step_x[STEP_COUNT] = {-1, 0, 1, -1, 1, -1, 0, 1};
static const int step_y[STEP_COUNT] = {-1, -1, -1, 0, 0, 1, 1, 1};
static const double step_costs[STEP_COUNT] = {DIAGONAL, 1, DIAGONAL, 1, 1, DIAGONAL, 1, DIAGONAL};

/* Shared by all the problems on one plan. A state is y * width + x. */
struct cells {
    struct floorplan plan;
    uint32_t width, height;
    uint8_t legal_steps[]; /* a bit a step */
};

enum distance { USUAL, ZERO, EUCLIDEAN, MANHATTAN };

struct walk {
    struct space space;
    const uint8_t *legal_steps;
    uint32_t offsets[STEP_COUNT];
    uint32_t width, start, goal;
    uint64_t reciprocal; /* of the width, to divide by multiplying */
    struct point target;
    bool euclidean;
    double longer_weight, shorter_weight; /* of the distances along the two axes */
};

static inline const struct walk *walk_of(const struct space *space)
{
    return (const struct walk *)space;
}

static inline uint32_t cell_of(const void *state)
{
    return *(const uint32_t *)state;
}

static inline struct point point_of(const struct walk *walk, const void *state)
{
    uint32_t y = (uint32_t)(cell_of(state) * walk->reciprocal >> RECIPROCAL_BITS);
    return (struct point){cell_of(state) - y * walk->width, y};
}

static inline uint64_t moves(const struct space *space, const void *state, uint32_t last)
{
    unsigned undo = last == NO_MOVE ? 0 : 1U << (LAST_STEP - last);
    return walk_of(space)->legal_steps[cell_of(state)] & ~undo;
}

static inline double apply(const struct space *space, const void *state, uint32_t move, void *child)
{
    *(uint32_t *)child = cell_of(state) + walk_of(space)->offsets[move];
    return step_costs[move];
}

static inline double estimate(const struct space *space, const void *state)
{
    const struct walk *walk = walk_of(space);
    struct point at = point_of(walk, state);
    int across = abs((int)(at.x - walk->target.x)), down = abs((int)(at.y - walk->target.y));
    double longer = across > down ? across : down, shorter = across > down ? down : across;

    if (walk->euclidean)
        return sqrt(longer * longer + shorter * shorter);
    return longer * walk->longer_weight + shorter * walk->shorter_weight;
}

static inline bool is_goal(const struct space *space, const void *state, double h)
{
    (void)h;
    return cell_of(state) == walk_of(space)->goal;
}

static void describe(const struct space *space, const void *state, struct buffer *text)
{
    char digits[POINT_ROOM];
    buffer_append_text(text, point_text(point_of(walk_of(space), state), digits));
}

static uint32_t move_toward(const struct space *space, const void *state, enum heading heading)
{
    static const uint32_t steps[HEADING_COUNT] = {
        [HEADING_UP] = UP, [HEADING_RIGHT] = RIGHT, [HEADING_DOWN] = DOWN, [HEADING_LEFT] = LEFT};
    return moves(space, state, NO_MOVE) >> steps[heading] & 1 ? steps[heading] : NO_MOVE;
}

static const struct rules rules = {
    .state_size = sizeof(uint32_t),
    .shape = SHAPE_GRAPH,
    .numbered = true,
    .small_moves = true,
    .moves = moves,
    .next_move = next_move_in_mask,
    .apply = apply,
    .estimate = estimate,
    .is_goal = is_goal,
    .describe = describe,
    .move_toward = move_toward,
};

DEFINE_ENGINES(engines, rules);

static bool is_open_beside(const struct floorplan *plan, struct point square, int dx, int dy)
{
    return floorplan_is_open(plan, square.x + (uint32_t)dx, square.y + (uint32_t)dy);
}

static bool can_step(const struct floorplan *plan, struct point square, int dx, int dy)
{
    if (!is_open_beside(plan, square, dx, dy))
        return false;
    if (plan->is_maze)
        return !(dx && dy) && is_open_beside(plan, square, 2 * dx, 2 * dy);
    return is_open_beside(plan, square, dx, 0) && is_open_beside(plan, square, 0, dy);
}

/* Water leads to water and to land, but land never leads to water. As on land, a diagonal needs
 * both ways round its corner. */
static uint8_t steps_from_water(const struct floorplan *plan, struct point square)
{
    unsigned steps = 0;

    for (unsigned step = 0; step < STEP_COUNT; step++) {
        uint32_t x = square.x + (uint32_t)step_x[step], y = square.y + (uint32_t)step_y[step];
        bool lands = floorplan_is_open(plan, x, y);
        bool legal = (lands || floorplan_is_water(plan, x, y)) &&
                     (floorplan_is_water(plan, x, square.y) ||
                      (lands && floorplan_is_open(plan, x, square.y))) &&
                     (floorplan_is_water(plan, square.x, y) ||
                      (lands && floorplan_is_open(plan, square.x, y)));
        steps |= (unsigned)legal << step;
    }
    return (uint8_t)steps;
}

static uint8_t legal_steps_from(const struct floorplan *plan, struct point cell)
{
    struct point square = floorplan_square(plan, cell);
    unsigned steps = 0;

    if (!floorplan_is_open(plan, square.x, square.y))
        return floorplan_is_water(plan, square.x, square.y) ? steps_from_water(plan, square) : 0;
#pragma GCC unroll 8
    for (unsigned step = 0; step < STEP_COUNT; step++)
        steps |= (unsigned)can_step(plan, square, step_x[step], step_y[step]) << step;
    return (uint8_t)steps;
}

static void *prepare(const struct request *request)
{
    struct floorplan plan;
    if (!floorplan_of(request->problem, &plan))
        return NULL;

    struct point size = floorplan_cells(&plan);
    struct cells *cells = allocate(1, sizeof *cells + (size_t)size.x * size.y);
    if (!cells)
        return NULL;
    cells->plan = plan;
    cells->width = size.x;
    cells->height = size.y;
    for (uint32_t y = 0; y < size.y; y++)
        for (uint32_t x = 0; x < size.x; x++)
            cells->legal_steps[y * size.x + x] = legal_steps_from(&plan, (struct point){x, y});
    return cells;
}

static struct space *open_walk(const struct request *request, const void *shared)
{
    const struct cells *cells = shared;
    struct route route;

    if (!route_of(request->problem, &route) || !check_route_inside(&cells->plan, route))
        return NULL;
    struct walk *walk = allocate(1, sizeof *walk);
    if (!walk)
        return NULL;

    enum distance distance = (enum distance)request->heuristic;
    bool octile = distance == USUAL && !cells->plan.is_maze;
    uint32_t count = cells->width * cells->height;
    *walk = (struct walk){
        .space = {.engines = &engines,
                  .start = &walk->start,
                  .state_count = count,
                  .unsolvable = has_blocked_end(&cells->plan, route),
                  .actions = {step_names, STEP_COUNT},
                  .exact_costs =
                      distance != EUCLIDEAN && (cells->plan.is_maze || 4.0 * count < EXACT_SUMS),
                  .cost_bound = count * DIAGONAL},
        .legal_steps = cells->legal_steps,
        .width = cells->width,
        .start = route.start.y * cells->width + route.start.x,
        .goal = route.goal.y * cells->width + route.goal.x,
        .reciprocal = (UINT64_C(1) << RECIPROCAL_BITS) / cells->width + 1,
        .target = route.goal,
        .euclidean = distance == EUCLIDEAN,
        .longer_weight = distance != ZERO,
        .shorter_weight = octile ? DIAGONAL - 1 : distance != ZERO,
    };
    for (unsigned step = 0; step < STEP_COUNT; step++)
        walk->offsets[step] = (uint32_t)(step_y[step] * (int)cells->width + step_x[step]);
    return &walk->space;
}

const struct domain maze_domain = {
    .name = "maze",
    .heuristics =
        (const struct heuristic[]){[USUAL] = {"manhattan", "steps if there were no walls"},
                                   [ZERO] = {"zero", "no guidance"},
                                   [EUCLIDEAN] = {"euclidean", "the straight line"},
                                   {0}},
    .prepare = prepare,
    .release = free,
    .open = open_walk,
};

const struct domain grid_domain = {
    .name = "grid",
    .heuristics =
        (const struct heuristic[]){[USUAL] = {"octile", "the cost if nothing were blocked"},
                                   [ZERO] = {"zero", "no guidance"},
                                   [EUCLIDEAN] = {"euclidean", "the straight line"},
                                   [MANHATTAN] = {"manhattan", "columns plus rows; not admissible"},
                                   {0}},
    .prepare = prepare,
    .release = free,
    .open = open_walk,
};
