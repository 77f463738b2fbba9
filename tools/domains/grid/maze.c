/* ts-gen maze: mazes that are drawn in text or dug at random, and their mirror images. */
#include "base/memory.h"
#include "domains/grid/drawing.h"
#include "domains/words.h"

#include <stdlib.h>

enum { DIRECTIONS = 4 };

/* Opposite directions differ in their lowest bit. */
static const uint32_t step_x[DIRECTIONS] = {0, 0, UINT32_MAX, 1};
static const uint32_t step_y[DIRECTIONS] = {UINT32_MAX, 1, 0, 0};

struct settings {
    struct point size;
    struct route route;
    double loops;
    bool mirror, has_start, has_goal;
};

static struct point beside(struct point square, unsigned direction, uint32_t distance)
{
    return (struct point){square.x + step_x[direction] * distance,
                          square.y + step_y[direction] * distance};
}

static void open_square(struct floorplan *plan, struct point square)
{
    floorplan_open_square(plan, square.x, square.y);
}

/* A direction in which the next cell is still solid, or DIRECTIONS. */
static unsigned choose_direction(const struct floorplan *plan, struct point square,
                                 struct random *random)
{
    unsigned choices[DIRECTIONS], count = 0;

    for (unsigned direction = 0; direction < DIRECTIONS; direction++) {
        struct point next = beside(square, direction, 2);
        if (next.x < plan->width && next.y < plan->height &&
            !floorplan_is_open(plan, next.x, next.y))
            choices[count++] = direction;
    }
    return count ? choices[random_below(random, count)] : DIRECTIONS;
}

/* A random depth-first walk, which leaves exactly one path between any two cells. */
static bool dig_passages(struct floorplan *plan, struct point size, struct random *random)
{
    uint8_t *trail = allocate((size_t)size.x * size.y, 1);
    struct point square = {1, 1};
    size_t length = 0;

    if (!trail)
        return false;
    open_square(plan, square);
    for (;;) {
        unsigned direction = choose_direction(plan, square, random);
        if (direction < DIRECTIONS) {
            open_square(plan, beside(square, direction, 1));
            open_square(plan, square = beside(square, direction, 2));
            trail[length++] = (uint8_t)direction;
        } else if (length) {
            square = beside(square, trail[--length] ^ 1U, 2);
        } else {
            break;
        }
    }
    free(trail);
    return true;
}

/* The walls between cells are the inner squares with one odd and one even coordinate. */
static void open_loops(struct floorplan *plan, double chance, struct random *random)
{
    for (uint32_t y = 1; y + 1 < plan->height; y++)
        for (uint32_t x = 1 + y % 2; x + 1 < plan->width; x += 2)
            if (random_real(random) < chance)
                floorplan_open_square(plan, x, y);
}

static bool reflect(struct floorplan *plan, struct route *route)
{
    struct floorplan image;
    if (!floorplan_create(&image, plan->width, plan->height))
        return false;
    for (uint32_t y = 0; y < plan->height; y++)
        for (uint32_t x = 0; x < plan->width; x++)
            if (floorplan_is_open(plan, x, y))
                floorplan_open_square(&image, plan->width - 1 - x, y);

    uint32_t last = floorplan_cells(plan).x - 1;
    route->start.x = last - route->start.x;
    route->goal.x = last - route->goal.x;
    floorplan_free(plan);
    *plan = image;
    return true;
}

static bool make_maze(struct generator *generator, struct random *random, void *context)
{
    const struct settings *settings = context;
    struct point size = settings->size;
    struct route route = settings->route;
    struct floorplan plan;
    char name[64];

    if (!floorplan_create(&plan, 2 * size.x + 1, 2 * size.y + 1))
        return false;
    plan.is_maze = true;
    snprintf(name, sizeof name, "maze%ux%u%s", size.x, size.y, settings->mirror ? "-mirror" : "");

    bool done = dig_passages(&plan, size, random) && check_route(&plan, route);
    if (done && settings->loops > 0)
        open_loops(&plan, settings->loops, random);
    done = done && (!settings->mirror || reflect(&plan, &route)) &&
           emit_route(generator, (tsb_problem){"maze", name, .asset = floorplan_asset(&plan)},
                      route, true);
    floorplan_free(&plan);
    return done;
}

static bool emit_drawn(struct generator *generator, const struct settings *settings,
                       const char *path)
{
    struct route route = settings->route;
    struct floorplan plan = {0};
    struct source *source = source_open(path);
    char *stem = source ? file_stem(path) : NULL;
    char *name = stem ? format_text("%s%s", stem, settings->mirror ? "-mirror" : "") : NULL;

    bool done = name && read_maze(source, &plan, &route, settings->has_start, settings->has_goal) &&
                (!settings->mirror || reflect(&plan, &route)) &&
                emit_route(generator, (tsb_problem){"maze", name, .asset = floorplan_asset(&plan)},
                           route, false);
    floorplan_free(&plan);
    free(name);
    free(stem);
    source_close(source);
    return done;
}

static bool option_size(const struct option_spec *spec, const char *text)
{
    struct point *size = spec->target;

    return (parse_pair(text, "xX", size) && size->x >= 1 && size->x <= MAZE_MAX_SIDE &&
            size->y >= 1 && size->y <= MAZE_MAX_SIDE) ||
           fail("expected WxH, each from 1 to %d, such as 20x10, not '%s'", MAZE_MAX_SIDE, text);
}

static bool generate(struct generator *generator)
{
    struct settings settings = {.size = {16, 16}};
    bool shaped = false;
    const struct option_spec options[] = {
        {"size", "WxH", "cells across and down (16x16)", option_size, &settings.size,
         .given = &shaped},
        {"mirror", NULL, "swap left and right", option_flag, .target = &settings.mirror},
        {"loops", "P", "remove each inner wall with probability P (0)", option_real,
         &settings.loops, .most = 1, .given = &shaped},
        {"start", "X,Y", "the first cell, before mirroring (upper left)", option_point,
         &settings.route.start, .given = &settings.has_start},
        {"goal", "X,Y", "the last cell, before mirroring (lower right)", option_point,
         &settings.route.goal, .given = &settings.has_goal},
        {0},
    };

    if (!generator_start(generator, options))
        return false;
    const struct tool *tool = &generator->tool;
    if (tool->operand_count && shaped)
        return fail("--size and --loops make random mazes, so they go with no FILE");
    for (size_t i = 0; i < tool->operand_count; i++)
        if (!emit_drawn(generator, &settings, tool->operands[i]))
            return false;
    if (tool->operand_count)
        return true;
    if (!settings.has_goal)
        settings.route.goal = (struct point){settings.size.x - 1, settings.size.y - 1};
    return generator_repeat(generator, make_maze, &settings);
}

const struct problem_kind maze_kind = {
    .name = "maze",
    .operands_help = "[FILE...]",
    .summary = "Mazes, drawn in text or random.",
    .details =
        "In a FILE, walls are # or %, and the ends are S and G (or E), A and B, or P and one '.'.",
    .example = "ts-gen maze --size 20x10 --mirror | ts-solve --wall left | ts-stat",
    .generate = generate,
    .domain = &maze_domain,
};
