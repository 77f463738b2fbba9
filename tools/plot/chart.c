#include "plot/chart.h"

#include "base/memory.h"
#include "base/text.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { USUAL_PANELS = 12, MOST_STAGES = 40, MOST_TEXT_STAGES = 6, MOST_MARKS = 70 };
enum { MOST_RANGES = 3 };

/* A log axis spans at most this much of a noisy curve, whose troughs can be near zero. */
static const double DENSE_SPAN = 1e5;

/* $curves has a block of x and y for each. $pens has its line type, and 1 for marks. */
static const char CURVES[] =
    "pen(i) = int(word($pens[i], 1))\n"
    "marks(i) = int(word($pens[i], 2))\n"
    "plot for [i=1:(|$model| && !IS_TEXT)] model with lines linetype MODEL, "
    "for [i=1:(|$model| && IS_TEXT)] model with points linetype MODEL, "
    "for [i=1:|$pens|] $curves index i - 1 using 1:2 with lines linetype pen(i) linewidth stroke, "
    "for [i=1:|$pens|] $curves index i - 1 using 1:(marks(i) ? $2 : NaN) "
    "with points linetype pen(i)\n";

/* $bands has a block for each pen, of x and five quantiles. Text cannot overlay bands, so there
 * several are drawn as their medians. */
static const char BANDS[] =
    "pen(i) = int(word($pens[i], 1))\n"
    "if (IS_TEXT) {\n"
    "plot for [i=1:(|$model| > 0)] model with points linetype MODEL, "
    "for [i=1:2 * has_range] $bands using 1:(i == 1 ? $2 : $6) with points linetype RANGE, "
    "for [i=1:2 * has_range] $bands using 1:(i == 1 ? $3 : $5) with points linetype QUARTILES, "
    "for [i=1:|$pens|] $bands index i - 1 using 1:4 with points linetype pen(i)\n"
    "} else {\n"
    "plot for [i=1:|$pens| * has_range] $bands index i - 1 using 1:2:6 with filledcurves "
    "linetype pen(i) fillstyle transparent solid PAPER_GREY ? 0.05 : 0.13 noborder, "
    "for [i=1:|$pens|] $bands index i - 1 using 1:3:5 with filledcurves "
    "linetype pen(i) fillstyle transparent solid PAPER_GREY ? 0.12 : 0.3 noborder, "
    "for [i=1:|$pens|] $bands index i - 1 using 1:4 with lines linetype pen(i) linewidth stroke, "
    "for [i=1:(|$model| > 0)] model with lines linetype MODEL\n"
    "}\n";

/* A curve for each iteration or snapshot, the earliest on top. $curves has x, y and the stage. */
static const char STAGES[] =
    "eval STROKE_PALETTE\n"
    "if (IS_TEXT) {\n"
    "plot for [i=1:(|$model| > 0)] model with points linetype MODEL, "
    "for [i=1:|$pens|] $curves index |$pens| - i using 1:2 with lines linetype |$pens| + 1 - i\n"
    "} else {\n"
    "plot for [i=1:(|$model| > 0)] model with lines linetype MODEL, "
    "for [i=1:|$pens|] $curves index |$pens| - i using 1:2:3 with linespoints linewidth 1.6 "
    "dashtype solid pointtype 7 pointsize 0.3 * POINT palette\n"
    "}\n";

/* Which panel and pen each series has. Series that share both make a band. */
struct placement {
    struct dictionary panels, pens; /* their headings and keys */
    struct place {
        size_t panel, pen;
    } * places;
    bool has_bands;
    bool has_ranges; /* the bands are few enough to show their extremes */
};

/* Names each run's band, as in "astar/manhattan (cut short), 20 of 100 runs". Returns a number in
 * the dataset's texts for each run, for the caller to free, or NULL on failure. */
static size_t *name_bands(struct dataset *dataset)
{
    size_t runs = dataset->labels.taken.count;
    size_t *names = allocate(runs, sizeof *names);
    size_t *in_method = allocate(dataset->texts.count, sizeof *in_method);
    size_t *in_band = allocate(dataset->texts.count + runs, sizeof *in_band);
    bool done = names && in_method && in_band;
    for (size_t i = 0; done && i < runs; i++) {
        const struct table_run *run = &dataset->runs[i];
        char *name = name_with_status(dataset_text(dataset, run->method), &run->status);
        done = name && dictionary_add(&dataset->texts, name, &names[i]);
        in_method[run->method]++;
        in_band[names[i]]++;
        free(name);
    }
    for (size_t i = 0; done && i < runs; i++) {
        size_t some = in_band[names[i]], all = in_method[dataset->runs[i].method];
        const char *band = dataset_text(dataset, names[i]), *comma = *band ? ", " : "";
        char *name = some < all ? format_text("%s%s%zu of %zu runs", band, comma, some, all)
                                : format_text("%s%s%zu run%s", band, comma, some, plural(some));
        done = name && dictionary_add(&dataset->texts, name, &names[i]);
        names[i] = all == 1 ? dataset->runs[i].title : names[i];
        free(name);
    }
    free(in_method);
    free(in_band);
    if (!done)
        free(names);
    return done ? names : NULL;
}

/* `bands` is from name_bands, or NULL to keep every run apart. */
static bool place_series(const struct dataset *dataset, enum arrangement arrangement,
                         const size_t *bands, struct placement *placement)
{
    dictionary_free(&placement->panels);
    dictionary_free(&placement->pens);
    placement->has_bands = false;
    bool done = true;
    for (size_t i = 0; done && i < dataset->count; i++) {
        const struct series *series = &dataset->series[i];
        size_t title = dataset->runs[series->run].title;
        const char *name = dataset_text(dataset, bands ? bands[series->run] : title);
        const char *part = series_part(dataset, series);
        const char *heading = arrangement == PANEL_PER_RUN    ? name
                              : arrangement == PANEL_PER_PART ? part
                                                              : "";
        name = arrangement == PANEL_PER_RUN ? "" : name;
        part = arrangement == PANEL_PER_PART ? "" : part;
        char *key = format_text("%s%s%s", name, *name && *part ? ", " : "", part);
        done = key && dictionary_add(&placement->panels, heading, &placement->places[i].panel) &&
               dictionary_add(&placement->pens, key, &placement->places[i].pen);
        placement->has_bands |= bands && bands[series->run] != title;
        free(key);
    }
    return done;
}

/* Curves stay apart while they can be told apart. Failing that, runs join in bands; and if even
 * those are too many, each has a panel. */
static bool arrange(const struct chart *chart, struct placement *placement)
{
    struct dataset *dataset = chart->dataset;
    enum panel_layout layout = dataset->settings->layout;
    if (dataset->stage_column && layout == LAYOUT_OVERLAY)
        return fail("--layout overlay does not apply: curves by %s have a panel for each run",
                    dataset->stage_column);
    enum arrangement arrangement = dataset->stage_column || layout == LAYOUT_PANELS ? PANEL_PER_RUN
                                   : layout == LAYOUT_OVERLAY                       ? ONE_PANEL
                                                              : chart->arrangement;
    if (!place_series(dataset, arrangement, NULL, placement))
        return false;
    bool is_crowded =
        chart->is_dense && layout == LAYOUT_AUTO &&
        placement->panels.count > page_panel_limit(dataset->settings, SIZE_MAX, USUAL_PANELS);
    if (dataset->stage_column || (placement->pens.count <= RUN_PENS && !is_crowded))
        return true;
    size_t *bands = name_bands(dataset);
    bool done = bands && place_series(dataset, arrangement, bands, placement) &&
                (placement->pens.count <= RUN_PENS || layout == LAYOUT_OVERLAY ||
                 place_series(dataset, PANEL_PER_RUN, bands, placement));
    free(bands);
    placement->has_ranges =
        placement->pens.count <= (dataset->settings->format == FORMAT_TEXT ? 1 : MOST_RANGES);
    return done && (placement->pens.count <= RUN_PENS ||
                    fail("%zu curves are too many to tell apart in one panel; draw at most %d, or "
                         "give --layout panels",
                         placement->pens.count, RUN_PENS));
}

static void find_ranges(const struct chart *chart, const struct placement *placement)
{
    struct page *page = chart->page;
    const struct plot_settings *settings = page->settings;
    page->x.log = is_log_scale(settings->x_scale, page->x.log);
    page->y.log = is_log_scale(settings->y_scale, page->y.log);
    size_t hidden = 0;
    for (size_t i = 0; i < chart->dataset->count; i++) {
        const struct series *series = &chart->dataset->series[i];
        if (placement->places[i].panel >= page->panel_count)
            continue;
        axis_include(&page->colour, series->stage);
        for (const struct data_point *at = series->points; at < series->points + series->count;
             at++)
            if (axis_admits(&page->x, at->x) && axis_admits(&page->y, at->y)) {
                axis_include(&page->x, at->x);
                axis_include(&page->y, at->y);
            } else {
                hidden++;
            }
    }
    if (hidden && !chart->is_dense)
        page_warn(page, "a log scale has no place for %zu point%s at or below 0", hidden,
                  plural(hidden));
}

static void pad_ranges(const struct chart *chart)
{
    struct page *page = chart->page;
    axis_reach(&page->y, 0);
    if (chart->is_dense && page->y.log)
        page->y.low = fmax(page->y.low, page->y.high / DENSE_SPAN);
    double padding = chart->is_dense ? 0 : 0.025;
    axis_pad(&page->x, padding, padding);
    axis_pad(&page->y, page->y.log ? 0.04 : 1.6 * padding, chart->is_dense ? 0.22 : 0.05);
    axis_pad(&page->colour, 0, 0);
}

static bool has_marks(const struct chart *chart, const struct series *series)
{
    return (!chart->is_dense || series->count == 1) && series->count <= MOST_MARKS &&
           !(is_model(chart->dataset, series->run) && series->count > 1);
}

static void add_pen_keys(const struct chart *chart, const struct placement *placement)
{
    bool listed[RUN_PENS] = {false};
    for (size_t i = 0; i < chart->dataset->count; i++) {
        size_t pen = placement->places[i].pen;
        const char *key = dictionary_text(&placement->pens, pen);
        bool marks = !placement->has_bands && has_marks(chart, &chart->dataset->series[i]);
        if (!listed[pen] && *key)
            page_add_key(chart->page, SWATCH_LINE | (marks ? SWATCH_POINT : 0), (unsigned)pen + 1,
                         key, "");
        listed[pen] = true;
    }
}

static void add_keys(const struct chart *chart, const struct placement *placement)
{
    struct page *page = chart->page;
    const char *stage = chart->dataset->stage_column;
    bool is_text = page->settings->format == FORMAT_TEXT;
    if (stage && is_text) {
        char note[80];
        snprintf(note, sizeof note, "a curve for each %s, or for %d of them", stage,
                 MOST_TEXT_STAGES);
        page_note(page, note);
    } else if (stage) {
        page->colour.title = strcmp(stage, "iteration") == 0 ? "iteration" : "visits so far";
        page->colour.whole = true;
    } else {
        add_pen_keys(chart, placement);
    }
    if (placement->has_bands)
        page_note(page, placement->has_ranges
                            ? "median, middle half and full range of the runs that reach each place"
                        : is_text ? "median of the runs that reach each place"
                                  : "median and middle half of the runs that reach each place");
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

/* Rows are x, y and the stage. */
static void put_curves(const struct chart *chart, const struct placement *placement,
                       const struct series *const *members, size_t count)
{
    struct page *page = chart->page;
    size_t most = page->is_text ? MOST_TEXT_STAGES : MOST_STAGES;
    size_t shown = chart->dataset->stage_column && count > most ? most : count;
    page_begin_data(page, "curves");
    for (size_t i = 0; i < shown; i++) {
        const struct series *series = members[spread(i, shown, count)];
        for (size_t j = 0; j < series->count; j++)
            page_row(page, series->points[j].x, series->points[j].y, series->stage);
        page_break(page);
    }
    page_end_data(page);
    page_begin_data(page, "pens");
    for (size_t i = 0; i < shown; i++) {
        const struct series *series = members[spread(i, shown, count)];
        page_row(page, (double)placement->places[series - chart->dataset->series].pen + 1,
                 has_marks(chart, series));
    }
    page_end_data(page);
}

/* Lists the series of the current panel that have that pen, or any if it is SIZE_MAX. */
static size_t find_members(const struct chart *chart, const struct placement *placement, size_t pen,
                           const struct series **members)
{
    size_t count = 0;
    for (size_t i = 0; i < chart->dataset->count; i++)
        if (placement->places[i].panel == chart->page->panel &&
            (pen == SIZE_MAX || placement->places[i].pen == pen))
            members[count++] = &chart->dataset->series[i];
    return count;
}

static bool put_bands(const struct chart *chart, const struct placement *placement,
                      const struct series **members)
{
    struct page *page = chart->page;
    size_t counts[RUN_PENS];
    page_set(page, "has_range", placement->has_ranges);
    page_begin_data(page, "bands");
    for (size_t pen = 0; pen < placement->pens.count; pen++) {
        if (!(counts[pen] = find_members(chart, placement, pen, members)))
            continue;
        if (!put_quantiles(page, members, counts[pen]))
            return false;
        page_break(page);
    }
    page_end_data(page);
    page_begin_data(page, "pens");
    for (size_t pen = 0; pen < placement->pens.count; pen++)
        if (counts[pen])
            page_row(page, (double)pen + 1);
    page_end_data(page);
    return true;
}

static bool draw_panel(const struct chart *chart, const struct placement *placement,
                       const struct series **members)
{
    struct page *page = chart->page;
    size_t count = find_members(chart, placement, SIZE_MAX, members);
    page_panel(page);
    page_set(page, "stroke", chart->is_dense ? 0.9 : 1.6);
    put_model(chart);
    if (chart->annotate)
        chart->annotate(page, count == 1 ? members[0] : NULL);
    if (!placement->has_bands)
        put_curves(chart, placement, members, count);
    else if (!put_bands(chart, placement, members))
        return false;
    /* gnuplot warns of an empty block even in a loop that never runs, so name another. */
    buffer_append_text(&page->script, "model = |$model| ? '$model' : '$pens'\n");
    page_draw(page, placement->has_bands ? BANDS : chart->dataset->stage_column ? STAGES : CURVES);
    return true;
}

static bool describe_page(const struct chart *chart, const struct placement *placement)
{
    struct page *page = chart->page;
    size_t shown = page_panel_limit(page->settings, placement->panels.count, USUAL_PANELS);
    for (size_t i = 0; i < shown; i++)
        page_add_panel(page, dictionary_text(&placement->panels, i), "");
    page_note_omission(page, shown, placement->panels.count, "panels");
    find_ranges(chart, placement);
    if (!page->y.used)
        return fail("no value is above zero, as a log scale needs; use --x-scale and --y-scale");
    pad_ranges(chart);
    add_keys(chart, placement);
    return page_begin(page);
}

bool draw_chart(struct chart *chart)
{
    struct page *page = chart->page;
    struct placement placement = {.places = allocate(chart->dataset->count, sizeof(struct place))};
    const struct series **members = allocate(chart->dataset->count, sizeof *members);
    bool done = placement.places && members && arrange(chart, &placement) &&
                describe_page(chart, &placement);
    while (done && page->panel < page->panel_count)
        done = draw_panel(chart, &placement, members);
    dictionary_free(&placement.panels);
    dictionary_free(&placement.pens);
    free(placement.places);
    free(members);
    return done;
}
