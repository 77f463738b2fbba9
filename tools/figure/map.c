#include "figure/map.h"

#include "base/memory.h"

#include <stdlib.h>

#define NO_PIXEL SIZE_MAX

static bool allocate_pixels(struct map *map)
{
    return (map->pixels = allocate(map->width * map->height, sizeof *map->pixels)) &&
           (map->is_wall = allocate(map->width * map->height, sizeof *map->is_wall));
}

/* A pixel of several squares is a wall if most of them are. Half of any maze is wall, so a reduced
 * one shows none. */
static bool open_floorplan(struct map *map, const struct exploration *search)
{
    const struct floorplan *plan = &search->place.plan;
    *map = (struct map){marks_along(search, plan->width), marks_along(search, plan->height),
                        .corner = {-0.5, -0.5}, .side = search->scale, .scale = search->scale};
    if (!allocate_pixels(map))
        return false;
    for (uint32_t y = 0; y < plan->height; y++)
        for (uint32_t x = 0; x < plan->width; x++)
            map->pixels[y / map->scale * map->width + x / map->scale].value +=
                floorplan_is_open(plan, x, y) ? 1 : -1;
    for (size_t i = 0; i < map->width * map->height; i++)
        map->is_wall[i] = map->pixels[i].value < 0 && (map->scale == 1 || !plan->is_maze);
    return true;
}

/* Euclid's algorithm, where a remainder within `noise` counts as none. */
static double common_step(double step, double length, double noise)
{
    while (length > noise) {
        double rest = fabs(remainder(step, length));
        step = length;
        length = rest;
    }
    return step;
}

/* Squares need not be 1 apart: a game may log their middles, or their corners in pixels. */
static bool open_states(struct map *map, const struct exploration *search)
{
    const struct place *place = &search->place;
    struct extent extent = NO_EXTENT;
    for (uint32_t node = 0; node < place->count; node++) {
        if (!is_reached(&search->marks[node]))
            continue;
        extent_include(&extent, place_position(place, node));
        map->unplaced += isnan(place_position(place, node).x) != 0;
    }
    if (extent.left > extent.right)
        return fail("its states are not x and y, such as \"(3, 4)\", and it has no columns x and "
                    "y; try --kind graph or tree");
    double width = extent.right - extent.left, height = extent.high - extent.low;
    double finest = fmax(width, height) / FLOORPLAN_MAX_SIDE, step = 0;
    for (uint32_t node = 0; node < place->count; node++) {
        struct position position = place_position(place, node);
        if (!is_reached(&search->marks[node]) || isnan(position.x))
            continue;
        step = common_step(position.x - extent.left, step, finest / 16);
        step = common_step(position.y - extent.low, step, finest / 16);
    }
    if (step < finest)
        return fail("its states do not lie on a grid of up to %d squares a side; try --kind graph",
                    FLOORPLAN_MAX_SIDE);
    step = step > 0 ? step : 1;
    size_t columns = (size_t)round(width / step), rows = (size_t)round(height / step);
    map->scale = (uint32_t)((columns > rows ? columns : rows) / search->most_pixels + 1);
    map->width = columns / map->scale + 1;
    map->height = rows / map->scale + 1;
    map->side = step * map->scale;
    map->corner = (struct position){extent.left - step / 2, extent.low - step / 2};
    return allocate_pixels(map);
}

bool map_open(struct map *map, const struct exploration *search)
{
    return (search->place.kind == PLACE_MAP ? open_floorplan : open_states)(map, search);
}

static size_t pixel_index(const struct map *map, struct position position)
{
    double x = (position.x - map->corner.x) / map->side;
    double y = (position.y - map->corner.y) / map->side;
    return x >= 0 && y >= 0 && x < (double)map->width && y < (double)map->height
               ? (size_t)y * map->width + (size_t)x
               : NO_PIXEL;
}

struct pixel *map_pixel_at(const struct map *map, struct position position)
{
    size_t index = pixel_index(map, position);
    return index == NO_PIXEL ? NULL : &map->pixels[index];
}

/* A maze's doorways are squares but not states. Each takes the later of its two cells. */
static void paint_doorways(struct map *map)
{
    for (size_t y = 1; y + 1 < map->height; y++)
        for (size_t x = 1 + y % 2; x + 1 < map->width; x += 2) {
            struct pixel *pixel = &map->pixels[y * map->width + x];
            size_t step = y % 2 ? 1 : map->width;
            struct pixel one = *(pixel - step), other = pixel[step];
            if (pixel->kind == PIXEL_OPEN && one.kind == PIXEL_VISITED && other.kind == one.kind)
                *pixel = (struct pixel){fmax(one.value, other.value), PIXEL_VISITED};
        }
}

void map_paint(struct map *map, const struct exploration *search, bool by_f)
{
    const struct place *place = &search->place;
    for (size_t i = 0; i < map->width * map->height; i++)
        map->pixels[i] = (struct pixel){NAN, map->is_wall[i] ? PIXEL_WALL : PIXEL_OPEN};
    for (uint32_t i = 0; i < search->mark_count; i++) {
        const struct mark *mark = &search->marks[i];
        if (!is_reached(mark))
            continue;
        size_t index = place->kind == PLACE_MAP ? i : pixel_index(map, place->positions[i]);
        if (index == NO_PIXEL)
            continue;
        struct pixel *pixel = &map->pixels[index];
        if (mark->is_visited)
            *pixel = (struct pixel){
                fmin(pixel->value, by_f ? mark_f(mark) : (double)mark->first_visit), PIXEL_VISITED};
        else if (pixel->kind != PIXEL_VISITED)
            pixel->kind = PIXEL_WAITING;
    }
    if (place->plan.is_maze && map->scale == 1)
        paint_doorways(map);
}

void map_free(struct map *map)
{
    free(map->pixels);
    free(map->is_wall);
}
