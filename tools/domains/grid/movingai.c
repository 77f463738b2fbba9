#include "domains/grid/movingai.h"

#include "base/memory.h"
#include "domains/words.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

static bool read_header_line(const struct words *words, uint64_t *width, uint64_t *height)
{
    uint64_t *side = word_is(words, 0, "width")    ? width
                     : word_is(words, 0, "height") ? height
                                                   : NULL;
    if (side)
        return (words->count == 2 && parse_unsigned(words->items[1], side) && *side > 0) ||
               fail("the %s must be a whole number above 0", words->items[0]);
    if (!word_is(words, 0, "type"))
        return fail("expected 'type', 'height', 'width' or 'map', not '%.40s'; "
                    "is this a Moving AI .map file?",
                    words->items[0]);
    return word_is(words, 1, "octile") || fail("only maps of type 'octile' can be read");
}

static bool read_header(struct source *source, struct floorplan *plan)
{
    uint64_t width = 0, height = 0;
    struct words words;

    while (read_words(source, &words)) {
        if (!word_is(&words, 0, "map")) {
            if (!read_header_line(&words, &width, &height))
                return source_fail_here(source);
        } else if (!width || !height) {
            return source_fail(source, "the %s must come before 'map'", width ? "height" : "width");
        } else {
            return floorplan_create(plan, width, height) || source_fail_here(source);
        }
    }
    return !has_failed() && source_fail(source, "the file ends before the line 'map'");
}

static bool read_row(const struct words *words, struct floorplan *plan, uint32_t y)
{
    const char *row = words->items[0];

    if (y == plan->height)
        return fail("more rows than the height of %u", plan->height);
    if (words->count > 1)
        return fail("a blank in the row; write '.' for an open cell");
    size_t width = strspn(row, ".GS@OTW#");
    if (row[width])
        return fail(
            "unknown terrain at column %zu; '.GS' are open, 'W' is water and '@OT#' are blocked",
            width + 1);
    if (width != plan->width)
        return fail("the row has %zu cells, but the width is %u", width, plan->width);
    for (uint32_t x = 0; x < width; x++) {
        if (row[x] == '.' || row[x] == 'G' || row[x] == 'S')
            floorplan_open_square(plan, x, y);
        else if (row[x] == 'W')
            floorplan_flood_square(plan, x, y);
    }
    return true;
}

bool read_map(struct source *source, struct floorplan *plan)
{
    struct words words;
    uint32_t rows = 0;

    if (!read_header(source, plan))
        return false;
    for (; read_words(source, &words); rows++)
        if (!read_row(&words, plan, rows))
            return source_fail_here(source);
    return !has_failed() &&
           (rows == plan->height ||
            source_fail(source, "the map ends after %u of its %u rows", rows, plan->height));
}

/* A row is a bucket, the map's name (which may hold spaces), and then these. */
enum { WIDTH, HEIGHT, START_X, START_Y, GOAL_X, GOAL_Y, COST, NUMBER_COUNT };

static bool read_route(char *const *words, const struct floorplan *plan, struct route *route)
{
    static const char *const names[] = {"width",   "height", "start X",
                                        "start Y", "goal X", "goal Y"};
    uint32_t numbers[COST];

    for (size_t i = 0; i < COST; i++) {
        uint64_t number;
        if (!parse_unsigned(words[i], &number) || number > FLOORPLAN_MAX_SIDE)
            return fail("the %s must be a whole number up to %d, not '%.40s'", names[i],
                        FLOORPLAN_MAX_SIDE, words[i]);
        numbers[i] = (uint32_t)number;
    }
    if (numbers[WIDTH] != plan->width || numbers[HEIGHT] != plan->height)
        return fail("this is for a map of %ux%u, but the map is %ux%u", numbers[WIDTH],
                    numbers[HEIGHT], plan->width, plan->height);
    *route =
        (struct route){{numbers[START_X], numbers[START_Y]}, {numbers[GOAL_X], numbers[GOAL_Y]}};
    return check_route_inside(plan, *route);
}

static bool add_route(const struct words *words, const struct floorplan *plan,
                      struct scenario *scenario)
{
    if (words->count < NUMBER_COUNT + 2)
        return fail("expected 9 columns (bucket, map, width, height, start X and Y, goal X and Y, "
                    "cost), not %zu",
                    words->count);

    char *const *numbers = words->items + words->count - NUMBER_COUNT;
    const char *map_name = numbers[-1];
    if (!scenario->map_name && !(scenario->map_name = copy_text(map_name)))
        return false;
    if (strcmp(map_name, scenario->map_name) != 0)
        return fail("this is for '%s', but earlier rows are for '%s'; give each map its own file",
                    map_name, scenario->map_name);
    return RESERVE(scenario->routes, scenario->capacity, scenario->count + 1) &&
           read_route(numbers, plan, &scenario->routes[scenario->count++]);
}

bool read_scenario(struct source *source, const struct floorplan *plan, struct scenario *scenario)
{
    struct words words;
    bool empty = true;
    uint64_t blocked = 0, first_blocked = 0;

    for (; read_words(source, &words); empty = false) {
        if (word_is(&words, 0, "version"))
            continue;
        if (!add_route(&words, plan, scenario))
            return source_fail_here(source);
        if (has_blocked_end(plan, scenario->routes[scenario->count - 1]) && blocked++ == 0)
            first_blocked = source_line_number(source);
    }
    if (has_failed())
        return false;
    if (blocked)
        notice("%s:%" PRIu64 ": a start or goal on a blocked cell makes the problem unsolvable: "
               "%" PRIu64 " of %zu rows",
               source_name(source), first_blocked, blocked, scenario->count);
    return !empty || fail("%s: the file is empty", source_name(source));
}

void scenario_free(struct scenario *scenario)
{
    free(scenario->map_name);
    free(scenario->routes);
}
