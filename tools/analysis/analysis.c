#include "analysis/analysis.h"

#include "cli/input.h"

struct driver {
    struct analysis *analysis;
    struct report report;
    bool has_reported;
};

static bool report_runs(struct driver *driver, const char *label)
{
    driver->report.label = label;
    driver->has_reported = true;
    bool done = driver->analysis->kind->report(driver->analysis, &driver->report);
    report_reset(&driver->report);
    return done;
}

/* Only the columns that analyses read are carried over. */
static tsb_batch slice(const tsb_batch *batch, size_t first, size_t count)
{
    return (tsb_batch){
        .count = count,
        .depth = batch->depth ? batch->depth + first : NULL,
        .outcome = batch->outcome ? batch->outcome + first : NULL,
        .g = batch->g ? batch->g + first : NULL,
        .h = batch->h ? batch->h + first : NULL,
    };
}

static bool add_visits(struct driver *driver, const tsb_batch *batch, uint64_t iteration)
{
    struct report *report = &driver->report;
    for (size_t first = 0, count; first < batch->count; first += count) {
        uint64_t part = report->split == SPLIT_ITERATIONS ? iteration : 0;
        count = batch->count - first;
        if (report->split == SPLIT_SNAPSHOTS) {
            uint64_t room = report->every - report->visits % report->every;
            part = report->visits / report->every;
            count = count < room ? count : room;
        }
        tsb_batch visits = slice(batch, first, count);
        if (!driver->analysis->kind->add(driver->analysis, &visits, part))
            return false;
        report->visits += count;
    }
    return true;
}

static bool end_run(struct driver *driver, const tsb_result *result)
{
    driver->report.runs++;
    driver->report.cut_short += result->ending == TSB_LIMIT || result->ending == TSB_INTERRUPTED;
    return !driver->analysis->kind->end_run || driver->analysis->kind->end_run(driver->analysis);
}

static bool gather(struct driver *driver, const tsb_item *item)
{
    const struct analysis_kind *kind = driver->analysis->kind;
    switch (item->type) {
    case TSB_ITEM_RUN:
        return report_add_commands(&driver->report, item->commands);
    case TSB_ITEM_EVENTS:
        return add_visits(driver, item->batch, item->iteration->index);
    case TSB_ITEM_SOLUTION:
        return !kind->add_solution || kind->add_solution(driver->analysis, item->solution);
    case TSB_ITEM_RESULT:
        return end_run(driver, item->result);
    default:
        return true;
    }
}

static bool drive(struct driver *driver, struct input *input)
{
    tsb_item item;
    while (input_next(input, &item)) {
        if (item.type == TSB_ITEM_END)
            return driver->has_reported || report_runs(driver, POOL_LABEL);
        if (!gather(driver, &item))
            return fail_in("%s: run %s", input_name(input), item.run->label);
        if (item.type != TSB_ITEM_RESULT || driver->report.pooled)
            continue;
        driver->report.recorded_label = input_recorded_label(input);
        if (!report_runs(driver, item.run->label))
            return false;
    }
    return false;
}

static bool analyse_input(struct tool *tool, struct analysis *analysis, struct grouping grouping)
{
    if (grouping.by_iteration && grouping.every)
        return fail("--by-iteration and --every divide a run in different ways; choose one");
    struct driver driver = {
        .analysis = analysis,
        .report = {.tool = tool,
                   .layout = &analysis->kind->layout,
                   .pooled = grouping.pool,
                   .every = grouping.every,
                   .split = grouping.every          ? SPLIT_SNAPSHOTS
                            : grouping.by_iteration ? SPLIT_ITERATIONS
                                                    : SPLIT_NONE},
    };
    unsigned select = analysis->select & ~(grouping.every ? (unsigned)TSB_ANY_ORDER : 0);
    struct input *input =
        input_open(tool, (struct input_request){ACCEPT_TRACES, select, .needs_visits = true});
    if (!input)
        return false;
    bool done = drive(&driver, input);
    input_close(input);
    report_free(&driver.report);
    return done;
}

bool analyse(struct tool *tool, struct analysis *analysis, struct grouping grouping)
{
    if (!analysis)
        return false;
    bool done = analyse_input(tool, analysis, grouping);
    analysis->kind->free(analysis);
    return done;
}
