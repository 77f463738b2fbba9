/* The instances that each method solved within each effort. */
#include "plot/experiment_reader.h"

#include "base/memory.h"

#include <stdlib.h>

/* $curves has a block for each method, of the effort, the instances solved, and 1 at its end. */
static const char TEMPLATE[] =
    "plot for [i=1:methods * !IS_TEXT] $curves index i - 1 using 1:2 with steps linetype i, "
    "for [i=1:methods] $curves index i - 1 using 1:($3 > 0 ? $2 : NaN) with points linetype i\n";

/* Steps that the eye could not tell apart are drawn as one. */
static bool put_curve(struct page *page, const struct experiment_method *method)
{
    double *efforts = experiment_efforts(method);
    if (!efforts)
        return false;
    page_row(page, method->solved ? fmax(efforts[0], page->x.low) : page->x.low, 0,
             !method->solved);
    for (size_t i = 0; i < method->solved; i++) {
        double effort = fmax(efforts[i], page->x.low);
        bool is_last = i + 1 == method->solved;
        if (i && efforts[i - 1] < effort)
            page_level_marks(page, efforts[i - 1], effort, (double)i);
        if (is_last || floor(2 * page_x(page, effort)) !=
                           floor(2 * page_x(page, fmax(efforts[i + 1], page->x.low))))
            page_row(page, effort, (double)(i + 1), is_last || page->is_text);
    }
    page_break(page);
    free(efforts);
    return true;
}

static bool add_key(struct page *page, const struct experiment_method *method, unsigned pen)
{
    char *key = format_text("%s: %zu of %zu", method->name, method->solved, method->count);
    if (key)
        page_add_key(page, SWATCH_LINE | SWATCH_POINT, pen, key, "");
    free(key);
    return key;
}

static bool draw(void *data, struct page *page)
{
    const struct experiment *experiment = data;
    if (!explain_experiment(page, experiment, true) ||
        !effort_axis(experiment, page->settings->x_scale, &page->x))
        return false;
    if (experiment->method_count > RUN_PENS)
        return fail("%zu methods are too many to tell apart; keep at most %d with --where, or give "
                    "--kind box",
                    experiment->method_count, RUN_PENS);
    page->x.has_zero = false; /* a curve that starts at 0 comes in from the left */
    axis_pad(&page->x, 0.03, 0.03);
    page->y = (struct axis){.title = experiment->ambiguous ? "runs solved" : "instances solved",
                            .whole = true};
    axis_reach(&page->y, 0);
    size_t most = 0;
    for (size_t i = 0; i < experiment->method_count; i++) {
        const struct experiment_method *method = &experiment->methods[i];
        axis_include(&page->y, (double)method->solved);
        most = method->count > most ? method->count : most;
        if (!add_key(page, method, (unsigned)i + 1))
            return false;
    }
    axis_reach(&page->y, (double)most);
    axis_pad(&page->y, 0.02, 0.04);
    if (!experiment_is_balanced(experiment))
        page_warn(page, "the methods were not all run on the same instances");
    page_add_panel(page, "", "");
    if (!page_begin(page))
        return false;
    page_panel(page);
    if (axis_shows(&page->y, (double)most))
        page_guide(page, page->x.low, (double)most, page->x.high, (double)most);
    page_set(page, "methods", (double)experiment->method_count);
    page_begin_data(page, "curves");
    for (size_t i = 0; i < experiment->method_count; i++)
        if (!put_curve(page, &experiment->methods[i]))
            return false;
    page_end_data(page);
    page_draw(page, TEMPLATE);
    return true;
}

static bool suits(const void *data)
{
    const struct experiment *experiment = data;
    return experiment->method_count <= RUN_PENS && experiment->solved &&
           has_many_instances(experiment);
}

const struct figure cactus_figure = {"cactus", "instances solved within each effort",
                                     COMPARISON_OPTIONS | TAKES_X_SCALE,
                                     .rows = {"ts-stat", &experiment_reader, draw, suits}};
