/* The figures that are plain curves. */
#include "plot/chart.h"
#include "plot/figures.h"

#include <math.h>

enum { LEAST_TREND = 3, FEW_METHODS = 7 };
static const double MOST_TREND_POINTS = 40;

static const struct series *largest_series(const struct sheet *sheet)
{
    const struct series *largest = sheet->series;
    double most = 0;
    for (size_t i = 0; i < sheet->count; i++) {
        double total = 0;
        for (size_t j = 0; j < sheet->series[i].count; j++)
            total += sheet->series[i].data[j].y;
        if (total > most) {
            most = total;
            largest = &sheet->series[i];
        }
    }
    return largest;
}

/* Pruning seldom bites near the root, so the first half of the climb shows the growth of the
 * whole tree. This is the least-squares slope of its logarithm. */
static void fit_model(const struct series *series, struct model *model)
{
    size_t peak = 0;
    for (size_t i = 0; i < series->count; i++)
        peak = series->data[i].y > series->data[peak].y ? i : peak;
    size_t last = peak < 2 ? 0 : peak < 4 ? 2 : peak / 2;
    double n = (double)last + 1, x = 0, y = 0, xx = 0, xy = 0;
    for (const struct datum *at = series->data; at <= series->data + last; at++) {
        x += at->x - model->first;
        y += log(at->y);
        xx += (at->x - model->first) * (at->x - model->first);
        xy += (at->x - model->first) * log(at->y);
    }
    double slope = (n * xy - x * y) / (n * xx - x * x);
    if (!(exp(slope) > 1.1 && exp(slope) < 1e9))
        return;
    model->factor = exp(slope);
    model->start = exp((y - slope * x) / n);
    snprintf(model->name, sizeof model->name, "growth by b = %.3g, fitted to depths %g to %g",
             model->factor, model->first, series->data[last].x);
}

static struct model choose_model(const struct sheet *sheet)
{
    const struct series *largest = largest_series(sheet);
    struct model model = {sheet->settings->model, largest->data[0].y, largest->data[0].x, ""};
    snprintf(model.name, sizeof model.name, "growth by b = %g", model.factor);
    bool wanted = model.factor == 0 && !sheet->settings->no_model;
    for (size_t i = 0; i < sheet->count; i++)
        wanted &= !is_model(sheet, &sheet->series[i]);
    if (wanted)
        fit_model(largest, &model);
    return model;
}

bool draw_nodes(struct sheet *sheet, struct page *page)
{
    page->x = (struct axis){.title = "depth", .whole = true};
    page->y = (struct axis){.title = "nodes", .whole = true, .log = true};
    return draw_chart(
        &(struct chart){sheet, page, .from_zero = true, .model = choose_model(sheet)});
}

bool draw_branching(struct sheet *sheet, struct page *page)
{
    page->x = (struct axis){.title = "depth", .whole = true};
    page->y = (struct axis){.title = "children per node"};
    return draw_chart(&(struct chart){sheet, page, PANEL_PER_PART, .from_zero = true});
}

bool draw_iterations(struct sheet *sheet, struct page *page)
{
    page->x = (struct axis){.title = "iteration", .whole = true};
    page->y = (struct axis){.title = "visits", .whole = true, .log = true};
    return draw_chart(&(struct chart){sheet, page, .from_zero = true});
}

bool draw_path(struct sheet *sheet, struct page *page)
{
    page->x = (struct axis){.title = "step of the solution", .whole = true};
    page->y = (struct axis){.title = "cost"};
    return draw_chart(&(struct chart){sheet, page, PANEL_PER_NAME, .from_zero = true});
}

static size_t count_places(const struct series *series)
{
    size_t places = 1;
    for (size_t i = 1; i < series->count; i++)
        places += series->data[i].x != series->data[i - 1].x;
    return places;
}

bool has_trend(const struct sheet *sheet)
{
    for (size_t i = 0; i < sheet->count; i++)
        if (count_places(&sheet->series[i]) >= LEAST_TREND)
            return true;
    return false;
}

/* Replaces the points at each x by their mean; if that leaves many, those in each slice of x. */
static void take_means(struct series *series, bool log_x)
{
    struct datum *data = series->data;
    struct axis x = {.log = log_x && data[0].x > 0};
    axis_include(&x, data[0].x);
    axis_include(&x, data[series->count - 1].x);
    axis_pad(&x, 0, 0);
    double slice = (double)count_places(series) > MOST_TREND_POINTS ? 2.0 / MOST_TREND_POINTS : 0;
    size_t kept = 0;
    for (size_t i = 0; i < series->count;) {
        double end = slice > 0 ? axis_value(&x, axis_share(&x, data[i].x) + slice) : data[i].x;
        double n = 0, sum_x = 0, sum_y = 0;
        do {
            n++;
            sum_x += data[i].x;
            sum_y += data[i].y;
        } while (++i < series->count && data[i].x <= end);
        data[kept++] = (struct datum){.x = sum_x / n, .y = sum_y / n};
    }
    series->count = kept;
}

static bool draw_means(struct sheet *sheet, struct page *page, enum arrangement arrangement)
{
    for (size_t i = 0; i < sheet->count; i++)
        take_means(&sheet->series[i], page->x.log);
    return draw_chart(&(struct chart){sheet, page, arrangement, .from_zero = true});
}

bool draw_effort(struct sheet *sheet, struct page *page)
{
    page->x = (struct axis){.title = "length of the solution", .whole = true};
    page->y = (struct axis){.title = "mean nodes generated", .whole = true, .log = true};
    return draw_means(sheet, page, ONE_PANEL);
}

bool draw_pruning(struct sheet *sheet, struct page *page)
{
    page->x = (struct axis){.title = "nodes in the tree", .whole = true, .log = true};
    page->y = (struct axis){.title = "mean nodes visited", .whole = true, .log = true};
    return draw_means(sheet, page, sheet->count <= FEW_METHODS ? ONE_PANEL : PANEL_PER_PART);
}
