#include "figure/map.h"

#include "base/memory.h"
#include "figure/label.h"

#include <stdlib.h>

static double *pixel_at(const struct map *map, struct point square)
{
    return &map->pixels[square.y / map->scale * map->width + square.x / map->scale];
}

/* A pixel of several squares is a wall if most of them are. */
static void paint_walls(struct map *map)
{
    for (uint32_t y = 0; y < map->plan.height; y++)
        for (uint32_t x = 0; x < map->plan.width; x++)
            *pixel_at(map, (struct point){x, y}) += floorplan_is_open(&map->plan, x, y) ? 1 : -1;
    for (size_t i = 0; i < map->width * map->height; i++)
        map->pixels[i] =
            map->pixels[i] < 0 && (map->scale == 1 || !map->plan.is_maze) ? MAP_WALL : MAP_OPEN;
}

static bool locate(const struct map *map, const char *state, struct point *square)
{
    return (state && floorplan_locate(&map->plan, state, square)) ||
           fail("run %s: \"%.40s\" is not a place on its map", map->label, state ? state : "");
}

static bool begin_map(struct map *map, const tsb_run *run)
{
    if (!has_floorplan(&run->problem))
        return fail("run %s is not of a maze or a grid, so it has no map; try --kind tree or time",
                    run->label);
    if (!(run->columns & TSB_STATE))
        return fail("run %s has no states to put on the map; give ts-solve --record states",
                    run->label);
    if (map->by_f && (~run->columns & (TSB_G | TSB_H)))
        return fail("run %s lacks g or h, so it has no contours; try --kind map", run->label);
    if (!(map->label = copy_text(run->label)) || !floorplan_of(&run->problem, &map->plan))
        return false;
    uint32_t side = map->plan.width > map->plan.height ? map->plan.width : map->plan.height;
    map->scale = (side + map->most_pixels - 1) / map->most_pixels;
    map->width = (map->plan.width + map->scale - 1) / map->scale;
    map->height = (map->plan.height + map->scale - 1) / map->scale;
    if (!(map->pixels = allocate(map->width * map->height, sizeof *map->pixels)))
        return false;
    paint_walls(map);
    return locate(map, tsb_field_value(run->problem.fields, "start"), &map->ends[0]) &&
           locate(map, tsb_field_value(run->problem.fields, "goal"), &map->ends[1]);
}

static bool add_visits(struct map *map, const tsb_batch *batch)
{
    for (size_t i = 0; i < batch->count; i++) {
        struct point square;
        if (!locate(map, batch->state[i], &square))
            return false;
        double value = map->by_f ? batch->g[i] + batch->h[i] : (double)batch->visit[i];
        double *pixel = pixel_at(map, square);
        if (fabs(value) < 1e100 && (value < *pixel || *pixel == MAP_WALL))
            *pixel = value;
    }
    return true;
}

static bool keep_path(struct map *map, const tsb_solution *solution)
{
    map->path_count = 0;
    if (!solution->path || !RESERVE(map->path, map->path_capacity, solution->count))
        return !has_failed();
    for (size_t i = 0; i < solution->count; i++)
        if (!locate(map, solution->path[i].state, &map->path[map->path_count++]))
            return false;
    return true;
}

/* A maze's doorways are squares but not states. Each takes the later of its two cells. */
static void paint_doorways(struct map *map)
{
    for (size_t y = 1; y + 1 < map->height; y++)
        for (size_t x = 1 + y % 2; x + 1 < map->width; x += 2) {
            double *pixel = &map->pixels[y * map->width + x];
            size_t step = y % 2 ? 1 : map->width;
            if (*pixel == MAP_OPEN)
                *pixel = fmax(*(pixel - step), pixel[step]);
        }
}

static bool end_map(struct map *map, const tsb_item *item)
{
    struct run_status status = status_of_run(item->run, item->result);
    map->visits = item->result->visits;
    if (map->plan.is_maze && map->scale == 1)
        paint_doorways(map);
    free(map->label);
    return (map->label = name_with_status(item->run->label, &status));
}

bool map_add(struct map *map, const tsb_item *item)
{
    return item->type == TSB_ITEM_RUN        ? begin_map(map, item->run)
           : item->type == TSB_ITEM_EVENTS   ? add_visits(map, item->batch)
           : item->type == TSB_ITEM_SOLUTION ? keep_path(map, item->solution)
                                             : item->type != TSB_ITEM_RESULT || end_map(map, item);
}

void map_free(struct map *map)
{
    free(map->label);
    free(map->pixels);
    free(map->path);
}
