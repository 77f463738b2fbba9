/* The spread of each method's effort, as a box. */
#include "plot/box_chart.h"
#include "plot/experiment_reader.h"

static bool draw(void *data, struct page *page)
{
    const struct experiment *experiment = data;
    if (!explain_experiment(page, experiment, false) ||
        !effort_axis(experiment, page->settings->y_scale, &page->y))
        return false;
    if (!experiment_is_balanced(experiment))
        page_warn(page, "the methods were not all run on the same instances");
    page->x.title = "";
    struct box_set set = {0};
    bool done = boxes_of_methods(&set, experiment) && draw_boxes(page, &set);
    box_set_free(&set);
    return done;
}

static bool suits(const void *data)
{
    return has_many_instances(data);
}

const struct figure method_boxes_figure = {"box", "the spread of each method's effort",
                                           COMPARISON_OPTIONS | TAKES_Y_SCALE,
                                           .rows = {"ts-stat", &experiment_reader, draw, suits}};
