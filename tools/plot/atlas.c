#include "plot/atlas.h"

#include "base/memory.h"
#include "base/text.h"
#include "domains/floorplan.h"
#include "plot/templates.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

enum { USUAL_PANELS = 6, MOST_PIXELS = 768 };
static const double CONTOURS = 20;

/* A pixel holds the least value seen in it, or one of these. */
#define OPEN HUGE_VAL
#define WALL SHADE_WALL

struct map {
    char *label;
    struct floorplan plan; /* whose bits last only as long as the run */
    uint32_t scale;        /* squares to a pixel's side */
    size_t width, height;
    uint64_t visits;
    double *pixels;
    struct point ends[2]; /* the start and the goal */
    struct point *path;
    size_t path_count, path_capacity;
};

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
            map->pixels[i] < 0 && (map->scale == 1 || !map->plan.is_maze) ? WALL : OPEN;
}

static bool locate(const struct map *map, const char *state, struct point *square)
{
    return (state && floorplan_locate(&map->plan, state, square)) ||
           fail("run %s: \"%.40s\" is not a place on its map", map->label, state ? state : "");
}

static bool begin_map(const struct atlas *atlas, struct map *map, const tsb_run *run)
{
    if (!has_floorplan(&run->problem))
        return fail("run %s is not of a maze or a grid, so it has no map; try --kind tree or time",
                    run->label);
    if (!(run->columns & TSB_STATE))
        return fail("run %s has no states to put on the map; give ts-solve --record states",
                    run->label);
    if (atlas->by_f && (~run->columns & (TSB_G | TSB_H)))
        return fail("run %s lacks g or h, so it has no contours; try --kind map", run->label);
    if (!(map->label = copy_text(run->label)) || !floorplan_of(&run->problem, &map->plan))
        return false;
    uint32_t side = map->plan.width > map->plan.height ? map->plan.width : map->plan.height;
    uint32_t most = atlas->settings->format == FORMAT_TEXT
                        ? (uint32_t)fmax(8, ((double)atlas->settings->width - 10) / 2)
                        : MOST_PIXELS;
    map->scale = (side + most - 1) / most;
    map->width = (map->plan.width + map->scale - 1) / map->scale;
    map->height = (map->plan.height + map->scale - 1) / map->scale;
    if (!(map->pixels = allocate(map->width * map->height, sizeof *map->pixels)))
        return false;
    paint_walls(map);
    return locate(map, tsb_field_value(run->problem.fields, "start"), &map->ends[0]) &&
           locate(map, tsb_field_value(run->problem.fields, "goal"), &map->ends[1]);
}

static bool add_visits(const struct atlas *atlas, struct map *map, const tsb_batch *batch)
{
    for (size_t i = 0; i < batch->count; i++) {
        struct point square;
        if (!locate(map, batch->state[i], &square))
            return false;
        double value = atlas->by_f ? batch->g[i] + batch->h[i] : (double)batch->visit[i];
        double *pixel = pixel_at(map, square);
        if (fabs(value) < 1e100 && (value < *pixel || *pixel == WALL))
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
            if (*pixel == OPEN)
                *pixel = fmax(*(pixel - step), pixel[step]);
        }
}

bool atlas_add(struct atlas *atlas, const tsb_item *item)
{
    atlas->seen += item->type == TSB_ITEM_RUN;
    if (atlas->seen > page_panel_limit(atlas->settings, SIZE_MAX, USUAL_PANELS) || !item->run)
        return true;
    if (item->type == TSB_ITEM_RUN)
        return (atlas->maps[atlas->count] = allocate(1, sizeof(struct map))) &&
               begin_map(atlas, atlas->maps[atlas->count++], item->run);
    struct map *map = atlas->maps[atlas->count - 1];
    if (item->type == TSB_ITEM_RESULT) {
        map->visits = item->result->visits;
        if (map->plan.is_maze && map->scale == 1)
            paint_doorways(map);
    }
    return item->type == TSB_ITEM_EVENTS     ? add_visits(atlas, map, item->batch)
           : item->type == TSB_ITEM_SOLUTION ? keep_path(map, item->solution)
                                             : true;
}

void atlas_free(struct atlas *atlas)
{
    for (size_t i = 0; i < atlas->count; i++) {
        free(atlas->maps[i]->label);
        free(atlas->maps[i]->pixels);
        free(atlas->maps[i]->path);
        free(atlas->maps[i]);
    }
}

static double sample(const void *picture, double x, double y)
{
    const struct map *map = picture;
    size_t column = (size_t)(x + 0.5), row = (size_t)(y + 0.5);
    double pixel =
        column < map->width && row < map->height ? map->pixels[row * map->width + column] : OPEN;
    return pixel == OPEN ? NAN : pixel;
}

/* Each number is -2 for a wall, -1 for open ground, or else a shade. Whole numbers keep the
 * script short. */
static void put_pixels(const struct map *map, struct page *page, double shades, double pixel_size)
{
    page_set(page, "shades", shades);
    page_set(page, "least", page->colour.low);
    page_set(page, "greatest", page->colour.high);
    /* Viewers of SVG blur an image that they enlarge, and gnuplot needs one of two by two. */
    size_t repeat = page->settings->format == FORMAT_SVG ? (size_t)ceil(pixel_size) : 1;
    repeat = repeat < 2 && (map->width < 2 || map->height < 2) ? 2 : repeat;
    page_set(page, "repeat", (double)repeat);
    page_set(page, "pixel", pixel_size);
    page_begin_data(page, "pixels");
    for (size_t y = 0; y < map->height * repeat; y++) {
        for (size_t x = 0; x < map->width * repeat; x++) {
            double pixel = map->pixels[y / repeat * map->width + x / repeat];
            double shade = fmin(floor(axis_share(&page->colour, pixel) * shades), shades - 1);
            buffer_printf(&page->script, "%d ",
                          pixel == WALL   ? -2
                          : pixel == OPEN ? -1
                                          : (int)shade);
        }
        buffer_append_char(&page->script, '\n');
    }
    page_end_data(page);
}

static void put_squares(const struct map *map, struct page *page, const char *name,
                        const struct point *squares, size_t count)
{
    page_begin_data(page, name);
    for (size_t i = 0; i < count; i++)
        page_row(page, (squares[i].x + 0.5) / map->scale - 0.5,
                 (squares[i].y + 0.5) / map->scale - 0.5);
    page_end_data(page);
}

/* Maps of other shapes than the page's panels are given margins, rather than stretched. */
static void draw_map(const struct map *map, struct page *page, double shades)
{
    double width = fmax((double)map->width, (double)map->height / page->aspect);
    page->x = (struct axis){.used = true, .low = -0.5, .high = width - 0.5};
    page->y = page->x;
    page->y.high = width * page->aspect - 0.5;
    page->y.reversed = true;
    page_panel(page);

    put_squares(map, page, "path", map->path, map->path_count);
    put_squares(map, page, "ends", map->ends, 2);
    if (page->is_text)
        page_shades(page, sample, map);
    else
        put_pixels(map, page, shades, page->box.width / width);
    page_draw(page, page->is_text ? shades_gp : map_gp);
}

/* Contours are bands of one colour between round values of f. Returns how many. */
static double choose_bands(struct axis *f)
{
    double step = round_step((f->high - f->low) / CONTOURS);
    f->low = floor(f->low / step) * step;
    f->high = (floor(f->high / step) + 1) * step;
    return round((f->high - f->low) / step);
}

/* On one scale of visits, a short run beside a long one would be all one colour. */
static void number_by_percent(struct map *map)
{
    struct axis visits = {0};
    for (size_t i = 0; i < map->width * map->height; i++)
        axis_include(&visits, map->pixels[i]);
    axis_pad(&visits, 0, 0);
    for (size_t i = 0; i < map->width * map->height; i++)
        map->pixels[i] = 100 * axis_share(&visits, map->pixels[i]);
}

static void add_panel(const struct map *map, struct page *page)
{
    for (size_t i = 0; i < map->width * map->height; i++)
        axis_include(&page->colour, map->pixels[i]);
    page->aspect = fmax(page->aspect, (double)map->height / (double)map->width);
    char visits[48];
    snprintf(visits, sizeof visits, "%" PRIu64 " visit%s", map->visits, plural(map->visits));
    page_add_panel(page, map->label, visits);
}

bool atlas_draw(struct atlas *atlas, struct page *page)
{
    bool by_percent = !atlas->by_f && atlas->count > 1, any_path = false;
    page->colour.title = atlas->by_f  ? "f = g + h"
                         : by_percent ? "first visit (% of the run)"
                                      : "first visit";
    page->colour.whole = !atlas->by_f;
    for (size_t i = 0; i < atlas->count; i++) {
        if (by_percent)
            number_by_percent(atlas->maps[i]);
        add_panel(atlas->maps[i], page);
        any_path |= atlas->maps[i]->path_count > 0;
    }
    axis_pad(&page->colour, 0, 0);
    double shades = atlas->by_f ? choose_bands(&page->colour) : 64;
    page->keep_aspect = page->may_animate = true;
    if (atlas->settings->format == FORMAT_TEXT && atlas->count == 1)
        page->panel_height = 16 * (double)atlas->maps[0]->height;
    page_add_key(page, SWATCH_POINT, PEN_START, "start", "");
    page_add_key(page, SWATCH_POINT, PEN_GOAL, "goal", "");
    if (any_path)
        page_add_key(page, SWATCH_LINE, PEN_PATH, "solution path", "");
    page_add_key(page, SWATCH_BOX, PEN_WALL, "blocked", "");
    page_note_omission(page, atlas->count, atlas->seen, "runs");
    if (!page_begin(page))
        return false;
    for (size_t i = 0; i < atlas->count; i++)
        draw_map(atlas->maps[i], page, shades);
    return true;
}
