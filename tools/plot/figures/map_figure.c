/* Mazes and grids, coloured by when each place was first visited, or in contours of f. */
#include "plot/explored_runs.h"

#include "base/number.h"
#include "base/text.h"

/* What $pixels has in place of a shade. */
enum { SHOWN_WAITING = -3, SHOWN_WALL, SHOWN_OPEN };

/* gnuplot reads every pixel of every frame, at about a million a second. */
static const double MOST_ANIMATED_PIXELS = 5e7;

/* $ends has the start and the goal, each with its line type. Looking a colour up is much faster
 * than asking the palette, which knows its range only within a plot. */
static const char TEMPLATE[] =
    "set palette maxcolors shades\n"
    "array COLOUR[shades + 3]\n"
    "COLOUR[1] = FRONTIER_COLOUR; COLOUR[2] = WALL_COLOUR; COLOUR[3] = OPEN_COLOUR\n"
    "pen(i) = i <= |$ends| ? int(word($ends[i], 3)) : START\n"
    "stroke = |$path| > 5000 ? 0.6 : pixel < 3 || pixel > 14 ? 2 : 1.3\n"
    "plot $levels using (COLOUR[$0 + 4] = palette($1), NaN):(NaN):(NaN) with points palette, "
    "$pixels matrix nonuniform using 1:2:(COLOUR[$3 + 4]) with rgbimage, "
    "for [i=1:(|$path| > 0)] $path with lines dashtype solid linecolor '#ffffff' "
    "linewidth stroke + 1 + PAPER_GREY, "
    "for [i=1:(|$path| > 0)] $path with lines linetype PATH linewidth stroke, "
    "for [i=1:|$ends|] $ends every ::i - 1::i - 1 with points linetype pen(i) "
    "linecolor '#ffffff' pointsize (1.7 + 0.5 * (pen(i) == GOAL)) * POINT, "
    "for [i=1:|$ends|] $ends every ::i - 1::i - 1 with points linetype pen(i), "
    "for [i=1:|$current|] $current with points linetype CURRENT\n";

struct map_page {
    struct explored_runs *runs;
    double shades;
    bool has_axes;        /* all are users' grids, with no walls to tell where they lie */
    struct extent shared; /* and then, what every panel shows */
};

static double sample(const void *picture, double x, double y)
{
    const struct pixel *pixel = map_pixel_at(picture, (struct position){x, y});
    return !pixel ? NAN : pixel->kind == PIXEL_WALL ? SHADE_WALL : pixel->value;
}

static int shade_of(const struct map_page *maps, struct pixel pixel, const struct page *page)
{
    double shade = floor(axis_share(&page->colour, pixel.value) * maps->shades);
    return pixel.kind == PIXEL_WALL      ? SHOWN_WALL
           : pixel.kind == PIXEL_WAITING ? SHOWN_WAITING
           : !isfinite(shade)            ? SHOWN_OPEN
                                         : (int)fmax(0, fmin(shade, maps->shades - 1));
}

/* The first row has each column's x, and each later row starts with its y. */
static void put_pixels(const struct map_page *maps, const struct map *map, struct page *page)
{
    double size = page->box.width * map->side / (page->x.high - page->x.low);
    /* Viewers of SVG blur an image that they enlarge, and gnuplot needs one of two by two. */
    size_t repeat = page->settings->format == FORMAT_SVG ? (size_t)ceil(size) : 1;
    repeat = repeat < 2 && (map->width < 2 || map->height < 2) ? 2 : repeat;
    double side = map->side / (double)repeat;
    page_set(page, "pixel", size);
    page_set(page, "shades", maps->shades);
    page_begin_data(page, "levels");
    for (int i = 0; i < maps->shades; i++)
        page_row(page, axis_value(&page->colour, (i + 0.5) / maps->shades));
    page_end_data(page);
    page_begin_data(page, "pixels");
    buffer_printf(&page->script, "%zu", map->width * repeat);
    for (size_t x = 0; x < map->width * repeat; x++)
        buffer_printf(&page->script, " %.15g", map->corner.x + ((double)x + 0.5) * side);
    buffer_append_char(&page->script, '\n');
    for (size_t y = 0; y < map->height * repeat; y++) {
        const struct pixel *row = &map->pixels[y / repeat * map->width];
        buffer_printf(&page->script, "%.15g ", map->corner.y + ((double)y + 0.5) * side);
        for (size_t x = 0; x < map->width * repeat; x++) {
            char text[NUMBER_ROOM + 1];
            char *end = put_integer(text, shade_of(maps, row[x / repeat], page));
            *end++ = ' ';
            buffer_append(&page->script, text, (size_t)(end - text));
        }
        buffer_append_char(&page->script, '\n');
    }
    page_end_data(page);
}

static void put_end(const struct place *place, uint32_t node, unsigned pen, struct page *page)
{
    struct position position = node == NOWHERE ? NO_POSITION : place_position(place, node);
    if (!isnan(position.x))
        page_row(page, position.x, position.y, pen);
}

/* Text has no shade to spare for the frontier, so it is marked as the ends are. */
static void put_text_frontier(const struct map *map, struct page *page)
{
    for (size_t y = 0; y < map->height; y++)
        for (size_t x = 0; x < map->width; x++)
            if (map->pixels[y * map->width + x].kind == PIXEL_WAITING)
                page_row(page, map->corner.x + ((double)x + 0.5) * map->side,
                         map->corner.y + ((double)y + 0.5) * map->side, PEN_FRONTIER);
}

static void put_search(const struct explored_run *run, struct page *page)
{
    const struct exploration *search = &run->search;
    const struct place *place = &search->place;
    page_begin_data(page, "path");
    for (size_t i = 0; search->route && i < search->route->nodes.count; i++) {
        struct position position = place_position(place, search->route->nodes.nodes[i]);
        page_row(page, position.x, position.y);
    }
    page_end_data(page);
    page_begin_data(page, "ends");
    if (page->is_text)
        put_text_frontier(&run->map, page);
    put_end(place, place->start, PEN_START, page);
    put_end(place, place->goal, PEN_GOAL, page);
    page_end_data(page);
    page_begin_data(page, "current");
    put_end(place, search->current, PEN_CURRENT, page);
    page_end_data(page);
}

static struct extent extent_of(const struct map *map)
{
    return (struct extent){map->corner.x, map->corner.x + (double)map->width * map->side,
                           map->corner.y, map->corner.y + (double)map->height * map->side};
}

/* Maps of other shapes than the page's panels are given margins, rather than stretched. */
static void set_axes(const struct map_page *maps, const struct map *map, struct page *page)
{
    struct extent view = maps->has_axes ? maps->shared : extent_of(map);
    double width = fmax(view.right - view.left, (view.high - view.low) / page->aspect);
    page->x = (struct axis){maps->has_axes ? "x" : NULL, .whole = map->side >= 1, .used = true,
                            .low = view.left, .high = view.left + width};
    page->y = (struct axis){maps->has_axes ? "y" : NULL,
                            .whole = map->side >= 1,
                            .reversed = true,
                            .used = true,
                            .low = view.low,
                            .high = view.low + width * page->aspect};
}

static bool draw_map(void *context, size_t index, struct page *page)
{
    const struct map_page *maps = context;
    struct explored_run *run = &maps->runs->runs[index];
    struct map *map = &run->map;
    map_paint(map, &run->search, maps->runs->by_f);
    for (size_t i = 0; i < map->width * map->height; i++)
        map->pixels[i].value = colour_value(maps->runs, run, map->pixels[i].value);
    set_axes(maps, map, page);
    page_panel(page);
    put_search(run, page);
    if (page->is_text)
        page_shades(page, sample, map);
    else
        put_pixels(maps, map, page);
    page_draw(page, page->is_text ? shades_gp : TEMPLATE);
    return true;
}

static void choose_view(struct map_page *maps, struct page *page)
{
    const struct explored_runs *runs = maps->runs;
    maps->has_axes = runs->settings->format != FORMAT_TEXT;
    for (const struct explored_run *run = runs->runs; run < runs->runs + runs->count; run++) {
        struct extent own = extent_of(&run->map);
        maps->has_axes &= run->search.place.kind == PLACE_STATES;
        extent_include(&maps->shared, (struct position){own.left, own.low});
        extent_include(&maps->shared, (struct position){own.right, own.high});
        page->aspect = fmax(page->aspect, (double)run->map.height / (double)run->map.width);
    }
    if (maps->has_axes)
        page->aspect = fmin(
            fmax((maps->shared.high - maps->shared.low) / (maps->shared.right - maps->shared.left),
                 0.25),
            4);
    page->keep_aspect = true;
    if (runs->settings->format == FORMAT_TEXT && runs->count == 1)
        page->panel_height = 16 * (double)runs->runs->map.height;
    set_axes(maps, &runs->runs->map, page);
}

static void add_legend(const struct explored_runs *runs, struct page *page)
{
    size_t with_walls = 0, unplaced = 0;
    uint32_t scale = 1;
    for (const struct explored_run *run = runs->runs; run < runs->runs + runs->count; run++) {
        with_walls += run->search.place.kind == PLACE_MAP;
        unplaced += run->map.unplaced;
        scale = run->map.scale > scale ? run->map.scale : scale;
    }
    add_search_keys(runs, page);
    if (with_walls)
        page_add_key(page, SWATCH_BOX, PEN_WALL, "blocked", "");
    if (with_walls < runs->count)
        page_note(page, "walls are not known, and look like ground that was not reached");
    if (scale > 1)
        page_notef(page, "reduced: each dot covers up to %u by %u squares", scale, scale);
    if (unplaced)
        page_warn(page, "%zu state%s with no x and y cannot be drawn", unplaced, plural(unplaced));
}

static bool check_animation(const struct explored_runs *runs)
{
    double pixels = 0;
    for (const struct explored_run *run = runs->runs; run < runs->runs + runs->count; run++)
        pixels += (double)(run->map.width * run->map.height);
    return pixels * (double)runs->frame_count <= MOST_ANIMATED_PIXELS ||
           fail("%zu frames of so large a map are too much to draw; give --frames %.0f or fewer",
                runs->frame_count, fmax(1, floor(MOST_ANIMATED_PIXELS / pixels)));
}

bool draw_maps(void *state, struct page *page)
{
    struct map_page maps = {state, .shared = NO_EXTENT};
    if (!describe_explored_runs(maps.runs, page, &maps.shades) || !check_animation(maps.runs))
        return false;
    choose_view(&maps, page);
    add_legend(maps.runs, page);
    return draw_explored_runs(maps.runs, page, draw_map, &maps);
}

static bool draw_contours(void *state, struct page *page)
{
    const struct explored_runs *runs = state;
    return (runs->is_graph ? draw_graphs : draw_maps)(state, page);
}

static bool is_on_a_map(const tsb_run *run)
{
    return place_kind_of(run) == PLACE_MAP ? has_places(run) : has_position_columns(run);
}

const struct figure map_figure = {
    "map", "a maze or grid, coloured by order of visit; needs states, or x and y",
    .options = TAKES_PANELS | TAKES_FRAMES | TAKES_LEGEND,
    .trace = {TSB_ASSETS, start_maps, add_to_explored_runs, draw_maps, release_explored_runs,
              .select_for_run = select_for_exploration, .animates = is_on_a_map}};

const struct figure contours_figure = {"contours", "a map or a graph, coloured by f",
                                       .options = TAKES_PANELS | TAKES_FRAMES | TAKES_LEGEND,
                                       .trace = {TSB_ASSETS, start_contours, add_to_explored_runs,
                                                 draw_contours, release_explored_runs,
                                                 .select_for_run = select_for_exploration}};
