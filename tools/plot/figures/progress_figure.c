/* How a search closed in on its answer: its costs, its gap, its least h and its open list, one
 * above the other. A run has one colour throughout. */
#include "plot/figure.h"

#include "base/memory.h"

#include <string.h>

enum { PEN_ALONE = 7 }; /* black, for a measure that shares its panel with nothing */
enum { MOST_MARKS = 60 };
static const double WIDE_RANGE = 20; /* a gap that shrinks by more has a log scale */

/* In the order of the figure's reading. */
enum measure { INCUMBENT, BOUND, GREATEST_F, GAP, LEAST_H, WAITING, MEASURES };

/* $curves has a block of steps for each row of $pens, which has the line type, and 1 for a mark at
 * each change. $gap has x, the incumbent and the bound. */
static const char TEMPLATE[] =
    "pen(i, field) = int(word($pens[i], field))\n"
    "gap = |$gap| ? '$gap' : '$curves'\n"
    "plot for [i=1:(|$gap| && !IS_TEXT)] gap using 1:2:3 with filledcurves linetype 1 "
    "fillstyle transparent solid 0.12 noborder, "
    "for [i=1:|$pens| * !IS_TEXT] $curves index i - 1 using 1:2 with steps linetype pen(i, 1), "
    "for [i=1:|$pens|] $curves index i - 1 using 1:($3 > 0 && pen(i, 2) ? $2 : NaN) with points "
    "linetype pen(i, 1)\n";

struct progress {
    struct page *page;
    const struct dataset *dataset;
    const struct series *of[RUN_COLOURS][MEASURES]; /* NULL where a run lacks the measure */
    size_t runs;
    bool has[MEASURES];
};

/* The costs share a panel, and each other measure has its own. */
static enum measure panel_of(enum measure measure)
{
    return measure <= GREATEST_F ? INCUMBENT : measure;
}

static size_t count_changes(const struct series *series)
{
    size_t changes = 1;
    for (size_t i = 1; i < series->count; i++)
        changes += series->points[i].y != series->points[i - 1].y;
    return changes;
}

/* f stands in for a bound that is not known, except in a search that improves its solution, where f
 * is of nodes that were cut off. A gap that never changes would fill a panel with one point. */
static void gather(struct progress *progress)
{
    const struct dataset *dataset = progress->dataset;
    size_t runs[RUN_COLOURS];
    for (const struct series *at = dataset->series; at < dataset->series + dataset->count; at++) {
        size_t run = 0;
        while (run < progress->runs && runs[run] != at->run)
            run++;
        if (run == progress->runs && run < RUN_COLOURS)
            runs[progress->runs++] = at->run;
        if (run < RUN_COLOURS)
            progress->of[run][at->measure] = at;
    }
    for (size_t run = 0; run < progress->runs; run++) {
        const struct series *incumbent = progress->of[run][INCUMBENT];
        if (progress->of[run][BOUND] || (incumbent && count_changes(incumbent) > 1))
            progress->of[run][GREATEST_F] = NULL;
        if (progress->of[run][GAP] && count_changes(progress->of[run][GAP]) == 1)
            progress->of[run][GAP] = NULL;
        for (enum measure measure = 0; measure < MEASURES; measure++)
            progress->has[measure] |= progress->of[run][measure] != NULL;
    }
}

static struct axis axis_of(const struct progress *progress, enum measure panel)
{
    static const char *const TITLES[MEASURES] = {
        [INCUMBENT] = "cost", [GAP] = "gap", [LEAST_H] = "least h", [WAITING] = "open nodes"};
    struct axis axis = {TITLES[panel], .log = panel == GAP, .whole = true};
    for (size_t run = 0; run < progress->runs; run++)
        for (enum measure measure = 0; measure < MEASURES; measure++) {
            const struct series *series = progress->of[run][measure];
            for (size_t i = 0; series && panel_of(measure) == panel && i < series->count; i++) {
                axis_include(&axis, series->points[i].y);
                axis_include(&progress->page->x, series->points[i].x);
                axis.has_zero |= axis.log && series->points[i].y == 0;
                axis.whole &= series->points[i].y == floor(series->points[i].y);
            }
        }
    axis.log &= axis.high > WIDE_RANGE * axis.low;
    axis.has_zero &= axis.log;
    if (axis.used && panel != INCUMBENT)
        axis_reach(&axis, 0);
    if (axis.used)
        axis_pad(&axis, axis.has_zero ? 0.12 : 0.05, 0.08);
    if (axis.used && axis.has_zero)
        axis_add_margins(&axis, true, false);
    return axis;
}

/* One run's incumbent and bound differ in colour. Among several, the bound has its run's colour in
 * dashes, which are the pens of the second set. */
static unsigned pen_of(const struct progress *progress, size_t run, enum measure measure)
{
    bool is_bound = measure == BOUND || measure == GREATEST_F;
    if (progress->runs == 1)
        return measure == INCUMBENT ? 2 : is_bound ? 1 : PEN_ALONE;
    return (unsigned)run + 1 + (is_bound ? RUN_COLOURS : 0);
}

/* Writes the ends and the changes. */
static void put_steps(struct page *page, const struct series *series)
{
    const struct data_point *points = series->points;
    for (size_t i = 0; i < series->count; i++) {
        bool is_change = i == 0 || points[i].y != points[i - 1].y, is_last = i + 1 == series->count;
        double x = page->x.log ? fmax(points[i].x, page->x.low) : points[i].x;
        double y = page->y.has_zero ? axis_place(&page->y, points[i].y) : points[i].y;
        if (is_change || is_last)
            page_row(page, x, y, is_change);
        if (!is_last)
            page_level_marks(page, x, points[i + 1].x, y);
    }
    page_break(page);
}

/* The area between two step curves, where both are known. */
static void put_gap(struct page *page, const struct series *first, const struct series *second)
{
    const struct data_point *a = first->points, *a_end = a + first->count;
    const struct data_point *b = second->points, *b_end = b + second->count;
    while (a + 1 < a_end && b + 1 < b_end) {
        double from = fmax(a->x, b->x), to = fmin(a[1].x, b[1].x);
        if (from < to && axis_admits(&page->x, from)) {
            page_row(page, from, a->y, b->y);
            page_row(page, to, a->y, b->y);
        }
        if (a[1].x <= b[1].x)
            a++;
        else
            b++;
    }
}

static void draw_panel(const struct progress *progress, enum measure panel)
{
    struct page *page = progress->page;
    const struct series *const *first = progress->of[0];
    page_panel(page);
    page_begin_data(page, "gap");
    if (panel == INCUMBENT && progress->runs == 1 && first[INCUMBENT] && first[BOUND])
        put_gap(page, first[INCUMBENT], first[BOUND]);
    page_end_data(page);
    for (int is_pens = 0; is_pens < 2; is_pens++) {
        page_begin_data(page, is_pens ? "pens" : "curves");
        for (size_t run = 0; run < progress->runs; run++)
            for (enum measure measure = MEASURES; measure-- > 0;) {
                const struct series *series = progress->of[run][measure];
                if (!series || panel_of(measure) != panel)
                    continue;
                if (is_pens)
                    page_row(page, pen_of(progress, run, measure),
                             series->count == 1 || page->is_text ||
                                 (measure == INCUMBENT && count_changes(series) <= MOST_MARKS));
                else
                    put_steps(page, series);
            }
        page_end_data(page);
    }
    page_draw(page, TEMPLATE);
}

static const char *name_of(const struct progress *progress, size_t run)
{
    const struct series *const *series = progress->of[run];
    while (!*series)
        series++;
    return series_title(progress->dataset, *series);
}

static void add_keys(const struct progress *progress)
{
    struct page *page = progress->page;
    const bool *has = progress->has;
    const char *bound = !has[GREATEST_F] ? "bound"
                        : has[BOUND]     ? "bound, or else greatest f"
                                         : "greatest f";
    bool has_bound = has[BOUND] || has[GREATEST_F];
    if (progress->runs == 1) {
        page->title = name_of(progress, 0);
        if (has[INCUMBENT])
            page_add_key(page, SWATCH_LINE | SWATCH_POINT, 2, "best solution", "");
        if (has_bound)
            page_add_key(page, SWATCH_LINE, 1, bound, "");
        return;
    }
    for (size_t run = 0; run < progress->runs; run++)
        page_add_key(page, SWATCH_LINE | SWATCH_POINT, (unsigned)run + 1, name_of(progress, run),
                     "");
    if (has_bound)
        page_notef(page, "cost: %s%s: %s", has[INCUMBENT] ? "solid is the best solution; " : "",
                   page->settings->format == FORMAT_TEXT ? "capitals" : "dashes", bound);
}

static bool draw(struct dataset *dataset, struct page *page)
{
    const struct plot_settings *settings = page->settings;
    struct progress progress = {page, dataset, .runs = 0};
    gather(&progress);
    const char *x = settings->query.of[QUERY_X];
    page->x = (struct axis){x ? x : "visit", settings->x_scale == SCALE_LOG, .whole = !x};
    struct axis axes[MEASURES];
    enum measure panels[MEASURES];
    for (enum measure measure = 0; measure < MEASURES; measure++)
        if (panel_of(measure) == measure &&
            (axes[page->panel_count] = axis_of(&progress, measure)).used) {
            panels[page->panel_count] = measure;
            page_add_panel(page, "", "");
        }
    axis_pad(&page->x, 0.015, 0.015);
    add_keys(&progress);
    size_t runs = dataset->labels.taken.count - dataset->empty_runs;
    if (progress.runs < runs)
        page_warn(page, "the first %zu of %zu runs are shown", progress.runs, runs);
    page->y = axes[0];
    page->other_ys = axes + 1;
    page->most_columns = 1;
    page->strips = true;
    if (page->panel_count > 1 && settings->format != FORMAT_TEXT)
        page->panel_height = fmax(0.18 * (double)settings->width, 5.5 * line_height(settings));
    if (!page_begin(page))
        return false;
    for (size_t i = 0; i < page->panel_count; i++)
        draw_panel(&progress, panels[i]);
    return true;
}

const struct figure progress_figure = {
    "progress", "the best solution and the bound, against time",
    PAGE_OPTIONS | TAKES_X_SCALE | TAKES_X,
    .table = {"ts-progress", draw,
              .reading = {"visit",
                          {"incumbent", "bound", "f", "gap", "best_h", "waiting"},
                          .is_history = true}}};
