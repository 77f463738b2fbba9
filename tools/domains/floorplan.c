#include "domains/floorplan.h"

#include "base/memory.h"

#include <ctype.h>
#include <endian.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { HEADER_SIZE = 2 * sizeof(uint32_t) };

static bool is_within_limits(uint64_t width, uint64_t height)
{
    return width >= 1 && width <= FLOORPLAN_MAX_SIDE && height >= 1 &&
           height <= FLOORPLAN_MAX_SIDE && width * height <= FLOORPLAN_MAX_SQUARES;
}

static size_t layer_size(const struct floorplan *plan)
{
    return ((size_t)plan->width * plan->height + 7) / 8;
}

static size_t stored_size(const struct floorplan *plan)
{
    return HEADER_SIZE + layer_size(plan) * (plan->water ? 2 : 1);
}

bool has_floorplan(const tsb_problem *problem)
{
    return strcmp(problem->domain, "maze") == 0 || strcmp(problem->domain, "grid") == 0;
}

bool floorplan_of(const tsb_problem *problem, struct floorplan *plan)
{
    const uint8_t *bytes = problem->asset.bytes;
    uint32_t sides[2];

    if (!bytes || problem->asset.size < HEADER_SIZE)
        return fail("the problem has no map; make it again with ts-gen");
    memcpy(sides, bytes, sizeof sides);
    *plan = (struct floorplan){.width = le32toh(sides[0]),
                               .height = le32toh(sides[1]),
                               .is_maze = strcmp(problem->domain, "maze") == 0,
                               .bits = bytes + HEADER_SIZE};
    if (!plan->is_maze && problem->asset.size > stored_size(plan))
        plan->water = plan->bits + layer_size(plan);
    if (!is_within_limits(plan->width, plan->height) || problem->asset.size != stored_size(plan))
        return fail("the problem's map is malformed; make it again with ts-gen");
    return true;
}

static const char *skip_spaces(const char *text)
{
    return text + strspn(text, " ");
}

/* Returns what follows the number and any spaces, or NULL. */
static const char *parse_coordinate(const char *text, uint32_t *value)
{
    char *end;

    if (!isdigit((unsigned char)*skip_spaces(text)))
        return NULL;
    unsigned long long number = strtoull(text, &end, 10);
    *value = (uint32_t)number;
    return number <= INT32_MAX ? skip_spaces(end) : NULL;
}

bool parse_pair(const char *text, const char *separators, struct point *point)
{
    text = parse_coordinate(text, &point->x);
    if (!text || !*text || !strchr(separators, *text))
        return false;
    text = parse_coordinate(text + 1, &point->y);
    return text && !*text;
}

bool floorplan_locate(const struct floorplan *plan, const char *state, struct point *square)
{
    if (!state || !parse_pair(state, ",", square))
        return false;
    *square = floorplan_square(plan, *square);
    return square->x < plan->width && square->y < plan->height;
}

bool floorplan_create(struct floorplan *plan, uint64_t width, uint64_t height)
{
    *plan = (struct floorplan){.width = (uint32_t)width, .height = (uint32_t)height};
    if (!is_within_limits(width, height))
        return fail("a map of %" PRIu64 "x%" PRIu64 " is outside the limits: 1 to %d squares a "
                    "side, %d in all",
                    width, height, FLOORPLAN_MAX_SIDE, FLOORPLAN_MAX_SQUARES);
    plan->storage = allocate(HEADER_SIZE + 2 * layer_size(plan), 1); /* with room for water */
    if (!plan->storage)
        return false;

    const uint32_t sides[] = {htole32(plan->width), htole32(plan->height)};
    memcpy(plan->storage, sides, sizeof sides);
    plan->bits = plan->storage + HEADER_SIZE;
    return true;
}

void floorplan_open_square(struct floorplan *plan, uint32_t x, uint32_t y)
{
    size_t bit = (size_t)y * plan->width + x;
    plan->storage[HEADER_SIZE + bit / 8] |= (uint8_t)(1U << bit % 8);
}

void floorplan_flood_square(struct floorplan *plan, uint32_t x, uint32_t y)
{
    size_t bit = (size_t)y * plan->width + x;
    uint8_t *water = plan->storage + HEADER_SIZE + layer_size(plan);
    water[bit / 8] |= (uint8_t)(1U << bit % 8);
    plan->water = water;
}

tsb_asset floorplan_asset(const struct floorplan *plan)
{
    return tsb_asset_of(plan->storage, stored_size(plan));
}

void floorplan_free(struct floorplan *plan)
{
    free(plan->storage);
    *plan = (struct floorplan){0};
}
