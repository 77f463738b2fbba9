/* Mean effort against the size of the problem, as a curve for each method. */
#include "plot/chart.h"

#include "base/memory.h"

#include <stdlib.h>
#include <string.h>

enum { LEAST_TREND = 3, FEW_METHODS = 7 };
static const double MOST_TREND_POINTS = 40;

static size_t count_places(const struct series *series)
{
    size_t places = 1;
    for (size_t i = 1; i < series->count; i++)
        places += series->points[i].x != series->points[i - 1].x;
    return places;
}

/* Whether some series has enough different x to show a trend. */
static bool has_trend(const struct dataset *dataset)
{
    for (size_t i = 0; i < dataset->count; i++)
        if (count_places(&dataset->series[i]) >= LEAST_TREND)
            return true;
    return false;
}

/* Replaces the points at each x by their mean; if that leaves many, those in each slice of x. */
static void take_means(struct series *series, bool log_x)
{
    struct data_point *data = series->points;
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
        data[kept++] = (struct data_point){.x = sum_x / n, .y = sum_y / n};
    }
    series->count = kept;
}

static bool draw_means(struct dataset *dataset, struct page *page, enum arrangement arrangement)
{
    bool log_x = is_log_scale(page->settings->x_scale, page->x.log);
    for (size_t i = 0; i < dataset->count; i++)
        take_means(&dataset->series[i], log_x);
    return draw_chart(&(struct chart){dataset, page, .arrangement = arrangement});
}

/* What is known of one method. Its first run comes to stand for them all. */
struct pool {
    size_t run, runs, solved;
    struct series *series; /* NULL until a run is solved */
};

/* A run that was stopped with a solution in hand has a length, but not its whole effort. */
static bool is_solved(const struct run_status *status)
{
    return status_runs(status) == status->runs[TSB_SOLVED] + status->runs[TSB_UNKNOWN];
}

static bool move_points(struct series *to, struct series *from)
{
    if (!RESERVE(to->points, to->capacity, to->count + from->count))
        return false;
    memcpy(to->points + to->count, from->points, from->count * sizeof *from->points);
    to->count += from->count;
    from->count = 0;
    return true;
}

static bool has_place(const struct series *series, double x)
{
    for (size_t i = 0; i < series->count; i++)
        if (series->points[i].x == x)
            return true;
    return false;
}

/* In a table with no methods, "astar/manhattan-2" is kept apart, since it may have another weight.
 * But `ts-gen --distance` reuses names for each distance. A repeat whose runs all have one new
 * length is such a set, and joins the first curve, where it is averaged with nothing else. */
static bool join_repeat(struct dataset *dataset, struct pool *pools, struct pool *repeat)
{
    const struct table_run *run = &dataset->runs[repeat->run];
    const char *method = dataset_text(dataset, run->method);
    if (!run->method_is_inferred || repeat->solved < 2 || count_places(repeat->series) > 1)
        return true;
    char *name = format_text("%.*s", (int)length_before_repeat(method), method);
    size_t found = name ? dictionary_find(&dataset->texts, name) : NOT_IN_DICTIONARY;
    free(name);
    struct pool *first = found == NOT_IN_DICTIONARY ? NULL : &pools[found];
    if (!first || !first->solved || has_place(first->series, repeat->series->points[0].x))
        return !has_failed();
    first->runs += repeat->runs;
    first->solved += repeat->solved;
    repeat->runs = repeat->solved = 0;
    return move_points(first->series, repeat->series);
}

static bool name_pool(struct dataset *dataset, const struct pool *pool)
{
    struct table_run *run = &dataset->runs[pool->run];
    const char *method = dataset_text(dataset, run->method);
    char *title = pool->solved == pool->runs
                      ? copy_text(method)
                      : format_text("%s%s%zu of %zu runs solved", method, *method ? ": " : "",
                                    pool->solved, pool->runs);
    bool done = title && dictionary_add(&dataset->texts, title, &run->title);
    free(title);
    run->is_partly_solved = pool->solved < pool->runs;
    run->is_left_out = !pool->solved;
    run->status = (struct run_status){0};
    run->method = run->title;
    return done;
}

static bool set_filtered_apart(struct dataset *dataset, struct table_run *run)
{
    char *name = name_with_status(dataset_text(dataset, run->method),
                                  &(struct run_status){.filtered = run->status.filtered});
    bool done = name && dictionary_add(&dataset->texts, name, &run->method);
    free(name);
    return done;
}

static bool fill_pools(struct dataset *dataset, struct pool *pools)
{
    for (size_t i = dataset->labels.taken.count; i-- > 0;) {
        pools[dataset->runs[i].method].run = i;
        pools[dataset->runs[i].method].runs++;
    }
    for (struct series *at = dataset->series; at < dataset->series + dataset->count; at++) {
        struct pool *pool = &pools[dataset->runs[at->run].method];
        if (!is_solved(&dataset->runs[at->run].status)) {
            at->count = 0;
            continue;
        }
        pool->solved++;
        at->run = pool->run;
        if (!pool->series)
            pool->series = at;
        else if (!move_points(pool->series, at))
            return false;
    }
    return true;
}

/* Turns the series of ts-stat's runs into one for each method, of its solved runs. */
static bool pool_methods(struct dataset *dataset)
{
    for (size_t i = 0; i < dataset->labels.taken.count; i++)
        if (!set_filtered_apart(dataset, &dataset->runs[i]))
            return false;
    size_t count = dataset->texts.count, kept = 0;
    struct pool *pools = allocate(count, sizeof *pools);
    bool done = pools && fill_pools(dataset, pools);
    for (size_t i = 0; done && i < count; i++)
        done = !pools[i].runs || join_repeat(dataset, pools, &pools[i]);
    for (size_t i = 0; done && i < count; i++)
        done = !pools[i].runs || name_pool(dataset, &pools[i]);
    free(pools);
    for (size_t i = 0; i < dataset->count; i++) {
        sort_series(&dataset->series[i]);
        if (dataset->series[i].count)
            dataset->series[kept++] = dataset->series[i];
        else
            free(dataset->series[i].points);
    }
    dataset->count = kept;
    dataset->empty_runs = 0; /* the legend accounts for them */
    return done;
}

static bool draw_effort(struct dataset *dataset, struct page *page)
{
    bool is_biased = false;
    for (size_t i = 0; i < dataset->labels.taken.count; i++) {
        is_biased |= dataset->runs[i].is_partly_solved;
        if (dataset->runs[i].is_left_out)
            page_note(page, dataset_text(dataset, dataset->runs[i].title));
    }
    if (is_biased)
        page_warn(page, "unsolved runs are in no mean, so the true means may be far higher");
    page->x = (struct axis){.title = "length of the solution", .whole = true};
    page->y = (struct axis){.title = "mean nodes generated", .whole = true, .log = true};
    page->title = is_biased ? "solved runs only" : NULL;
    return draw_means(dataset, page, ONE_PANEL);
}

const struct figure effort_figure = {
    "effort", "mean nodes generated, by the solution's length", CHART_OPTIONS,
    .table = {"ts-stat", draw_effort, {"length", .y = {"generated"}}, pool_methods, has_trend}};

static bool draw_pruning(struct dataset *dataset, struct page *page)
{
    page->x = (struct axis){.title = "nodes in the tree", .whole = true, .log = true};
    page->y = (struct axis){.title = "mean nodes visited", .whole = true, .log = true};
    return draw_means(dataset, page, dataset->count <= FEW_METHODS ? ONE_PANEL : PANEL_PER_PART);
}

const struct figure pruning_figure = {
    "pruning", "mean nodes visited, by the tree's size", CHART_OPTIONS,
    .table = {"ts-evaltree",
              draw_pruning,
              {"nodes", {"visited"}, .name = {"prune", "range"}, .part = "reorder"},
              .suits = has_trend}};
