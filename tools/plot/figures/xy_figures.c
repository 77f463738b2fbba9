/* One expression against another, over any table or trace: as lines, points or boxes. */
#include "plot/box_chart.h"

#include "base/memory.h"
#include "base/text.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { FEW_PANELS = 4, USUAL_PANELS = 12, MOST_MARKS = 70, CROWD = 2000 };
enum { XY_OPTIONS = CHART_OPTIONS | TAKES_WHERE | TAKES_X | TAKES_Y | TAKES_GROUP };

/* $curves has a block for each series, of x, the mean, the least and the greatest y, and the
 * series' value on the colour scale. $pens has its line type, and 1 for marks. */
static const char LINES[] =
    "pen(i) = int(word($pens[i], 1))\n"
    "marks(i) = int(word($pens[i], 2))\n"
    "faint(i) = PAPER_GREY ? '#c8000000' : '#c0' . COLOURS[(pen(i) - 1) % 7 + 1][2:]\n"
    "eval STROKE_PALETTE\n"
    "if (by_colour) {\n"
    "plot for [i=1:|$pens|] $curves index i - 1 using 1:2:5 with lines palette linewidth 1.2 "
    "dashtype solid, for [i=1:|$pens|] $curves index i - 1 using 1:(marks(i) ? $2 : NaN):5 "
    "with points palette pointtype 7 pointsize 0.35 * POINT\n"
    "} else {\n"
    "plot for [i=1:|$pens| * has_range * !IS_TEXT] $curves index i - 1 using 1:3:4 with "
    "filledcurves "
    "linetype pen(i) fillstyle transparent solid (|$pens| > 1 ? 0.1 : 0.22) noborder, "
    "for [i=2:2 * |$pens| * has_range * !IS_TEXT + 1] $curves index i / 2 - 1 using 1:3 + i % 2 "
    "with lines linecolor rgb faint(i / 2) linewidth 0.7 dashtype solid, "
    "for [i=3:2 + 2 * has_range * IS_TEXT] $curves using 1:i with points linetype RANGE, "
    "for [i=1:|$pens|] $curves index i - 1 using 1:(IS_TEXT && !marks(i) ? NaN : $2) with lines "
    "linetype pen(i) linewidth stroke, "
    "for [i=1:|$pens|] $curves index i - 1 using 1:(marks(i) || IS_TEXT ? $2 : NaN) with points "
    "linetype pen(i)\n"
    "}\n";

/* The same blocks, with a row for each point. */
static const char POINTS[] =
    "pen(i) = int(word($pens[i], 1))\n"
    "eval STROKE_PALETTE\n"
    "if (by_colour) {\n"
    "plot for [i=1:|$pens|] $curves index i - 1 using 1:2:5 with points palette pointtype 7 "
    "pointsize size * POINT\n"
    "} else {\n"
    "plot for [i=1:|$pens|] $curves index i - 1 using 1:2 with points linetype pen(i) "
    "linewidth 1 pointsize size * POINT\n"
    "}\n";

/* ---- Reading ---- */

/* In a table of ts-count, the keys are the columns from `*first` up to the one returned. They are
 * none in any other input. */
static size_t find_count_keys(const tsb_item *item, size_t *first)
{
    const tsb_table *table = item->type == TSB_ITEM_TABLE ? item->table : NULL;
    *first = table && table->column_count && strcmp(table->columns[0].name, "run") == 0;
    for (size_t i = *first; table && i + 1 < table->column_count; i++)
        if (strcmp(table->columns[i].name, "count") == 0 &&
            strcmp(table->columns[i + 1].name, "share") == 0)
            return i;
    return *first;
}

static bool fits(const struct plot_settings *settings, const tsb_item *item)
{
    size_t first, end = find_count_keys(item, &first);
    const char *const *of = settings->query.of;
    return settings->kind || of[QUERY_X] || of[QUERY_Y] || of[QUERY_GROUP] || first < end;
}

static struct value_range range_of(const struct axis_settings *asked, enum scale scale)
{
    return (struct value_range){asked->has_low ? asked->low : -HUGE_VAL,
                                asked->has_high ? asked->high : HUGE_VAL, scale == SCALE_LOG};
}

/* Without --x, a trace is drawn against time, and counts against their first key, with a series for
 * each value of the others. The texts that it makes are in `keys`. */
static void choose_axes(const tsb_item *item, enum xy_form form, const char **of,
                        struct buffer keys[2])
{
    if (item->type == TSB_ITEM_RUN && form != XY_BOXES)
        of[QUERY_X] = "visit";
    size_t first, end = find_count_keys(item, &first);
    if (first == end)
        return;
    for (size_t i = first; i < end; i++) {
        buffer_append_text(&keys[i > first], i > first + 1 ? "," : "");
        append_column_name(&keys[i > first], item->table->columns[i].name);
    }
    of[QUERY_X] = buffer_text(&keys[0]);
    of[QUERY_Y] = of[QUERY_Y] ? of[QUERY_Y] : "count";
    of[QUERY_GROUP] = of[QUERY_GROUP] || !keys[1].size ? of[QUERY_GROUP] : buffer_text(&keys[1]);
}

static void *start(const struct plot_settings *settings, const tsb_item *item)
{
    const char *kind = settings->kind;
    struct xy_request request = {settings->query,
                                 !kind                       ? XY_ANY
                                 : strcmp(kind, "line") == 0 ? XY_LINE
                                 : strcmp(kind, "box") == 0  ? XY_BOXES
                                                             : XY_SCATTER,
                                 range_of(&settings->x_axis, settings->x_scale),
                                 range_of(&settings->y_axis, settings->y_scale)};
    struct buffer keys[2] = {{0}};
    const char **of = request.texts.of;
    if (!of[QUERY_X])
        choose_axes(item, request.form, of, keys);
    bool is_complete = of[QUERY_Y]
                           ? of[QUERY_X] || request.form == XY_ANY || request.form == XY_BOXES ||
                                 fail("say what to draw from left to right with --x")
                           : fail("say what to draw from bottom to top with --y");
    struct xy_data *data = is_complete && !has_failed() ? xy_new(&request) : NULL;
    buffer_free(&keys[0]);
    buffer_free(&keys[1]);
    return data;
}

static bool add(void *data, struct input *input, const tsb_item *item)
{
    return xy_add(data, input, item);
}

static bool finish(void *data)
{
    return xy_finish(data);
}

static void release(void *data)
{
    xy_free(data);
}

static const struct row_reader xy_reader = {fits, start, add, finish, release};

/* ---- What all three say ---- */

static struct axis axis_of(const struct xy_data *data, enum query_part part, enum scale scale)
{
    const struct value_extent *extent = part == QUERY_X ? &data->x : &data->y;
    if (!row_query_count(&data->query, part))
        return (struct axis){.title = ""};
    struct axis axis = {row_query_title(&data->query, part), scale == SCALE_LOG,
                        .whole = !extent->has_fractions};
    if (part == QUERY_Y || !data->has_text_x) {
        axis_include(&axis, extent->least);
        axis_include(&axis, extent->greatest);
    }
    return axis;
}

static bool begin_figure(struct page *page, const struct xy_data *data)
{
    const char *where = page->settings->query.of[QUERY_WHERE];
    if (where)
        page_notef(page, "only where %s", where);
    if (data->unplaced)
        page_warn(page, "%" PRIu64 " row%s with a missing or infinite number cannot be drawn",
                  data->unplaced, plural(data->unplaced));
    if (data->unplaced_unsolved)
        page_warn(page, "%" PRIu64 " of those are of runs that were not solved",
                  data->unplaced_unsolved);
    if (data->not_positive)
        page_warn(page, "a log scale has no place for %" PRIu64 " point%s at or below 0",
                  data->not_positive, plural(data->not_positive));
    if (!data->rows)
        return fail("there is nothing to draw: %s", page->notices.size ? buffer_text(&page->notices)
                                                    : where            ? "--where keeps no row"
                                                                       : "the input has no rows");
    page->x = axis_of(data, QUERY_X, page->settings->x_scale);
    page->y = axis_of(data, QUERY_Y, page->settings->y_scale);
    return data->points.count ||
           fail("--x-range and --y-range leave nothing to draw, since x runs from %g to %g, and y "
                "from %g to %g",
                data->x.least, data->x.greatest, data->y.least, data->y.greatest);
}

/* ---- Lines and points ---- */

struct xy_chart {
    struct page *page;
    struct xy_data *data;
    enum { BY_PEN, BY_GROUP, BY_COUNT } colouring;
    bool has_panels, has_range;
    size_t shown;                   /* of the series */
    size_t starts[MOST_SERIES + 1]; /* of each one's bins */
};

static size_t bin_count(const struct xy_chart *chart, size_t series)
{
    return chart->starts[series + 1] - chart->starts[series];
}

static bool has_marks(const struct xy_chart *chart, size_t series)
{
    return bin_count(chart, series) * (is_narrow(chart->page->settings) ? 2 : 1) <= MOST_MARKS;
}

/* The bins of a line from `*next` on that are too close to tell apart, as one. */
static struct point_bin take_column(const struct xy_chart *chart, size_t series, size_t *next)
{
    const struct page *page = chart->page;
    const struct point_bin *bins = chart->data->points.bins;
    double columns =
        (double)page->settings->width / (page->settings->format == FORMAT_TEXT ? 1 : 2);
    struct point_bin bin = bins[(*next)++];
    while ((double)bin_count(chart, series) > columns && *next < chart->starts[series + 1] &&
           floor(columns * axis_share(&page->x, bins[*next].x)) ==
               floor(columns * axis_share(&page->x, bin.x)))
        point_bin_join(&bin, &bins[(*next)++]);
    return bin;
}

static void put_series(const struct xy_chart *chart, size_t series)
{
    const struct xy_data *data = chart->data;
    double group = data->set.series[series].group_value;
    for (size_t i = chart->starts[series]; i < chart->starts[series + 1];) {
        bool is_line = data->form == XY_LINE;
        struct point_bin bin = is_line ? take_column(chart, series, &i) : data->points.bins[i++];
        page_row(chart->page, bin.x, is_line ? bin.sum / (double)bin.count : bin.y, bin.least,
                 bin.greatest, chart->colouring == BY_COUNT ? (double)bin.count : group);
    }
    if (!bin_count(chart, series)) /* gnuplot does not count an empty block */
        page_row(chart->page, chart->page->x.low, NAN, NAN, NAN, NAN);
    page_break(chart->page);
}

static void draw_panel(const struct xy_chart *chart, size_t first, size_t end)
{
    struct page *page = chart->page;
    size_t points = chart->starts[end] - chart->starts[first];
    page_set(page, "by_colour", chart->colouring != BY_PEN);
    page_set(page, "has_range", chart->has_range);
    page_set(page, "stroke",
             (double)points > page->box.width / 4 * (double)(end - first) ? 1 : 1.6);
    page_set(page, "size", page_point_size(page, points));
    page_begin_data(page, "curves");
    for (size_t i = first; i < end; i++)
        put_series(chart, i);
    page_end_data(page);
    page_begin_data(page, "pens");
    for (size_t i = first; i < end; i++)
        page_row(page, (double)(i - first + 1), has_marks(chart, i));
    page_end_data(page);
    page_draw(page, chart->data->form == XY_LINE ? LINES : POINTS);
}

static int compare_counts(const void *first, const void *second)
{
    const struct point_bin *a = first, *b = second;
    if (a->series != b->series || a->count != b->count)
        return (a->series != b->series ? a->series > b->series : a->count > b->count) ? 1 : -1;
    return a->x != b->x ? (a->x > b->x) - (a->x < b->x) : (a->y > b->y) - (a->y < b->y);
}

/* Points of one series that hide each other show their number by colour, the most on top. */
static void colour_points(struct xy_chart *chart)
{
    struct page *page = chart->page;
    struct point_bins *points = &chart->data->points;
    if (chart->shown > 1 && !chart->has_panels && points->count > CROWD)
        page_note(page, "each series may hide those before it");
    if (chart->data->rows < 2 * (uint64_t)points->count)
        return;
    if ((chart->shown > 1 && !chart->has_panels) || page->settings->format == FORMAT_TEXT) {
        page_note(page, "a point may stand for many rows");
        return;
    }
    chart->colouring = BY_COUNT;
    qsort(points->bins, points->count, sizeof *points->bins, compare_counts);
    page->colour = (struct axis){chart->data->is_trace ? "visits" : "rows", true, .whole = true};
    for (size_t i = 0; i < chart->starts[chart->shown]; i++)
        axis_include(&page->colour, (double)points->bins[i].count);
}

static void describe_lines(struct xy_chart *chart)
{
    bool has_means = false;
    for (size_t series = 0; series < chart->shown; series++)
        for (size_t i = chart->starts[series]; i < chart->starts[series + 1];) {
            struct point_bin bin = take_column(chart, series, &i);
            has_means |= bin.least < bin.greatest;
        }
    size_t most = chart->page->settings->format == FORMAT_TEXT ? 1 : 3;
    chart->has_range = has_means && (chart->has_panels || chart->shown <= most);
    if (has_means)
        page_note(chart->page,
                  chart->has_range ? "mean and full range at each place" : "mean at each place");
}

/* Series that are too many for a pen each take their colour from their group, if that is a number,
 * and otherwise get a panel each. */
static bool arrange(struct xy_chart *chart)
{
    struct page *page = chart->page;
    const struct plot_settings *settings = page->settings;
    const struct series_set *set = &chart->data->set;
    bool is_many = set->count > RUN_COLOURS;
    if (is_many && settings->layout != LAYOUT_PANELS && settings->format != FORMAT_TEXT &&
        series_differ_by_number(set)) {
        chart->colouring = BY_GROUP;
        page->colour =
            (struct axis){row_query_title(&chart->data->query, QUERY_GROUP), .whole = true};
    }
    bool is_crowded = set->count > RUN_PENS && chart->colouring == BY_PEN;
    if (is_crowded && settings->layout == LAYOUT_OVERLAY)
        return fail("%zu series are too many to tell apart in one panel; draw at most %d, or give "
                    "--layout panels",
                    set->count, RUN_PENS);
    chart->has_panels = is_crowded || settings->layout == LAYOUT_PANELS;
    chart->shown =
        chart->has_panels ? page_panel_limit(settings, set->count, USUAL_PANELS) : set->count;
    page_note_omission(page, chart->shown, set->count, "panels");
    return true;
}

static void name_series(const struct xy_chart *chart)
{
    struct page *page = chart->page;
    const struct xy_data *data = chart->data;
    if (!chart->has_panels)
        page_add_panel(page, chart->shown == 1 ? data->set.series->name : "", "");
    for (size_t i = 0; i < chart->shown; i++) {
        const struct named_series *series = &data->set.series[i];
        unsigned swatch = data->form != XY_LINE ? SWATCH_POINT
                          : has_marks(chart, i) ? SWATCH_LINE | SWATCH_POINT
                                                : SWATCH_LINE;
        if (chart->has_panels) {
            page_add_panel(page, series->name, "");
        } else if (chart->colouring == BY_GROUP) {
            axis_include(&page->colour, series->group_value);
            page->colour.whole &= series->group_value == floor(series->group_value);
        } else if (chart->shown > 1) {
            page_add_key(page, swatch, (unsigned)i + 1, series->name, "");
        }
    }
}

/* The scale of a line spans what is drawn of it, which may be only means. */
static void fit_to_lines(const struct xy_chart *chart)
{
    struct axis *y = &chart->page->y;
    y->used = false;
    for (size_t series = 0; series < chart->shown; series++)
        for (size_t i = chart->starts[series]; i < chart->starts[series + 1];) {
            struct point_bin bin = take_column(chart, series, &i);
            axis_include(y, chart->has_range ? bin.least : bin.sum / (double)bin.count);
            axis_include(y, chart->has_range ? bin.greatest : bin.sum / (double)bin.count);
        }
}

static bool draw_series(void *state, struct page *page)
{
    struct xy_data *data = state;
    struct xy_chart chart = {page, data, .colouring = BY_PEN};
    if (!begin_figure(page, data) || !arrange(&chart))
        return false;
    for (size_t i = 0; i < data->points.count; i++)
        chart.starts[data->points.bins[i].series + 1]++;
    for (size_t i = 0; i < data->set.count; i++)
        chart.starts[i + 1] += chart.starts[i];
    axis_pad(&page->x, 0.025, 0.025);
    limit_axis(&page->x, &page->settings->x_axis);
    if (data->form == XY_LINE) {
        page->strips = chart.has_panels && chart.shown <= FEW_PANELS;
        describe_lines(&chart);
        fit_to_lines(&chart);
    } else if (chart.colouring == BY_PEN) {
        colour_points(&chart);
    }
    name_series(&chart);
    axis_pad(&page->y, 0.04, 0.04);
    axis_pad(&page->colour, 0, 0);
    if (!page_begin(page))
        return false;
    for (size_t i = 0; i < page->panel_count; i++) {
        page_panel(page);
        draw_panel(&chart, i, chart.has_panels ? i + 1 : chart.shown);
    }
    return true;
}

static bool is_line(const void *data)
{
    return ((const struct xy_data *)data)->form == XY_LINE;
}

static bool is_scatter(const void *data)
{
    return ((const struct xy_data *)data)->form == XY_SCATTER;
}

const struct figure line_figure = {"line", "the mean of y at each x; the default where x rises",
                                   XY_OPTIONS, .rows = {NULL, &xy_reader, draw_series, is_line}};

const struct figure scatter_figure = {"scatter", "a point for each row or visit", XY_OPTIONS,
                                      .rows = {NULL, &xy_reader, draw_series, is_scatter}};

/* ---- Boxes ---- */

static bool draw_xy_boxes(void *state, struct page *page)
{
    struct xy_data *data = state;
    if (!begin_figure(page, data))
        return false;
    if (data->points.y.step > 0)
        page_notef(page, "quartiles are right to within %.1g%%", 100 * data->points.y.step);
    struct box_set set = {0};
    bool done = boxes_of_points(&set, data, room_for_boxes(page->settings, data->set.count)) &&
                draw_boxes(page, &set);
    box_set_free(&set);
    return done;
}

const struct figure box_figure = {"box", "the spread of y at each x; the default where x is text",
                                  BOX_OPTIONS | TAKES_X,
                                  .rows = {NULL, &xy_reader, .draw = draw_xy_boxes}};
