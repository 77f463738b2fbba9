/* Depth against time, or for local search h against time, in a panel for each run. */
#include "plot/figure.h"

#include "base/memory.h"
#include "figure/timeline.h"
#include "scan/search_kind.h"

#include <math.h>
#include <stdlib.h>

enum { USUAL_PANELS = 8, MOST_MARKS = 130 };

/* $depths has the visit, the least, greatest and mean value around it. */
static const char TEMPLATE[] =
    "if (IS_TEXT) {\n"
    "plot for [i=0:(is_long ? 40 : -1)] $depths using 1:($2 + ($3 - $2) * i / 40) with points "
    "linetype RANGE, "
    "for [i=0:(|$iterations| ? 40 : -1)] $iterations using 1:($2 + ($3 - $2) * i / 40) "
    "with points linetype GUIDE, "
    "for [i=1:has_best] $best with lines linetype PATH, "
    "for [i=is_long:0] $depths using 1:4 with lines linetype 1, "
    "$depths using 1:4 with points linetype MIDDLE, "
    "for [i=1:|$solution|] $solution with points linetype GOAL\n"
    "} else {\n"
    "plot for [i=1:is_long] $depths using 1:2:3 with filledcurves linetype RANGE fillstyle solid, "
    "for [i=1:2 * is_long] $depths using 1:i + 1 with lines linetype RANGE, "
    "for [i=1:(|$iterations| > 0)] $iterations using 1:2:(0):($3 - $2) with vectors nohead "
    "linetype GUIDE, "
    "for [i=1:has_best] $best with lines linetype PATH, "
    "$depths using 1:4 with lines linetype MIDDLE linewidth 0.9, "
    "for [i=1:has_marks] $depths using 1:4 with points linetype MIDDLE, "
    "for [i=1:|$solution|] $solution with points linetype GOAL pointsize 1.1 * POINT\n"
    "}\n";

struct timelines {
    struct timeline *runs[MOST_PANELS];
    char *names[MOST_PANELS];
    bool maximises[MOST_PANELS];
    bool follows_h;
    bool has_trials; /* rather than restarts */
    size_t count, limit;
    size_t seen; /* runs with visits, drawn or not */
};

static void *start(const struct plot_settings *settings)
{
    struct timelines *timelines = allocate(1, sizeof *timelines);
    if (timelines)
        timelines->limit = page_panel_limit(settings, SIZE_MAX, USUAL_PANELS);
    return timelines;
}

static void *start_climbs(const struct plot_settings *settings)
{
    struct timelines *timelines = start(settings);
    if (timelines)
        timelines->follows_h = true;
    return timelines;
}

static unsigned select_for_run(const void *state, const tsb_run *run)
{
    const struct timelines *timelines = state;
    if (timelines->count == timelines->limit)
        return 0;
    return timelines->follows_h ? TSB_H | (run->columns & TSB_VISIT) : timeline_selection(run);
}

static bool add(void *state, const tsb_item *item)
{
    struct timelines *timelines = state;
    if (timelines->count == timelines->limit) {
        timelines->seen += item->type == TSB_ITEM_RESULT && item->result->visits;
        return true;
    }
    struct timeline **line = &timelines->runs[timelines->count];
    if (item->type == TSB_ITEM_RUN) {
        if (timelines->follows_h && !(item->run->columns & TSB_H))
            return fail("run %s has no h; try --kind time, or name a column with --y",
                        item->run->label);
        timelines->maximises[timelines->count] = search_kind_of(item->run).maximises;
        timelines->has_trials |= item->run->search != TSB_SEARCH_LOCAL;
        free(*line); /* a run with no visits */
        *line = allocate(1, sizeof **line);
    }
    if (!*line)
        return false;
    bool has_h = timelines->follows_h && item->type == TSB_ITEM_EVENTS;
    timeline_add_values(*line, item, has_h ? item->batch->h : NULL);
    if (item->type != TSB_ITEM_RESULT || !(*line)->length)
        return true;
    struct run_status status = status_of_run(item->run, item->result);
    timelines->seen++;
    return (timelines->names[timelines->count++] = name_with_status(item->run->label, &status));
}

static void release(void *state)
{
    struct timelines *timelines = state;
    for (size_t i = 0; i < MOST_PANELS; i++) {
        free(timelines->runs[i]);
        free(timelines->names[i]);
    }
    free(timelines);
}

static bool shows_iteration(const struct timeline *line, size_t index)
{
    return line->iteration_count <= MOST_ITERATIONS && index < line->iteration_count &&
           line->iterations[index] > line->start && timeline_holds(line, line->iterations[index]);
}

/* A short run is drawn visit by visit. */
static bool is_long(const struct timeline *line, const struct page *page)
{
    uint64_t width = page->settings->width;
    return line->shift || line->length > width / (page->panel_count > 4 ? 2 : 1);
}

static bool begins_iteration(const struct timeline *line, uint64_t visit)
{
    for (size_t i = 0; i < MOST_ITERATIONS; i++)
        if (shows_iteration(line, i) && line->iterations[i] == visit)
            return true;
    return false;
}

/* Rows are the visit, and the least, greatest and mean value, for each column of pixels. A restart
 * is no move, so with `parts_climbs` no line leads to it. */
static void put_values(const struct timeline *line, bool parts_climbs, struct page *page)
{
    size_t used = (size_t)((line->length - 1) >> line->shift) + 1, columns = used;
    double enlargement = fmax(1, (double)line->length / (page->x.high - page->x.low + 1));
    if (is_long(line, page))
        columns = (size_t)fmin((double)used, enlargement * page->box.width /
                                                 (page->is_text ? page->character : 1));
    page_begin_data(page, "depths");
    for (size_t i = 0; i < columns; i++) {
        size_t first = i * used / columns, end = (i + 1) * used / columns;
        struct span span = timeline_span(line, first, end);
        double middle = (ldexp((double)(first + end), (int)line->shift) - 1) / 2;
        if (parts_climbs && !is_long(line, page) && begins_iteration(line, line->start + first))
            buffer_append_char(&page->script, '\n');
        if (span.count)
            page_row(page, (double)line->start + fmin(middle, (double)line->length - 1), span.least,
                     span.greatest, span.sum / (double)span.count);
    }
    page_end_data(page);
}

/* The best value so far stays level, and changes across a span that improves on it. */
static void put_best(const struct timeline *line, bool maximises, struct page *page)
{
    double best = NAN, last = (double)line->start + (double)(line->length - 1);
    page_begin_data(page, "best");
    for (size_t i = 0; i < SPANS; i++) {
        const struct span *span = &line->spans[i];
        double value = maximises ? span->greatest : span->least;
        if (!span->count || (maximises ? value <= best : value >= best))
            continue;
        double before = (double)line->start + ldexp((double)i, (int)line->shift) - 1;
        if (!isnan(best))
            page_row(page, before, best);
        best = value;
        page_row(page, fmin(before + ldexp(1, (int)line->shift), last), best);
    }
    page_row(page, last, best);
    page_end_data(page);
}

/* One climb is its own best so far. */
static bool shows_best(const struct timelines *timelines, size_t run)
{
    return timelines->follows_h && !timelines->has_trials &&
           timelines->runs[run]->iteration_count > 1;
}

/* NaN if there is none to mark, and infinite if its depth is not known. */
static double solution_value(const struct timelines *timelines, size_t run)
{
    const struct timeline *line = timelines->runs[run];
    return !timeline_holds(line, line->solution) ? NAN
           : timelines->follows_h                ? line->solution_value
           : isnan(line->solution_depth)         ? INFINITY
                                                 : line->solution_depth;
}

static void include_visits(struct axis *x, const struct timeline *line)
{
    axis_include(x, (double)line->start);
    axis_include(x, (double)line->start + (double)(line->length - 1));
}

/* The visits were summed up before it was known how long the run would be. */
static void note_coarseness(const struct timelines *timelines, struct page *page)
{
    unsigned shift = 0;
    for (size_t i = 0; i < timelines->count; i++) {
        const struct timeline *line = timelines->runs[i];
        struct axis x = {0};
        include_visits(&x, line);
        limit_axis(&x, &page->settings->x_axis);
        if (line->shift > shift && ldexp(x.high - x.low, -(int)line->shift) <
                                       fmin((double)page->settings->width, SPANS / 4.0))
            shift = line->shift;
    }
    if (shift) {
        page_warn(page, "up to %.0f visits are drawn as one", ldexp(1, (int)shift));
        buffer_append_text(&page->notices, "; ts-filter --visits enlarges a part exactly");
    }
}

static void draw_timeline(const struct timelines *timelines, size_t run, struct page *page)
{
    const struct timeline *line = timelines->runs[run];
    page->x = (struct axis){.title = page->x.title, .whole = true};
    include_visits(&page->x, line);
    axis_pad(&page->x, 0.01, 0.01);
    limit_axis(&page->x, &page->settings->x_axis);
    page_panel(page);
    page_set(page, "is_long", is_long(line, page));
    page_set(page, "has_marks", line->length <= MOST_MARKS);
    page_set(page, "has_best", shows_best(timelines, run));
    put_values(line, timelines->follows_h, page);
    put_best(line, timelines->maximises[run], page);
    page_begin_data(page, "iterations");
    for (size_t i = 0; i < MOST_ITERATIONS; i++)
        if (shows_iteration(line, i))
            page_row(page, (double)line->iterations[i], page->y.low, page->y.high);
    page_end_data(page);
    page_begin_data(page, "solution");
    double solution = solution_value(timelines, run);
    if (!isnan(solution))
        page_row(page, (double)line->solution,
                 timelines->follows_h ? solution : fmin(solution, page->y.high));
    page_end_data(page);
    page_draw(page, TEMPLATE);
}

static void add_keys(const struct timelines *timelines, struct page *page)
{
    bool any_long = false, any_iteration = false, any_solution = false, any_best = false;
    size_t unmarked = 0;
    for (size_t i = 0; i < timelines->count; i++) {
        const struct timeline *line = timelines->runs[i];
        any_long |= is_long(line, page);
        any_solution |= !isnan(solution_value(timelines, i));
        any_best |= shows_best(timelines, i);
        unmarked += line->iteration_count > MOST_ITERATIONS;
        for (size_t j = 0; j < MOST_ITERATIONS; j++)
            any_iteration |= shows_iteration(line, j);
    }
    if (any_long) {
        page_add_key(page, SWATCH_BOX, PEN_RANGE, "least to greatest", "");
        page_add_key(page, SWATCH_LINE, PEN_MIDDLE, "mean", "");
    }
    if (any_iteration)
        page_add_key(page, SWATCH_LINE, PEN_GUIDE,
                     timelines->follows_h && !timelines->has_trials ? "restart" : "new iteration",
                     "");
    if (any_best)
        page_add_key(page, SWATCH_LINE, PEN_PATH, "best so far", "");
    if (unmarked)
        page_notef(page, "%s are not marked where there are more than %d",
                   timelines->follows_h && !timelines->has_trials ? "restarts" : "iterations",
                   MOST_ITERATIONS);
    if (any_solution)
        page_add_key(page, SWATCH_POINT, PEN_GOAL, "solution found", "");
}

static bool draw(void *state, struct page *page)
{
    const struct timelines *timelines = state;
    if (!timelines->count)
        return fail_for_no_visits();
    if (page->settings->format == FORMAT_GIF)
        notice("this GIF is a still; --kind tree, graph or map shows the search growing");
    page->x.title = "visit";
    page->y = (struct axis){.title = timelines->follows_h ? "h" : "depth", .whole = true};
    page->strips = true;
    for (size_t i = 0; i < timelines->count; i++) {
        struct span all = timeline_span(timelines->runs[i], 0, SPANS);
        if (!all.count)
            return fail("run %s has no finite h; try --kind time", timelines->names[i]);
        page->y.whole &= all.least == floor(all.least) && all.greatest == floor(all.greatest);
        axis_include(&page->y, all.least);
        axis_include(&page->y, all.greatest);
        include_visits(&page->x, timelines->runs[i]);
        page_add_panel(page, timelines->names[i], "");
    }
    axis_pad(&page->y, 0.03, 0.06);
    add_keys(timelines, page);
    note_coarseness(timelines, page);
    page_note_omission(page, timelines->count, timelines->seen, "runs");
    if (!page_begin(page))
        return false;
    for (size_t i = 0; i < timelines->count; i++)
        draw_timeline(timelines, i, page);
    return true;
}

static bool wanders(const tsb_run *run)
{
    return (run->search == TSB_SEARCH_LOCAL || run->search == TSB_SEARCH_LEARNING) &&
           (run->columns & TSB_H);
}

/* Depth says more than an h that never changes. */
static bool is_outgrown(const void *state, const tsb_item *item)
{
    const struct timelines *timelines = state;
    if (item->type != TSB_ITEM_RESULT || timelines->count)
        return !wanders(item->run);
    struct span all = timeline_span(timelines->runs[0], 0, SPANS);
    return !all.count || all.least == all.greatest;
}

const struct figure climbs_figure = {
    "climbs", "h against time (the default for local search)", PAGE_OPTIONS | TAKES_PANELS,
    .trace = {TSB_H, start_climbs, add, draw, release, select_for_run, wanders,
              .is_outgrown = is_outgrown}};

const struct figure time_figure = {
    "time", "depth against time (the default)", PAGE_OPTIONS | TAKES_PANELS,
    .trace = {TSB_DEPTH, start, add, draw, release, .select_for_run = select_for_run}};
