#include "plot/chart.h"

#include "base/memory.h"
#include "base/text.h"
#include "plot/templates.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { USUAL_PANELS = 12, MOST_STAGES = 40, MOST_TEXT_STAGES = 6, MOST_MARKS = 70 };

/* A log axis spans at most this much of a noisy curve, whose troughs can be near zero. */
static const double DENSE_SPAN = 1e5;

enum manner { SEPARATE, STAGES, CROWD };

bool is_model(const struct sheet *sheet, const struct series *series)
{
    return starts_with(series_name(sheet, series), "model-b=");
}

static size_t panel_of(const struct chart *chart, const struct series *series)
{
    return chart->arrangement == PANEL_PER_NAME   ? series->name
           : chart->arrangement == PANEL_PER_PART ? series->part
                                                  : 0;
}

/* A pen, from 0, is whatever tells the curves of a panel apart. */
static size_t pen_of(const struct chart *chart, const struct series *series)
{
    return chart->arrangement == PANEL_PER_NAME   ? series->part
           : chart->arrangement == PANEL_PER_PART ? series->name
                                                  : (size_t)(series - chart->sheet->series);
}

static size_t pen_count(const struct chart *chart)
{
    return chart->arrangement == PANEL_PER_NAME   ? chart->sheet->parts.count
           : chart->arrangement == PANEL_PER_PART ? chart->sheet->names.count
                                                  : chart->sheet->count;
}

static enum manner manner_of(const struct chart *chart)
{
    return chart->sheet->stage_column ? STAGES : pen_count(chart) > RUN_PENS ? CROWD : SEPARATE;
}

static void add_panels(struct chart *chart)
{
    const struct sheet *sheet = chart->sheet;
    enum layout layout = sheet->settings->layout;
    if (sheet->stage_column || layout == LAYOUT_PANELS)
        chart->arrangement = PANEL_PER_NAME;
    else if (layout == LAYOUT_OVERLAY)
        chart->arrangement = ONE_PANEL;
    if (chart->arrangement == ONE_PANEL) {
        page_add_panel(chart->page, "", "");
        return;
    }
    const struct dictionary *headings =
        chart->arrangement == PANEL_PER_NAME ? &sheet->names : &sheet->parts;
    size_t shown = page_panel_limit(sheet->settings, headings->count, USUAL_PANELS);
    for (size_t i = 0; i < shown; i++)
        page_add_panel(chart->page, dictionary_text(headings, i), "");
    page_note_omission(chart->page, shown, headings->count, "panels");
}

static void find_ranges(const struct chart *chart)
{
    struct page *page = chart->page;
    const struct plot_settings *settings = page->settings;
    page->x.log = settings->x_scale ? settings->x_scale == SCALE_LOG : page->x.log;
    page->y.log = settings->y_scale ? settings->y_scale == SCALE_LOG : page->y.log;
    for (size_t i = 0; i < chart->sheet->count; i++) {
        const struct series *series = &chart->sheet->series[i];
        if (panel_of(chart, series) >= page->panel_count)
            continue;
        axis_include(&page->colour, series->stage);
        for (const struct datum *at = series->data; at < series->data + series->count; at++)
            if (axis_admits(&page->x, at->x) && axis_admits(&page->y, at->y)) {
                axis_include(&page->x, at->x);
                axis_include(&page->y, at->y);
            }
    }
}

static void pad_ranges(const struct chart *chart)
{
    struct page *page = chart->page;
    if (chart->from_zero)
        axis_include(&page->y, 0);
    if (chart->is_dense && page->y.log)
        page->y.low = fmax(page->y.low, page->y.high / DENSE_SPAN);
    double padding = chart->is_dense ? 0 : 0.025;
    axis_pad(&page->x, padding, padding);
    axis_pad(&page->y, page->y.log ? 0.04 : 1.6 * padding, chart->is_dense ? 0.12 : 0.05);
    axis_pad(&page->colour, 0, 0);
}

static bool has_marks(const struct chart *chart, const struct series *series)
{
    return (!chart->is_dense || series->count == 1) && series->count <= MOST_MARKS &&
           !(is_model(chart->sheet, series) && series->count > 1);
}

static void add_series_keys(const struct chart *chart)
{
    const struct sheet *sheet = chart->sheet;
    bool listed[RUN_PENS] = {false};
    for (const struct series *series = sheet->series; series < sheet->series + sheet->count;
         series++) {
        size_t pen = pen_of(chart, series);
        const char *name = chart->arrangement == PANEL_PER_NAME ? "" : series_name(sheet, series);
        const char *part = chart->arrangement == PANEL_PER_PART ? "" : series_part(sheet, series);
        if (!listed[pen] && (*name || *part))
            page_add_key(chart->page, SWATCH_LINE | (has_marks(chart, series) ? SWATCH_POINT : 0),
                         (unsigned)pen + 1, name, part);
        listed[pen] = true;
    }
}

static void add_keys(const struct chart *chart)
{
    struct page *page = chart->page;
    if (manner_of(chart) == STAGES && page->settings->format == FORMAT_TEXT) {
        snprintf(page->note, sizeof page->note, "a curve for each %s, or for %d of them",
                 chart->sheet->stage_column, MOST_TEXT_STAGES);
        return;
    }
    if (manner_of(chart) == STAGES) {
        bool by_iteration = strcmp(chart->sheet->stage_column, "iteration") == 0;
        page->colour.title = by_iteration ? "iteration" : "visits so far";
        page->colour.whole = true;
    } else if (manner_of(chart) == CROWD) {
        char median[48];
        snprintf(median, sizeof median, "median of %zu runs", chart->sheet->names.count);
        page_add_key(page, SWATCH_LINE, PEN_MIDDLE, median, "");
        page_add_key(page, SWATCH_BOX, PEN_QUARTILES, "middle half", "");
        page_add_key(page, SWATCH_BOX, PEN_RANGE, "least to greatest", "");
    } else {
        add_series_keys(chart);
    }
    if (chart->model.factor > 0)
        page_add_key(page, SWATCH_LINE, PEN_MODEL, chart->model.name, "");
}

static void put_model(const struct chart *chart)
{
    enum { STEPS = 60 };
    const struct model *model = &chart->model;
    struct page *page = chart->page;
    page_begin_data(page, "model");
    for (int i = 0; model->factor > 0 && i <= STEPS; i++) {
        double x = axis_value(&page->x, (double)i / (double)STEPS);
        x = fmax(x, model->first);
        page_row(page, x, fmin(model->start * pow(model->factor, x - model->first), 1e200));
    }
    page_end_data(page);
}

/* Rows are x, y and the stage. $pens has a row a curve: its pen, and whether it has marks. */
static void put_curves(const struct chart *chart, const struct series *const *members, size_t count)
{
    struct page *page = chart->page;
    size_t most = page->settings->format == FORMAT_TEXT ? MOST_TEXT_STAGES : MOST_STAGES;
    size_t shown = manner_of(chart) == STAGES && count > most ? most : count;
    page_begin_data(page, "curves");
    for (size_t i = 0; i < shown; i++) {
        const struct series *series = members[spread(i, shown, count)];
        for (const struct datum *at = series->data; at < series->data + series->count; at++)
            page_row(page, at->x, at->y, series->stage);
        page_break(page);
    }
    page_end_data(page);
    page_begin_data(page, "pens");
    for (size_t i = 0; i < shown; i++) {
        const struct series *series = members[spread(i, shown, count)];
        page_row(page, (double)pen_of(chart, series) + 1, has_marks(chart, series));
    }
    page_end_data(page);
}

static bool draw_panel(const struct chart *chart, const struct series **members)
{
    const struct sheet *sheet = chart->sheet;
    struct page *page = chart->page;
    size_t count = 0;
    for (size_t i = 0; i < sheet->count; i++)
        if (panel_of(chart, &sheet->series[i]) == page->panel)
            members[count++] = &sheet->series[i];
    page_panel(page);
    put_model(chart);
    if (chart->annotate)
        chart->annotate(page, count == 1 ? members[0] : NULL);
    enum manner manner = manner_of(chart);
    if (manner != CROWD)
        put_curves(chart, members, count);
    else if (!put_crowd(page, members, count))
        return false;
    page_draw(page, manner == CROWD    ? crowd_gp
                    : manner == STAGES ? stages_gp
                    : chart->template  ? chart->template
                                       : curves_gp);
    return true;
}

bool draw_chart(struct chart *chart)
{
    struct page *page = chart->page;
    add_panels(chart);
    find_ranges(chart);
    if (!page->y.used)
        return fail("no value is above zero, as a log scale needs; use --x-scale and --y-scale");
    pad_ranges(chart);
    add_keys(chart);
    const struct series **members = allocate(chart->sheet->count, sizeof *members);
    bool done = members && page_begin(page);
    while (done && page->panel < page->panel_count)
        done = draw_panel(chart, members);
    free(members);
    return done;
}
