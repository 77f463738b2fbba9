/* Interval counts as solid bars on a log scale. They are projected here, back to front, because
 * gnuplot's own three-dimensional plots cannot keep their labels clear of each other. */
#include "plot/heat_cells.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { USUAL_PANELS = 6, INTERVAL_CLASSES = 24, DEPTH_CLASSES = 24 };
static const double PLAIN_INTERVALS = 20;
enum face { FACE_FRONT, FACE_SIDE, FACE_TOP };

/* The floor, as shares of the panel. Intervals run to the right, and depth runs back and to the
 * right, so that the tall bars of the deep levels hide nothing. */
static const double LEFT = 0.02, FLOOR_WIDTH = 0.62, SLANT = 0.27, FLOOR_HEIGHT = 0.58;
static const double BAR_HEIGHT = 0.41, GAP = 0.14;

/* Solid bars, already projected. $faces has each face's corners, its depth from 0 to 1, and 0 for a
 * front, 1 for a side or 2 for a top. */
static const char TEMPLATE[] =
    "unset grid\n"
    "set border 0\n"
    "set cbrange [0:1]\n"
    "light(level, face) = face == 0 ? 0.88 * level : face == 1 ? 0.62 * level : 0.7 * level + 76\n"
    "channel(rgb, shift, face) = int(light((rgb >> shift) & 255, face)) << shift\n"
    "lit(rgb, face) = channel(rgb, 16, face) | channel(rgb, 8, face) | channel(rgb, 0, face)\n"
    "plot $frame with lines linecolor '#d4d4d4' linewidth 0.8, "
    "$faces using 1:2:(lit(palette(0.1 + 0.7 * $3), $4)) with filledcurves closed fillstyle solid "
    "noborder linecolor rgb variable\n";

struct bars {
    struct cells cells;
    struct page *page;
    struct axis counts;
};

struct place {
    double x, y;
};

/* From classes of interval and of depth, and a share of the greatest height. */
static struct place project(const struct bars *bars, double column, double row, double height)
{
    double back = row / (double)bars->cells.y.count;
    return (struct place){LEFT + FLOOR_WIDTH * column / (double)bars->cells.x.count + SLANT * back,
                          FLOOR_HEIGHT * back + BAR_HEIGHT * height};
}

static void put_line(struct page *page, struct place from, struct place to)
{
    page_row(page, from.x, from.y);
    page_row(page, to.x, to.y);
    page_break(page);
}

static void put_text(struct page *page, const char *text, struct place at, double right,
                     double down, const char *how)
{
    page_text(page, text, page_x(page, at.x) + right, page_y(page, at.y) + down, how);
}

static struct ticks count_ticks(const struct bars *bars)
{
    return axis_ticks(&bars->counts, BAR_HEIGHT * bars->page->box.height, 1.25 * bars->page->line,
                      0);
}

static void put_frame(const struct bars *bars)
{
    struct page *page = bars->page;
    double columns = (double)bars->cells.x.count, rows = (double)bars->cells.y.count;
    page_begin_data(page, "frame");
    for (size_t i = 0; i <= bars->cells.x.count; i++)
        put_line(page, project(bars, (double)i, 0, 0), project(bars, (double)i, rows, 0));
    for (size_t i = 0; i <= bars->cells.y.count; i++)
        put_line(page, project(bars, 0, (double)i, 0), project(bars, columns, (double)i, 0));
    struct ticks ticks = count_ticks(bars);
    for (size_t i = 0; i < ticks.count; i++) {
        double height = axis_share(&bars->counts, ticks.at[i].value);
        put_line(page, project(bars, 0, 0, height), project(bars, 0, rows, height));
        put_line(page, project(bars, 0, rows, height), project(bars, columns, rows, height));
    }
    put_line(page, project(bars, 0, 0, 0), project(bars, 0, 0, 1));
    put_line(page, project(bars, 0, rows, 0), project(bars, 0, rows, 1));
    put_line(page, project(bars, columns, rows, 0), project(bars, columns, rows, 1));
    page_end_data(page);
}

static void put_scales(const struct bars *bars)
{
    struct page *page = bars->page;
    const struct classes *x = &bars->cells.x, *y = &bars->cells.y;
    double columns = (double)x->count, line = page->line;
    size_t widest = strlen(tick_at(x->edges[x->count - 1], 3).text);
    widest = x->edges[x->count - 1] > 1e3 ? 4 : widest;
    size_t every = (size_t)ceil((double)(widest + 1) * page->character * columns /
                                (FLOOR_WIDTH * page->box.width));
    for (size_t i = 0; i < x->count; i += every)
        put_text(page, tick_at(x->edges[i], 3).text, project(bars, (double)i + 0.5, 0, 0), -2,
                 line * 0.7, "center");
    size_t step = (size_t)ceil(line * (double)y->count / (FLOOR_HEIGHT * page->box.height));
    for (size_t i = 0; i < y->count; i += step)
        put_text(page, tick_at(y->edges[i], 3).text, project(bars, columns, (double)i + 0.5, 0), 10,
                 2, "left");
    struct ticks ticks = count_ticks(bars);
    for (size_t i = 0; i < ticks.count; i++)
        put_text(page, ticks.at[i].text,
                 project(bars, 0, 0, axis_share(&bars->counts, ticks.at[i].value)), -5, 0, "right");
    const char *x_title = page->settings->x_axis.label, *y_title = page->settings->y_axis.label;
    put_text(page, x_title ? x_title : "interval (visits)", project(bars, columns / 2, 0, 0), 0,
             line * 1.9, "center");
    put_text(page, y_title ? y_title : "depth", project(bars, columns, (double)y->count * 0.4, 0),
             (y->edges[y->count] > 100 ? 9 : 5.8) * page->character, 8, "left");
    put_text(page, "count", project(bars, 0, 0, 1), 2, -line, "right");
}

static void put_face(struct page *page, const struct place corners[4], double row, enum face face)
{
    for (int i = 0; i <= 4; i++)
        page_row(page, corners[i % 4].x, corners[i % 4].y, row, face);
    page_break(page);
}

static void put_bar(const struct bars *bars, size_t column, size_t row, double count)
{
    double left = (double)column + GAP, right = (double)column + 1 - GAP;
    double near = (double)row + GAP, far = (double)row + 1 - GAP;
    double top = axis_share(&bars->counts, count);
    double shade = ((double)row + 0.5) / (double)bars->cells.y.count;
    put_face(bars->page,
             (struct place[]){project(bars, left, near, 0), project(bars, right, near, 0),
                              project(bars, right, near, top), project(bars, left, near, top)},
             shade, FACE_FRONT);
    put_face(bars->page,
             (struct place[]){project(bars, right, near, 0), project(bars, right, far, 0),
                              project(bars, right, far, top), project(bars, right, near, top)},
             shade, FACE_SIDE);
    put_face(bars->page,
             (struct place[]){project(bars, left, near, top), project(bars, right, near, top),
                              project(bars, right, far, top), project(bars, left, far, top)},
             shade, FACE_TOP);
}

static void draw_panel(struct bars *bars)
{
    struct cells *cells = &bars->cells;
    cells_gather(cells, cells->panels[bars->page->panel]);
    page_panel(bars->page);
    put_frame(bars);
    put_scales(bars);
    page_begin_data(bars->page, "faces");
    for (size_t row = cells->y.count; row-- > 0;)
        for (size_t column = 0; column < cells->x.count; column++)
            if (axis_admits(&bars->counts, cells->counts[row * cells->x.count + column]))
                put_bar(bars, column, row, cells->counts[row * cells->x.count + column]);
    page_end_data(bars->page);
    page_draw(bars->page, TEMPLATE);
}

static bool draw_bars(struct dataset *dataset, struct page *page)
{
    if (dataset->settings->format == FORMAT_TEXT)
        return intervals_figure.table.draw(dataset, page);
    struct bars bars = {.cells.dataset = dataset, .page = page};
    cells_choose_panels(&bars.cells, page, USUAL_PANELS);
    axis_reach(&page->x, 1);
    axis_reach(&page->x, PLAIN_INTERVALS / 2.0);
    if (!choose_interval_scale(page, (double)INTERVAL_CLASSES))
        return false;
    cells_limit_axes(page);
    page->x.low = ceil(page->x.low);
    page->x.high = fmax(page->x.low, page->x.high);
    divide(&bars.cells.x, &page->x, 1, INTERVAL_CLASSES);
    divide(&bars.cells.y, &page->y, 1, DEPTH_CLASSES);
    page->x.low = page->y.low = 0; /* from here on, they are shares of the panel */
    page->x.high = page->y.high = 1;
    page->x.log = false;
    page->most_columns = 2;
    page->least_column = 300;
    page->aspect = page->panel_count == 1 ? 0.6 : 0.8;
    page->before = page->below = 40 * font_scale(page->settings);
    bool done = true;
    for (size_t i = 0; done && i < page->panel_count; i++)
        done = cells_measure(&bars.cells, bars.cells.panels[i], &bars.counts);
    done = done && page_begin(page);
    bars.counts.low /= 2; /* so that a count of 1 has a bar */
    while (done && page->panel < page->panel_count)
        draw_panel(&bars);
    free(bars.cells.counts);
    return done;
}

const struct figure bars_figure = {
    "bars", "counts by interval and depth, in 3-D",
    TAKES_X_AXIS | TAKES_Y_AXIS | TAKES_PANELS | TAKES_FRAMES | TAKES_X_SCALE | TAKES_NO_GHOSTS,
    .table = {"ts-intervals", draw_bars,
              .reading = {"interval", {"depth"}, .z = "count", .ghosts = "ghosts"}}};
