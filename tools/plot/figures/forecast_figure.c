/* What was forecast at each point of a run, with its interval and the visits that were made. */
#include "plot/figure.h"

enum { USUAL_PANELS = 6 };

/* In the order of the figure's reading. Each point's z is its iteration. */
enum measure { TOTAL, LOW, HIGH, DONE, MEASURES };

/* $forecast has the visits of the run, the total, its low and high ends, the visits of the
 * iteration, and 1 in a row that is its iteration's only one. A blank row ends an iteration. */
static const char TEMPLATE[] =
    "if (IS_TEXT) {\n"
    "plot for [i=3:4] $forecast using 1:i with points linetype RANGE, "
    "$forecast using 1:5 with points linetype MODEL, $forecast using 1:2 with points linetype "
    "MIDDLE\n"
    "} else {\n"
    "plot $forecast using 1:3:4 with filledcurves linetype RANGE fillstyle solid noborder, "
    "$forecast using 1:($6 > 0 ? $3 : NaN):(0):($4 - $3) with vectors nohead linetype RANGE "
    "linewidth 5, "
    "$forecast using 1:5 with lines linetype MODEL, "
    "$forecast using 1:2 with linespoints linetype MIDDLE linewidth 1.6 pointsize marks * POINT\n"
    "}\n";

struct forecast {
    const struct series *of[MEASURES]; /* NULL where the run lacks the measure */
};

/* The value at that x, or NaN. Calls must come in order of x, with `next` starting at 0. */
static double value_at(const struct series *series, size_t *next, double x)
{
    while (series && *next < series->count && series->points[*next].x < x)
        ++*next;
    return series && *next < series->count && series->points[*next].x == x ? series->points[*next].y
                                                                           : NAN;
}

/* Widens the axes to hold the run, or else writes its rows. */
static void follow(struct page *page, const struct forecast *forecast, bool is_writing)
{
    const struct series *total = forecast->of[TOTAL];
    size_t next[MEASURES] = {0};
    for (size_t i = 0; i < total->count; i++) {
        const struct data_point *at = &total->points[i];
        double low = value_at(forecast->of[LOW], &next[LOW], at->x);
        double high = value_at(forecast->of[HIGH], &next[HIGH], at->x);
        double made = at->y * value_at(forecast->of[DONE], &next[DONE], at->x);
        bool is_first = i == 0 || at[-1].z != at->z;
        bool is_last = i + 1 == total->count || at[1].z != at->z;
        if (is_writing) {
            page_row(page, at->x + 1, at->y, low, high, made, is_first && is_last);
            buffer_append_text(&page->script, is_last ? "\n" : "");
            continue;
        }
        axis_include(&page->x, at->x + 1);
        axis_include(&page->y, at->y);
        axis_include(&page->y, low);
        axis_include(&page->y, high);
        axis_reach(&page->y, made);
    }
}

/* Returns how many runs have a forecast, of which the first `most` are listed. */
static size_t gather(const struct dataset *dataset, struct forecast *forecasts, size_t most)
{
    const struct series *end = dataset->series + dataset->count;
    size_t count = 0;
    for (const struct series *total = dataset->series; total < end; total++) {
        if (total->measure != TOTAL)
            continue;
        for (const struct series *at = dataset->series; count < most && at < end; at++)
            if (at->run == total->run)
                forecasts[count].of[at->measure] = at;
        if (count < most)
            forecasts[count].of[TOTAL] = total;
        count++;
    }
    return count;
}

static bool draw(struct dataset *dataset, struct page *page)
{
    const struct plot_settings *settings = page->settings;
    struct forecast forecasts[MOST_PANELS] = {{{0}}};
    size_t most = page_panel_limit(settings, SIZE_MAX, USUAL_PANELS);
    size_t count = gather(dataset, forecasts, most);
    if (!count)
        return fail("the table has no forecast to draw; ts-forecast said why");
    page->x = (struct axis){"visits of the run so far", is_log_scale(settings->x_scale, true),
                            .whole = true};
    page->y = (struct axis){"visits of the iteration", is_log_scale(settings->y_scale, true),
                            .whole = true};
    bool has_iterations = false;
    for (size_t i = 0; i < count && i < most; i++) {
        const struct series *total = forecasts[i].of[TOTAL];
        has_iterations |= total->points[0].z != total->points[total->count - 1].z;
        follow(page, &forecasts[i], false);
        page_add_panel(page, series_title(dataset, total), "");
    }
    if (!has_iterations)
        page->y.title = "visits in all";
    axis_pad(&page->x, 0.025, 0.025);
    axis_pad(&page->y, 0.03, 0.04);
    page_add_key(page, SWATCH_LINE | SWATCH_POINT, PEN_MIDDLE, "forecast", "");
    page_add_key(page, SWATCH_BOX, PEN_RANGE, "80% interval", "");
    page_add_key(page, SWATCH_LINE, PEN_MODEL, "made so far", "");
    if (has_iterations)
        page_note(page, "each stretch is one iteration");
    page_note_omission(page, page->panel_count, count, "runs");
    if (!page_begin(page))
        return false;
    for (size_t i = 0; i < count && i < most; i++) {
        page_panel(page);
        page_set(page, "marks",
                 3 * (double)forecasts[i].of[TOTAL]->count < page->box.width ? 0.3 : 0.1);
        page_begin_data(page, "forecast");
        follow(page, &forecasts[i], true);
        page_end_data(page);
        page_draw(page, TEMPLATE);
    }
    return true;
}

const struct figure forecast_figure = {
    "forecast", "the forecast size, with its interval",
    PAGE_OPTIONS | TAKES_X_SCALE | TAKES_Y_SCALE | TAKES_PANELS,
    .table = {"ts-forecast", draw,
              .reading = {"visit", {"total", "low", "high", "done"}, .tag = "iteration"}}};
