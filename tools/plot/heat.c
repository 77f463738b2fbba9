/* Heat maps: of depth and h, with the diagonals of equal f and the solution; and of intervals. */
#include "plot/cells.h"
#include "plot/figures.h"

#include "plot/templates.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { USUAL_PANELS = 12 };
static const double LEAST_CELL = 4, LINEAR_INTERVALS = 60, MOST_SHRINKING = 8;

#define ALL_RUNS SIZE_MAX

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
    return run == ALL_RUNS || series->name == run;
}

/* TSV does not say how wide the cells are, but the width divides every gap between two. Whole
 * values two apart are taken as they are, since some heuristics are always even. */
static double find_unit(const struct heat *heat, size_t run)
{
    double declared = 0, unit = 0;
    for (size_t i = 0; i < heat->page->panel_count; i++) {
        const struct series *series = heat->cells.panels[i];
        for (size_t j = 0; is_in_frame(series, run) && j < series->count; j++) {
            declared = fmax(declared, series->cell_width);
            unit = common_measure(unit, j ? series->data[j].x - series->data[j - 1].x : 0);
        }
    }
    return declared > 0 ? declared : unit == 0 || unit == 2 ? 1 : unit;
}

static void find_ranges(const struct heat *heat, size_t run, struct axis *x, struct axis *y)
{
    x->used = y->used = false;
    for (size_t i = 0; i < heat->page->panel_count; i++) {
        const struct series *series = heat->cells.panels[i];
        for (size_t j = 0; is_in_frame(series, run) && j < series->count; j++) {
            axis_include(x, series->data[j].x);
            axis_include(y, series->data[j].y);
        }
    }
}

/* Shared axes let runs be compared, unless one of them would shrink to a speck. */
static bool runs_differ_in_scale(const struct heat *heat)
{
    const struct page *page = heat->page;
    for (size_t i = 0; i < page->panel_count; i++) {
        struct axis x = {0}, y = {0};
        find_ranges(heat, heat->cells.panels[i]->name, &x, &y);
        if ((x.high > x.low && MOST_SHRINKING * (x.high - x.low) < page->x.high - page->x.low) ||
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
    double across = is_text ? width - 16 : (width - 200) / LEAST_CELL / fmin(panels, 4);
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
        frame_grid(heat, heat->cells.panels[panel]->name);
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
        const struct datum *root = series->data;
        double last = -HUGE_VAL;
        for (const struct datum *at = root; at < series->data + series->count; at++) {
            root = at->y < root->y ? at : root;
            last = fmax(last, at->x + at->y);
        }
        double step = 2 * ceil((y->high - y->low) * 0.9 * page->line / page->box.height / 2);
        for (int i = 0; i < MOST_TICKS && root->x + root->y + i * step <= last; i++) {
            double f = root->x + root->y + i * step, right = f - x->high;
            page_row(page, x->low, f - x->low);
            page_row(page, x->high, right);
            page_break(page);
            if (right >= y->low) {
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
    const struct datum *a = first, *b = second;
    return a->y != b->y ? (a->y > b->y) - (a->y < b->y) : (a->x > b->x) - (a->x < b->x);
}

/* The series is reordered, by depth. */
static void put_path(const struct heat *heat, const struct series *series)
{
    qsort(series->data, series->count, sizeof *series->data, compare_depths);
    page_begin_data(heat->page, "path");
    double latest = -HUGE_VAL, least_rise = (heat->page->y.high - heat->page->y.low) / 2000;
    for (const struct datum *at = series->data; at < series->data + series->count; at++)
        if (at->marked && at->y > latest + least_rise) {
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
        page_draw(page, page->is_text ? shades_gp : heat_gp);
    }
    free(heat->cells.counts);
    return done;
}

static bool has_path(const struct heat *heat)
{
    for (size_t i = 0; i < heat->page->panel_count; i++)
        for (size_t j = 0; j < heat->cells.panels[i]->count; j++)
            if (heat->cells.panels[i]->data[j].marked)
                return true;
    return false;
}

bool draw_grid(struct sheet *sheet, struct page *page)
{
    struct heat heat = {.cells.sheet = sheet, .page = page};
    page->x = (struct axis){.title = "heuristic estimate h"};
    page->y = (struct axis){.title = "depth", .whole = true};
    page->colour.title = "nodes";
    cells_choose_panels(&heat.cells, page, USUAL_PANELS);
    if (page->panel_count > 2 && sheet->settings->format != FORMAT_GIF)
        page->x.title = "h";
    heat.own_axes = runs_differ_in_scale(&heat);
    if (heat.own_axes) {
        size_t used = strlen(page->note);
        snprintf(page->note + used, sizeof page->note - used, "%seach run has its own axes",
                 used ? "; " : "");
    }
    if (has_path(&heat))
        page_add_key(page, SWATCH_LINE | SWATCH_POINT, PEN_PATH, "solution path", "");
    for (size_t i = 0; i < (heat.own_axes ? page->panel_count : 1); i++) {
        frame_grid(&heat, heat.own_axes ? heat.cells.panels[i]->name : ALL_RUNS);
        double digits = floor(log10(fabs(page->x.high) + fabs(page->y.high) + 1));
        if (heat.has_diagonals)
            page->beside = fmax(page->beside, 7.2 * (4 + digits));
    }
    if (page->beside > 0)
        page_add_key(page, SWATCH_LINE, PEN_GUIDE, "equal f = depth + h", "");
    return draw_heat(&heat);
}

bool draw_intervals(struct sheet *sheet, struct page *page)
{
    struct heat heat = {.cells.sheet = sheet, .page = page, .unit = 1};
    page->x = (struct axis){.title = "interval (visits)", .whole = true};
    page->y = (struct axis){.title = "depth", .whole = true};
    page->colour.title = "count";
    cells_choose_panels(&heat.cells, page, USUAL_PANELS);
    enum scale scale = sheet->settings->x_scale;
    page->x.log =
        page->x.low >= 1 && (scale ? scale == SCALE_LOG : page->x.high > LINEAR_INTERVALS);
    if (!page->x.log)
        axis_include(&page->x, 10);
    axis_include(&page->x, 1);
    divide_axes(&heat);
    return draw_heat(&heat);
}
