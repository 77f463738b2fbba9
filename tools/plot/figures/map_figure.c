/* Mazes and grids, coloured by when each place was first visited, or in contours of f. */
#include "plot/figure.h"

#include "base/memory.h"
#include "base/text.h"
#include "figure/map.h"

#include <inttypes.h>
#include <stdlib.h>

enum { USUAL_PANELS = 6, MOST_PIXELS = 768 };
static const double CONTOURS = 20;

/* A map. $pixels has -2 for a wall, -1 for ground never visited, or one of `shades` shades. */
static const char TEMPLATE[] =
    "unset grid\n"
    "set border 0\n"
    "set palette maxcolors shades\n"
    "place(i) = (i + 0.5) / repeat - 0.5\n"
    "stroke = |$path| > 5000 ? 0.6 : pixel < 3 || pixel > 14 ? 2 : 1.3\n"
    "plot $ends using 1:2:(NaN) with points palette, "
    "$pixels matrix using (place($1)):(place($2)): "
    "($3 == -2 ? WALL_COLOUR : $3 == -1 ? OPEN_COLOUR : "
    "palette(least + ($3 + 0.5) / shades * (greatest - least))) with rgbimage, "
    "for [i=1:(|$path| > 0)] $path with lines dashtype solid linecolor '#ffffff' "
    "linewidth stroke + 1 + PAPER_GREY, "
    "for [i=1:(|$path| > 0)] $path with lines linetype PATH linewidth stroke, "
    "for [i=0:1] $ends every ::i::i with points linetype START + i linecolor '#ffffff' "
    "pointsize (1.7 + 0.5 * i) * POINT, "
    "for [i=0:1] $ends every ::i::i with points linetype START + i\n";

struct maps {
    struct map blank; /* what each starts as */
    struct map runs[MOST_PANELS];
    size_t count, limit;
    size_t seen; /* runs, drawn or not */
};

static void *start_map(const struct plot_settings *settings)
{
    struct maps *maps = allocate(1, sizeof *maps);
    if (!maps)
        return NULL;
    maps->limit = page_panel_limit(settings, SIZE_MAX, USUAL_PANELS);
    maps->blank.most_pixels = settings->format == FORMAT_TEXT
                                  ? (uint32_t)fmax(8, ((double)settings->width - 10) / 2)
                                  : MOST_PIXELS;
    return maps;
}

static void *start_contours(const struct plot_settings *settings)
{
    struct maps *maps = start_map(settings);
    if (maps)
        maps->blank.by_f = true;
    return maps;
}

static bool add(void *state, const tsb_item *item)
{
    struct maps *maps = state;
    if (item->type == TSB_ITEM_RUN && ++maps->seen <= maps->limit)
        maps->runs[maps->count++] = maps->blank;
    return maps->seen > maps->limit || map_add(&maps->runs[maps->count - 1], item);
}

static void release(void *state)
{
    struct maps *maps = state;
    for (size_t i = 0; i < maps->count; i++)
        map_free(&maps->runs[i]);
    free(maps);
}

static double sample(const void *picture, double x, double y)
{
    const struct map *map = picture;
    size_t column = (size_t)(x + 0.5), row = (size_t)(y + 0.5);
    double pixel = column < map->width && row < map->height ? map->pixels[row * map->width + column]
                                                            : MAP_OPEN;
    return pixel == MAP_OPEN ? NAN : pixel == MAP_WALL ? SHADE_WALL : pixel;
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
                          pixel == MAP_WALL   ? -2
                          : pixel == MAP_OPEN ? -1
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
    page_draw(page, page->is_text ? shades_gp : TEMPLATE);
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

static bool draw(void *state, struct page *page)
{
    struct maps *maps = state;
    bool by_f = maps->blank.by_f;
    bool by_percent = !by_f && maps->count > 1, any_path = false;
    page->colour.title = by_f         ? "f = g + h"
                         : by_percent ? "first visit (% of the run)"
                                      : "first visit";
    page->colour.whole = !by_f;
    for (size_t i = 0; i < maps->count; i++) {
        if (by_percent)
            number_by_percent(&maps->runs[i]);
        add_panel(&maps->runs[i], page);
        any_path |= maps->runs[i].path_count > 0;
    }
    axis_pad(&page->colour, 0, 0);
    double shades = by_f ? choose_bands(&page->colour) : 64;
    page->keep_aspect = page->may_animate = true;
    if (page->settings->format == FORMAT_TEXT && maps->count == 1)
        page->panel_height = 16 * (double)maps->runs[0].height;
    page_add_key(page, SWATCH_POINT, PEN_START, "start", "");
    page_add_key(page, SWATCH_POINT, PEN_GOAL, "goal", "");
    if (any_path)
        page_add_key(page, SWATCH_LINE, PEN_PATH, "solution path", "");
    page_add_key(page, SWATCH_BOX, PEN_WALL, "blocked", "");
    page_note_omission(page, maps->count, maps->seen, "runs");
    if (!page_begin(page))
        return false;
    for (size_t i = 0; i < maps->count; i++)
        draw_map(&maps->runs[i], page, shades);
    return true;
}

const struct figure map_figure = {
    "map", "a maze or grid, coloured by order of visit; needs --record states",
    .options = TAKES_PANELS, .trace = {MAP_SELECTION, start_map, add, draw, .release = release}};

const struct figure contours_figure = {
    "contours", "the same, coloured by f", .options = TAKES_PANELS,
    .trace = {MAP_SELECTION, start_contours, add, draw, .release = release}};
