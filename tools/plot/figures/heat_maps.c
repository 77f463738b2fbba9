/* Heat maps: of depth and h, with the diagonals of equal f and the solution; and of intervals. */
#include "plot/heat_cells.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { USUAL_PANELS = 12 };
static const double LEAST_CELL = 4, LINEAR_INTERVALS = 60, MOST_SHRINKING = 8;

#define ALL_RUNS SIZE_MAX

/* A heat map. $cells has each cell's left, right, bottom, top and count. */
static const char TEMPLATE[] =
    "unset grid\n"
    "if (PAPER_GREY) {\n"
    "set palette defined (0 '#383838', 1 '#ffffff')\n"
    "set object rectangle from graph 0, 0 to graph 1, 1 behind fillcolor '#000000' fillstyle "
    "solid\n"
    "}\n"
    "stroke = |$path| > 150 ? 0.35 : stroke\n"
    /* gnuplot warns of an empty block even in a loop that never runs, so name another. */
    "diagonals = |$diagonals| ? '$diagonals' : '$cells'\n"
    "path = |$path| ? '$path' : '$cells'\n"
    "plot $cells using 1:3:1:2:3:4:5 with boxxyerror fillstyle solid border linewidth 0.4 palette, "
    "for [i=1:(|$diagonals| > 0)] diagonals with lines linetype GUIDE, "
    "for [i=1:(|$path| > 0)] path with lines dashtype solid linecolor '#ffffff' "
    "linewidth 4 * stroke + 2.5 * PAPER_GREY, "
    "for [i=1:(|$path| > 0)] path with linespoints linetype PATH linewidth 2.2 * stroke "
    "pointsize 0.6 * stroke * POINT\n";

struct heat {
    struct cells cells;
    struct page *page;
    double unit;  /* of x */
    double shift; /* from a value of x to the middle of its cell */
    bool has_diagonals, own_axes;
};

/* Euclid's greatest common divisor, for numbers that have been through text. */
static double common_measure(double a, double b)
{
    for (double noise = 1e-6 * fmax(a, b); b > noise;) {
        double rest = fabs(remainder(a, b));
        a = b;
        b = rest;
    }
    return a;
}

static bool is_in_frame(const struct series *series, size_t run)
{
    return run == ALL_RUNS || series->run == run;
}

/* A table of release 1.0.0 may not say how wide its cells are. The width divides every cell's lower
 * edge, so the greatest such number is used: a narrower one could show gaps that are not there. */
static double find_unit(const struct heat *heat, size_t run)
{
    double declared = 0, unit = 0, edge = 0;
    for (size_t i = 0; i < heat->page->panel_count; i++) {
        const struct series *series = heat->cells.panels[i];
        for (size_t j = 0; is_in_frame(series, run) && j < series->count; j++) {
            declared = fmax(declared, series->cell_width);
            unit = common_measure(unit, j ? series->points[j].x - series->points[j - 1].x : 0);
            edge = fabs(series->points[0].x);
        }
    }
    return declared > 0 ? declared : unit == 0 ? 1 : common_measure(unit, fmod(edge, unit));
}

static void find_ranges(const struct heat *heat, size_t run, struct axis *x, struct axis *y)
{
    x->used = y->used = false;
    for (size_t i = 0; i < heat->page->panel_count; i++) {
        const struct series *series = heat->cells.panels[i];
        for (size_t j = 0; is_in_frame(series, run) && j < series->count; j++) {
            axis_include(x, series->points[j].x);
            axis_include(y, series->points[j].y);
        }
    }
}

/* Shared axes let runs be compared, unless one of them would shrink to a speck, or their cells
 * differ in width. */
static bool runs_differ_in_scale(const struct heat *heat)
{
    const struct page *page = heat->page;
    for (size_t i = 0; i < page->panel_count; i++) {
        struct axis x = {0}, y = {0};
        size_t run = heat->cells.panels[i]->run;
        find_ranges(heat, run, &x, &y);
        if ((x.high > x.low && find_unit(heat, run) != find_unit(heat, ALL_RUNS)) ||
            (x.high > x.low && MOST_SHRINKING * (x.high - x.low) < page->x.high - page->x.low) ||
            MOST_SHRINKING * (y.high - y.low + 1) < page->y.high - page->y.low)
            return true;
    }
    return false;
}

/* A whole number's cell is centred on it. */
static void set_range(struct axis *axis, struct classes *classes, bool centred)
{
    for (size_t i = 0; centred && i <= classes->count; i++)
        classes->edges[i] -= 0.5;
    axis->low = classes->edges[0];
    axis->high = classes->edges[classes->count];
}

static void divide_axes(struct heat *heat)
{
    struct page *page = heat->page;
    bool is_text = page->settings->format == FORMAT_TEXT;
    double width = (double)page->settings->width;
    double panels = page->settings->format == FORMAT_GIF ? 1 : sqrt((double)page->panel_count);
    double across =
        is_text ? width - 16
                : (width - (is_narrow(page->settings) ? 100 : 200)) / LEAST_CELL / fmin(panels, 4);
    double first = page->x.low;
    cells_limit_axes(page);
    page->x.low = first + heat->unit * ceil((page->x.low - first) / heat->unit);
    page->x.high = fmax(page->x.low, page->x.high);
    divide(&heat->cells.x, &page->x, heat->unit, (size_t)fmax(across, 0));
    divide(&heat->cells.y, &page->y, 1, is_text ? 32 : (size_t)fmax(across * 0.7, 0));
    if (is_text)
        page->panel_height = fmax(page->panel_height, 16 * (double)heat->cells.y.count);
    set_range(&page->x, &heat->cells.x, heat->unit == 1);
    set_range(&page->y, &heat->cells.y, true);
    heat->shift = heat->unit == 1 ? 0 : heat->unit / 2;
}

/* Fits the axes and the cells to one run, or to all. */
static void frame_grid(struct heat *heat, size_t run)
{
    struct page *page = heat->page;
    find_ranges(heat, run, &page->x, &page->y);
    heat->unit = find_unit(heat, run);
    page->x.whole = heat->unit >= 1;
    /* Depth stands for g only where steps cost 1, and then h moves no faster than depth does. */
    double rise = page->y.high - page->y.low, span = page->x.high - page->x.low;
    heat->has_diagonals = heat->unit == 1 && span > 0 && span <= 3 * rise + 2 &&
                          page->settings->format != FORMAT_TEXT;
    divide_axes(heat);
}

static const struct series *frame_panel(struct heat *heat, size_t panel)
{
    if (heat->own_axes)
        frame_grid(heat, heat->cells.panels[panel]->run);
    return heat->cells.panels[panel];
}

static void put_cells(const struct heat *heat)
{
    const struct cells *cells = &heat->cells;
    page_begin_data(heat->page, "cells");
    for (size_t row = 0; row < cells->y.count; row++)
        for (size_t column = 0; column < cells->x.count; column++) {
            const double *x = &cells->x.edges[column], *y = &cells->y.edges[row];
            double count = cells->counts[row * cells->x.count + column];
            if (count > 0)
                page_row(heat->page, x[0], x[1], y[0], y[1], count);
        }
    page_end_data(heat->page);
}

/* They start from the root's f. Each meets the h axis at its f, or else is labelled at the right.
 */
static void put_diagonals(const struct heat *heat, const struct series *series)
{
    struct page *page = heat->page;
    const struct axis *x = &page->x, *y = &page->y;
    page_begin_data(page, "diagonals");
    struct ticks ticks = {0};
    if (heat->has_diagonals) {
        const struct data_point *root = series->points;
        double last = -HUGE_VAL;
        for (const struct data_point *at = root; at < series->points + series->count; at++) {
            root = at->y < root->y ? at : root;
            last = fmax(last, at->x + at->y);
        }
        double step = 2 * ceil((y->high - y->low) * 0.9 * page->line / page->box.height / 2);
        for (int i = 0; i < MOST_TICKS && root->x + root->y + i * step <= last; i++) {
            double f = root->x + root->y + i * step, right = f - x->high;
            page_row(page, x->low, f - x->low);
            page_row(page, x->high, right);
            page_break(page);
            if (axis_shows(y, right)) {
                ticks.at[ticks.count].value = right;
                snprintf(ticks.at[ticks.count++].text, TICK_ROOM, "f=%g", f);
            }
        }
    }
    page_end_data(page);
    page_axis(page, "y2", y, ticks);
}

static int compare_depths(const void *first, const void *second)
{
    const struct data_point *a = first, *b = second;
    return a->y != b->y ? (a->y > b->y) - (a->y < b->y) : (a->x > b->x) - (a->x < b->x);
}

static double deepest_mark(const struct series *series)
{
    double depth = -HUGE_VAL;
    for (size_t i = 0; i < series->count; i++)
        depth = series->points[i].marked ? fmax(depth, series->points[i].y) : depth;
    return depth;
}

/* An iteration or snapshot that has yet to find the solution may still cross cells of its path.
 * The path is drawn only where it ends at the goal, which is the run's deepest marked cell. */
static bool shows_path(const struct dataset *dataset, const struct series *series)
{
    double depth = deepest_mark(series);
    for (size_t i = 0; i < dataset->count; i++)
        if (dataset->series[i].run == series->run && deepest_mark(&dataset->series[i]) > depth)
            return false;
    return depth > -HUGE_VAL;
}

/* The series is reordered, by depth. */
static void put_path(const struct heat *heat, const struct series *series)
{
    qsort(series->points, series->count, sizeof *series->points, compare_depths);
    page_begin_data(heat->page, "path");
    bool is_shown = shows_path(heat->cells.dataset, series);
    double latest = -HUGE_VAL, least_rise = (heat->page->y.high - heat->page->y.low) / 2000;
    for (const struct data_point *at = series->points; at < series->points + series->count; at++)
        if (is_shown && at->marked && at->y > latest + least_rise) {
            page_row(heat->page, at->x + heat->shift, at->y);
            latest = at->y;
        }
    page_end_data(heat->page);
}

static bool draw_heat(struct heat *heat)
{
    struct page *page = heat->page;
    page->aspect = page->panel_count == 1 || page->settings->format == FORMAT_GIF ? 0.7 : 1;
    bool done = true;
    for (size_t i = 0; done && i < page->panel_count; i++)
        done = cells_measure(&heat->cells, frame_panel(heat, i), &page->colour);
    /* The deepest run's ticks need the most room. */
    if (heat->own_axes)
        find_ranges(heat, ALL_RUNS, &page->x, &page->y);
    done = done && page_begin(page);
    while (done && page->panel < page->panel_count) {
        const struct series *series = frame_panel(heat, page->panel);
        cells_gather(&heat->cells, series);
        page_panel(page);
        put_path(heat, series);
        if (page->is_text) {
            page_begin_data(page, "ends");
            page_end_data(page);
            page_shades(page, cells_sample, &heat->cells);
        } else {
            page_set(page, "stroke", page->box.width < 300 ? 0.6 : 1);
            put_cells(heat);
            put_diagonals(heat, series);
        }
        page_draw(page, page->is_text ? shades_gp : TEMPLATE);
    }
    free(heat->cells.counts);
    return done;
}

static bool has_path(const struct heat *heat)
{
    for (size_t i = 0; i < heat->page->panel_count; i++)
        if (shows_path(heat->cells.dataset, heat->cells.panels[i]))
            return true;
    return false;
}

static bool draw_grid(struct dataset *dataset, struct page *page)
{
    struct heat heat = {.cells.dataset = dataset, .page = page};
    page->x = (struct axis){.title = "heuristic estimate h"};
    page->y = (struct axis){.title = "depth", .whole = true};
    page->colour.title = "nodes";
    cells_choose_panels(&heat.cells, page, USUAL_PANELS);
    if (page->panel_count > 2 && dataset->settings->format != FORMAT_GIF)
        page->x.title = "h";
    heat.own_axes = runs_differ_in_scale(&heat);
    if (heat.own_axes)
        page_note(page, "each run has its own axes");
    if (has_path(&heat))
        page_add_key(page, SWATCH_LINE | SWATCH_POINT, PEN_PATH, "solution path", "");
    bool is_guess = false;
    for (size_t i = 0; i < (heat.own_axes ? page->panel_count : 1); i++) {
        frame_grid(&heat, heat.own_axes ? heat.cells.panels[i]->run : ALL_RUNS);
        double digits = floor(log10(fabs(page->x.high) + fabs(page->y.high) + 1));
        is_guess |= heat.cells.panels[i]->cell_width == 0 && heat.unit != 1;
        if (heat.has_diagonals)
            page->beside = fmax(page->beside, character_width(page->settings) * (4 + digits));
    }
    if (is_guess)
        page_warn(page, "the table has no width, so cells are as wide as the spacing of h");
    if (page->beside > 0)
        page_add_key(page, SWATCH_LINE, PEN_GUIDE,
                     is_narrow(page->settings) ? "equal f" : "equal f = depth + h", "");
    return draw_heat(&heat);
}

static bool draw_intervals(struct dataset *dataset, struct page *page)
{
    struct heat heat = {.cells.dataset = dataset, .page = page, .unit = 1};
    page->x = (struct axis){.title = "interval (visits)", .whole = true};
    page->y = (struct axis){.title = "depth", .whole = true};
    page->colour.title = "count";
    cells_choose_panels(&heat.cells, page, USUAL_PANELS);
    if (!choose_interval_scale(page, LINEAR_INTERVALS))
        return false;
    if (!page->x.log)
        axis_reach(&page->x, 10);
    axis_reach(&page->x, 1);
    divide_axes(&heat);
    return draw_heat(&heat);
}

const struct figure grid_figure = {
    "grid", "a heat map of depth and h", PAGE_OPTIONS | TAKES_PANELS | TAKES_FRAMES,
    .table = {"ts-dhgrid", draw_grid,
              .reading = {"h", {"depth"}, .z = "nodes", .mark = "on_path", .staged = true}}};

const struct figure intervals_figure = {
    "intervals", "the same, as a heat map",
    TAKES_X_AXIS | TAKES_Y_AXIS | TAKES_PANELS | TAKES_FRAMES | TAKES_X_SCALE | TAKES_NO_GHOSTS,
    .table = {"ts-intervals", draw_intervals,
              .reading = {"interval", {"depth"}, .z = "count", .ghosts = "ghosts"}}};
