/* The figures that are plain curves. */
#include "plot/chart.h"

#include <math.h>
#include <string.h>

/* A run's last iteration stops part-way, at the goal or a limit, so it is used only when it is the
 * only one. Runs that were filtered, or cut short in their only iteration, are never used. */
static bool is_whole(const struct dataset *dataset, const struct series *series)
{
    const struct run_status *status = &dataset->runs[series->run].status;
    bool by_iteration = dataset->stage_column && strcmp(dataset->stage_column, "iteration") == 0;
    bool is_first = series == dataset->series || series[-1].run != series->run;
    bool is_last = series + 1 == dataset->series + dataset->count || series[1].run != series->run;
    if (status->filtered)
        return false;
    return by_iteration && !(is_first && is_last) ? !is_last : !status_cut_short(status);
}

/* NULL if none will do. */
static const struct series *largest_series(const struct dataset *dataset, bool whole_only)
{
    const struct series *largest = NULL;
    double most = 0;
    for (const struct series *at = dataset->series; at < dataset->series + dataset->count; at++) {
        double total = 0;
        for (size_t j = 0; j < at->count; j++)
            total += at->points[j].y;
        if ((!largest || total > most) && (!whole_only || is_whole(dataset, at))) {
            most = total;
            largest = at;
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
        peak = series->points[i].y > series->points[peak].y ? i : peak;
    size_t last = peak < 2 ? 0 : peak < 4 ? 2 : peak / 2;
    double n = (double)last + 1, x = 0, y = 0, xx = 0, xy = 0;
    for (const struct data_point *at = series->points; at <= series->points + last; at++) {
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
             model->factor, model->first, series->points[last].x);
}

static struct model choose_model(const struct dataset *dataset)
{
    const struct series *whole = largest_series(dataset, true);
    const struct data_point *root = (whole ? whole : largest_series(dataset, false))->points;
    struct model model = {dataset->settings->model, root->y, root->x, ""};
    snprintf(model.name, sizeof model.name, "growth by b = %g", model.factor);
    bool wanted = whole && model.factor == 0 && !dataset->settings->no_model;
    for (size_t i = 0; i < dataset->count; i++)
        wanted &= !is_model(dataset, dataset->series[i].run);
    if (!wanted)
        return model;
    fit_model(whole, &model);
    size_t used = strlen(model.name);
    if (dataset->stage_column && strcmp(dataset->stage_column, "iteration") == 0)
        snprintf(model.name + used, sizeof model.name - used, " of iteration %g", whole->stage);
    return model;
}

static bool draw_nodes(struct dataset *dataset, struct page *page)
{
    if (page->settings->model > 0 && page->settings->no_model)
        return fail("--model and --no-model contradict each other; give one");
    page->x = (struct axis){.title = "depth", .whole = true};
    page->y = (struct axis){.title = "nodes", .whole = true, .log = true};
    return draw_chart(&(struct chart){dataset, page, .model = choose_model(dataset)});
}

const struct figure nodes_figure = {
    "nodes", "nodes by depth", CHART_OPTIONS | TAKES_MODEL,
    .table = {"ts-depthcount", draw_nodes,
              .reading = {"depth", {"nodes"}, .staged = true, .thin = true}}};

static bool draw_branching(struct dataset *dataset, struct page *page)
{
    page->x = (struct axis){.title = "depth", .whole = true};
    page->y = (struct axis){.title = "children per node"};
    return draw_chart(&(struct chart){dataset, page, .arrangement = PANEL_PER_PART});
}

const struct figure branching_figure = {"branching", "children per node, by depth", CHART_OPTIONS,
                                        .table = {"ts-branch", draw_branching,
                                                  .reading = {"depth",
                                                              {"branching", "inner_branching"},
                                                              {"all nodes", "expanded nodes only"},
                                                              .staged = true,
                                                              .thin = true}}};

static bool draw_iterations(struct dataset *dataset, struct page *page)
{
    page->x = (struct axis){.title = "iteration", .whole = true};
    page->y = (struct axis){.title = "visits", .whole = true, .log = true};
    return draw_chart(&(struct chart){dataset, page, .arrangement = ONE_PANEL});
}

const struct figure iterations_figure = {
    "iterations", "visits by iteration", CHART_OPTIONS,
    .table = {"ts-stat --by-iteration", draw_iterations,
              .reading = {"iteration", {"visits"}, .thin = true}}};

static bool draw_path(struct dataset *dataset, struct page *page)
{
    page->x = (struct axis){.title = "step of the solution", .whole = true};
    page->y = (struct axis){.title = "cost"};
    return draw_chart(&(struct chart){dataset, page, .arrangement = PANEL_PER_RUN});
}

const struct figure path_figure = {
    "path", "g, h and f along the solution", CHART_OPTIONS,
    .table = {"ts-stat --path", draw_path, .reading = {"step", {"g", "h", "f"}, .thin = true}}};
