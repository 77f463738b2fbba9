/* A bar for each run or method, under its name. */
#include "plot/figure.h"

#include <math.h>
#include <string.h>

enum { USUAL_BARS = 24, NAME_ROWS = 3 };
static const double BAR_ROOM = 24;

/* $bars has the length, the middle, half the thickness and the line type. */
static const char TEMPLATE[] =
    "unset grid\n"
    "along(end, share) = base > 0 ? base * (end / base)**share : end * share\n"
    "if (IS_TEXT) {\n"
    "plot for [pen=QUARTILES:MIDDLE] for [i=1:WIDTH / 4] $bars "
    "using (along($1, 4.0 * i / WIDTH)):($4 == pen ? $2 : NaN) with points linetype pen\n"
    "} else {\n"
    "plot $bars using 1:2:(base):1:($2 - $3):($2 + $3):4 with boxxyerror fillstyle solid noborder "
    "linecolor variable\n"
    "}\n";

/* A bar stops at the ends of the axis, so a count of 0 has no length even on a log scale. */
static double end_of(const struct page *page, double count)
{
    return fmin(fmax(count, page->x.low), page->x.high);
}

static double mean_of(const struct series *series)
{
    double sum = 0;
    for (size_t i = 0; i < series->count; i++)
        sum += series->points[i].y;
    return sum / (double)series->count;
}

static struct label name_of(const struct dataset *dataset, size_t name)
{
    const struct plot_settings *settings = dataset->settings;
    double each = settings->format == FORMAT_TEXT ? 1 : 8 * font_scale(settings);
    size_t columns = (size_t)((double)settings->width / each);
    return label_fit(dataset_text(dataset, dataset->runs[name].title),
                     columns > 12 ? columns - 8 : 4, NAME_ROWS);
}

/* A name's bars overlap, since each measure is a part of the one before. */
static void put_bars(const struct dataset *dataset, struct page *page, size_t shown,
                     double row_height)
{
    double thickness = (BAR_ROOM - 10) / row_height;
    page_set(page, "base", page->x.log ? page->x.low : 0);
    page_begin_data(page, "bars");
    for (const struct series *at = dataset->series; at < dataset->series + dataset->count; at++)
        if (at->run < shown)
            page_row(page, end_of(page, mean_of(at)),
                     (double)at->run + 1 - (BAR_ROOM / 2.0 + 2) / row_height, thickness / 2,
                     at->part ? PEN_MIDDLE : PEN_QUARTILES);
    page_end_data(page);
}

static void put_words(const struct dataset *dataset, struct page *page, size_t shown)
{
    for (const struct series *at = dataset->series; at < dataset->series + dataset->count; at++) {
        if (at->run >= shown || at->part)
            continue;
        double y = page_y(page, (double)at->run + 1) - BAR_ROOM / 2.0 - 2;
        struct label name = name_of(dataset, at->run);
        page_label(page, &name, page->box.left + page->character,
                   y - (double)name.rows * page->line, "left");
        char text[32];
        snprintf(text, sizeof text, mean_of(at) < 1e4 ? "%.4g" : "%.0f", mean_of(at));
        double x = page_x(page, end_of(page, mean_of(at))) + page->character;
        bool fits = x + (double)strlen(text) * page->character <= page->width;
        page_text(page, text, fits ? x : x - 2 * page->character, y, fits ? "left" : "right");
    }
}

static bool draw_totals(struct dataset *dataset, struct page *page)
{
    size_t shown = page_panel_limit(dataset->settings, dataset->labels.taken.count, USUAL_BARS),
           rows = 1;
    bool has_means = false;
    page->x.log = page->settings->x_scale == SCALE_LOG;
    for (const struct series *at = dataset->series; at < dataset->series + dataset->count; at++)
        if (at->run < shown) {
            axis_include(&page->x, mean_of(at));
            has_means |= at->count > 1;
            size_t name_rows = name_of(dataset, at->run).rows;
            rows = name_rows > rows ? name_rows : rows;
        }
    page->x.title = has_means ? "mean nodes" : "nodes";
    page->x.whole = true;
    axis_reach(&page->x, page->x.log ? 0.5 : 0);
    axis_pad(&page->x, 0, 0.16);
    page->y = (struct axis){.reversed = true, .used = true, .high = (double)shown};
    double row_height = (double)(rows + 1) * line_height(page->settings) +
                        (page->settings->format == FORMAT_TEXT ? 16 : 12);
    page->panel_height = row_height * (double)shown;
    page_add_panel(page, "", "");
    for (size_t i = 0; i < dataset->parts.count; i++)
        page_add_key(page, SWATCH_BOX, i ? PEN_MIDDLE : PEN_QUARTILES,
                     dictionary_text(&dataset->parts, i), "");
    page_note_omission(page, shown, dataset->labels.taken.count, "runs");
    if (!page_begin(page))
        return false;
    page_panel(page);
    put_bars(dataset, page, shown, page->box.height / (double)shown);
    put_words(dataset, page, shown);
    page_draw(page, TEMPLATE);
    return true;
}

const struct figure run_totals_figure = {
    "totals", "a bar for each run", TAKES_X_AXIS | TAKES_LEGEND | TAKES_PANELS | TAKES_X_SCALE,
    .table = {"ts-stat", draw_totals, .reading = {.y = {"visits", "expanded"}}}};

const struct figure tree_totals_figure = {
    "totals", "a bar for each method", TAKES_X_AXIS | TAKES_LEGEND | TAKES_PANELS | TAKES_X_SCALE,
    .table = {"ts-evaltree", draw_totals,
              .reading = {.y = {"visited", "leaves"}, .name = {"prune", "reorder", "range"}}}};
