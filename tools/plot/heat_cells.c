#include "plot/heat_cells.h"

#include "base/memory.h"

#include <math.h>
#include <string.h>

/* From finest to coarsest: the edges in each power of ten. */
static const double LADDERS[][13] = {{1, 1.2, 1.5, 2, 2.5, 3, 4, 5, 6, 7, 8, 9},
                                     {1, 1.5, 2, 3, 4, 5, 7},
                                     {1, 2, 3, 5},
                                     {1, 2, 5},
                                     {1, 3},
                                     {1}};

/* Of whole numbers from 1. False if that takes more than `most` classes. */
static bool climb(struct classes *classes, const double *ladder, const struct axis *axis,
                  size_t most)
{
    *classes = (struct classes){.edges = {fmax(1, ceil(axis->low))}};
    double high = axis->high;
    for (int power = 0;; power++)
        for (const double *rung = ladder; *rung > 0; rung++) {
            double edge = floor(*rung * pow(10, power) + 1e-9);
            if (edge > classes->edges[classes->count])
                classes->edges[++classes->count] = edge;
            if (edge > high || classes->count == most)
                return edge > high && classes->count;
        }
}

void divide(struct classes *classes, const struct axis *axis, double unit, size_t most)
{
    most = most < 2 ? 2 : most > MOST_CLASSES ? MOST_CLASSES : most;
    if (axis->log) {
        for (size_t i = 0; i < COUNT_OF(LADDERS); i++)
            if (climb(classes, LADDERS[i], axis, i + 1 < COUNT_OF(LADDERS) ? most : MOST_CLASSES))
                return;
    }
    unit = fmax(unit, 1e-9 * fmax(fabs(axis->low), fabs(axis->high)));
    double units = round((axis->high - axis->low) / unit) + 1, each = ceil(units / (double)most);
    classes->count = (size_t)ceil(units / each);
    for (size_t i = 0; i <= classes->count; i++)
        classes->edges[i] = axis->low + (double)i * each * unit;
}

/* A value on an edge may have been rounded on its way through text, hence the slack. */
static size_t class_of(const struct classes *classes, double value)
{
    value += 1e-6 * (classes->edges[1] - classes->edges[0]);
    if (value < classes->edges[0] || value >= classes->edges[classes->count])
        return SIZE_MAX;
    size_t low = 0, high = classes->count;
    while (high - low > 1) {
        size_t middle = (low + high) / 2;
        *(classes->edges[middle] <= value ? &low : &high) = middle;
    }
    return low;
}

static double *cell_at(const struct cells *cells, double x, double y)
{
    size_t column = class_of(&cells->x, x), row = class_of(&cells->y, y);
    return column == SIZE_MAX || row == SIZE_MAX ? NULL
                                                 : &cells->counts[row * cells->x.count + column];
}

static void add_panel(const struct dataset *dataset, const struct series *series, struct page *page)
{
    char stage[64] = "";
    if (dataset->stage_column && strcmp(dataset->stage_column, "iteration") == 0)
        snprintf(stage, sizeof stage, "iteration %.0f", series->stage);
    else if (dataset->stage_column)
        snprintf(stage, sizeof stage, "after %s visits", tick_at(series->stage, 6).text);
    if (dataset->stage_column && dataset->labels.taken.count == 1 && !page->settings->title)
        page->title = series_title(dataset, series);
    page_add_panel(page, page->title ? "" : series_title(dataset, series), stage);
    for (const struct data_point *at = series->points; at < series->points + series->count; at++) {
        axis_include(&page->x, at->x);
        axis_include(&page->y, at->y);
    }
}

void cells_choose_panels(struct cells *cells, struct page *page, size_t usual)
{
    const struct dataset *dataset = cells->dataset;
    page->may_animate = true;
    size_t shown = page_panel_limit(dataset->settings, dataset->count,
                                    dataset->settings->format == FORMAT_GIF ? MOST_PANELS : usual);
    if (dataset->settings->frames && dataset->settings->frames < shown)
        shown = dataset->settings->frames;
    for (size_t i = 0; i < shown; i++) {
        cells->panels[i] =
            &dataset->series[dataset->stage_column ? spread(i, shown, dataset->count) : i];
        add_panel(dataset, cells->panels[i], page);
    }
    page_note_omission(page, shown, dataset->count, "panels");
}

void cells_limit_axes(struct page *page)
{
    limit_axis(&page->x, &page->settings->x_axis);
    limit_axis(&page->y, &page->settings->y_axis);
    page->y.low = ceil(page->y.low);
    page->y.high = fmax(page->y.low, floor(page->y.high));
    page->keep_ranges = true;
}

bool choose_interval_scale(struct page *page, double most_linear)
{
    enum scale scale = page->settings->x_scale;
    page->x.log = page->x.low >= 1 && (scale ? scale == SCALE_LOG : page->x.high > most_linear);
    return page->x.log || scale != SCALE_LOG || fail("--x-scale log needs intervals of 1 or more");
}

void cells_gather(struct cells *cells, const struct series *series)
{
    memset(cells->counts, 0, cells->x.count * cells->y.count * sizeof *cells->counts);
    for (const struct data_point *at = series->points; at < series->points + series->count; at++) {
        double *cell = cell_at(cells, at->x, at->y);
        if (cell)
            *cell += at->z;
    }
}

bool cells_measure(struct cells *cells, const struct series *series, struct axis *counts)
{
    if (!cells->counts &&
        !(cells->counts = allocate((size_t)MOST_CLASSES * MOST_CLASSES, sizeof *cells->counts)))
        return false;
    counts->log = counts->whole = true;
    axis_include(counts, 1);
    axis_include(counts, 2);
    cells_gather(cells, series);
    for (size_t i = 0; i < cells->x.count * cells->y.count; i++)
        axis_include(counts, cells->counts[i]);
    return true;
}

double cells_sample(const void *cells, double x, double y)
{
    const double *cell = cell_at(cells, x, y);
    return cell && *cell > 0 ? *cell : NAN;
}
