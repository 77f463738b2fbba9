#include "stat/stat.h"

#include "base/buffer.h"
#include "base/memory.h"
#include "base/number.h"
#include "cli/input.h"
#include "cli/table.h"
#include "scan/history.h"
#include "scan/method.h"
#include "stat/solution_path.h"

#include <stdlib.h>
#include <string.h>

struct step {
    double g, h;
    uint32_t action;
    size_t state; /* where its text starts */
};

struct reporter {
    struct tool *tool;
    struct path_finder finder;
    const char *method; /* of the current run */
    unsigned cuts;      /* how it was filtered: see scan/history.h */

    /* The iteration being counted */
    bool in_iteration;
    tsb_iteration iteration;
    uint64_t visits, previous_visits;

    /* The latest solution, which a better one may yet replace */
    struct step *steps;
    size_t step_count, step_capacity;
    struct buffer states;
};

static tsb_value count_if(bool known, uint64_t count)
{
    return known ? count_value(count) : missing_value();
}

/* Whether the run ended part-way through an iteration. A depth limit lets it finish. */
static bool was_stopped(const tsb_result *result)
{
    return result->ending == TSB_INTERRUPTED ||
           (result->ending == TSB_LIMIT && strcmp(result->reason, "max-depth") != 0);
}

/* ---- A row for each run ---- */

static const tsb_column run_columns[] = {
    {"run", TSB_TEXT},          {"problem", TSB_TEXT},       {"algorithm", TSB_TEXT},
    {"heuristic", TSB_TEXT},    {"outcome", TSB_TEXT},       {"cost", TSB_REAL},
    {"length", TSB_INTEGER},    {"iterations", TSB_INTEGER}, {"visits", TSB_INTEGER},
    {"expanded", TSB_INTEGER},  {"generated", TSB_INTEGER},  {"reexpanded", TSB_INTEGER},
    {"max_depth", TSB_INTEGER}, {"bstar", TSB_REAL},         {"seconds", TSB_REAL},
    {"method", TSB_TEXT},       {"filtered", TSB_TEXT}};

static bool report_run(struct reporter *reporter, const tsb_item *item)
{
    if (item->type != TSB_ITEM_RESULT)
        return true;
    const tsb_run *run = item->run;
    const tsb_result *result = item->result;
    bool has_depths = run_has_depths(run);
    bool has_length = result->has_length && has_depths;
    bool has_bstar = result->has_generated && has_length && !was_stopped(result);
    const tsb_value row[COUNT_OF(run_columns)] = {
        text_value(run->label),
        text_value(run->problem.name),
        text_value(run->algorithm),
        text_value(run->heuristic),
        text_value(tsb_ending_name(result->ending)),
        real_value(result->cost),
        count_if(has_length, result->length),
        count_value(result->iterations),
        count_value(result->visits),
        count_value(result->expanded),
        count_if(result->has_generated, result->generated),
        count_if(result->has_reexpanded, result->reexpanded),
        count_if(result->visits > 0 && has_depths, result->max_depth),
        real_value(has_bstar ? effective_branching(result->generated, result->length) : NAN),
        real_value(result->has_seconds ? result->seconds : NAN),
        text_value(reporter->method),
        text_value(run->filtered ? "yes" : "no")};
    return table_row(reporter->tool, row);
}

/* ---- A row for each iteration ---- */

static const tsb_column iteration_columns[] = {{"run", TSB_TEXT},       {"iteration", TSB_INTEGER},
                                               {"threshold", TSB_REAL}, {"visits", TSB_INTEGER},
                                               {"growth", TSB_REAL},    {"method", TSB_TEXT},
                                               {"status", TSB_TEXT}};

/* The item is the next iteration, or the run's result. */
static bool end_iteration(struct reporter *reporter, const tsb_item *item)
{
    if (!reporter->in_iteration)
        return true;
    const tsb_run *run = item->run;
    const tsb_result *result = item->type == TSB_ITEM_RESULT ? item->result : NULL;
    /* Numbers are all that a run without events has, but they would count what a filter removed. */
    uint64_t first = reporter->iteration.first_visit;
    uint64_t end = result ? result->visits : item->iteration->first_visit;
    if (run->totals_only)
        reporter->visits = end > first ? end - first : 0;
    uint64_t before = reporter->previous_visits;
    bool has_growth =
        before && !(reporter->cuts & ~(unsigned)CUT_ITERATIONS) && !(result && was_stopped(result));
    struct run_status status = status_of_run(run, result);
    char text[STATUS_ROOM];
    const tsb_value row[COUNT_OF(iteration_columns)] = {
        text_value(run->label),
        count_value(reporter->iteration.index),
        real_value(reporter->iteration.threshold),
        count_value(reporter->visits),
        real_value(has_growth ? (double)reporter->visits / (double)before : NAN),
        text_value(reporter->method),
        text_value(status_text(&status, text))};
    reporter->in_iteration = false;
    return table_row(reporter->tool, row);
}

static bool report_iteration(struct reporter *reporter, const tsb_item *item)
{
    if (item->type == TSB_ITEM_EVENTS)
        reporter->visits += item->batch->count;
    if (item->type == TSB_ITEM_RESULT && !reporter->in_iteration && item->result->visits > 0)
        return fail("run %s does not record its iterations; solve it again without --record none",
                    item->run->label);
    if (item->type == TSB_ITEM_RESULT)
        return end_iteration(reporter, item);
    if (item->type != TSB_ITEM_ITERATION)
        return true;
    /* A filter may have removed the iteration before. */
    bool follows =
        reporter->in_iteration && item->iteration->index == reporter->iteration.index + 1;
    if (!end_iteration(reporter, item))
        return false;
    reporter->previous_visits = follows ? reporter->visits : 0;
    reporter->visits = 0;
    reporter->iteration = *item->iteration;
    reporter->in_iteration = true;
    return true;
}

/* ---- A row for each step of the solution ---- */

static const tsb_column path_columns[] = {
    {"run", TSB_TEXT},   {"step", TSB_INTEGER}, {"action", TSB_TEXT},
    {"g", TSB_REAL},     {"h", TSB_REAL},       {"f", TSB_REAL},
    {"state", TSB_TEXT}, {"method", TSB_TEXT},  {"status", TSB_TEXT}};

static bool keep_path(struct reporter *reporter, const tsb_solution *solution)
{
    if (!RESERVE(reporter->steps, reporter->step_capacity, solution->count))
        return false;
    reporter->step_count = solution->count;
    reporter->states.size = 0;
    for (size_t i = 0; i < solution->count; i++) {
        const tsb_waypoint *point = &solution->path[i];
        reporter->steps[i] =
            (struct step){point->g, point->h, point->action, reporter->states.size};
        buffer_append_text(&reporter->states, point->state);
        buffer_append_char(&reporter->states, '\0');
    }
    return !reporter->states.failed;
}

static const char *name_action(const tsb_run *run, uint32_t action, char number[NUMBER_ROOM])
{
    if (action < run->actions.count)
        return run->actions.items[action];
    *put_unsigned(number, action) = '\0';
    return action == TSB_NO_ACTION ? NULL : number;
}

static bool write_path(struct reporter *reporter, const tsb_run *run, const tsb_result *result)
{
    struct run_status status = status_of_run(run, result);
    char text[STATUS_ROOM];
    status_text(&status, text);
    if (reporter->step_count == 0)
        notice("run %s has no solution path", run->label);
    for (size_t i = 0; i < reporter->step_count; i++) {
        const struct step *step = &reporter->steps[i];
        char number[NUMBER_ROOM];
        const tsb_value row[COUNT_OF(path_columns)] = {
            text_value(run->label),
            count_value(i),
            text_value(name_action(run, step->action, number)),
            real_value(step->g),
            real_value(step->h),
            real_value(step->g + step->h),
            text_value(reporter->states.bytes + step->state),
            text_value(reporter->method),
            text_value(text)};
        if (!table_row(reporter->tool, row))
            return false;
    }
    reporter->step_count = 0;
    return true;
}

static bool report_path(struct reporter *reporter, const tsb_item *item)
{
    if (item->type == TSB_ITEM_SOLUTION)
        return keep_path(reporter, item->solution);
    return item->type != TSB_ITEM_RESULT || write_path(reporter, item->run, item->result);
}

/* ---- The pass over the input ---- */

static const struct report_kind {
    tsb_table table;
    struct input_request request;
    bool (*take)(struct reporter *reporter, const tsb_item *item);
} kinds[] = {
    [REPORT_RUNS] = {{.name = "runs", run_columns, COUNT_OF(run_columns)},
                     {.accept = ACCEPT_TRACES},
                     report_run},
    [REPORT_ITERATIONS] = {{.name = "iterations", iteration_columns, COUNT_OF(iteration_columns)},
                           {.accept = ACCEPT_TRACES,
                            .select = TSB_DEPTH,
                            .needs_visits = true,
                            .takes_totals = true,
                            .notes_filtered = true},
                           report_iteration},
    [REPORT_PATH] = {{.name = "path", path_columns, COUNT_OF(path_columns)},
                     {.accept = ACCEPT_TRACES, .select = TSB_PATHS, .needs_depths = true},
                     report_path},
};

/* A path that the run did not store is reported as if it had been. */
static bool complete_run(struct reporter *reporter, const struct report_kind *kind, tsb_item *item)
{
    if (kind == &kinds[REPORT_ITERATIONS])
        return true;
    tsb_item solved = *item;
    solved.type = TSB_ITEM_SOLUTION;
    return path_finder_take(&reporter->finder, item, &solved.solution) &&
           (!solved.solution || kind->take(reporter, &solved));
}

static bool report_all(struct reporter *reporter, const struct report_kind *kind,
                       struct input *input)
{
    bool begun = false;
    for (tsb_item item; input_next(input, &item);) {
        if (item.type == TSB_ITEM_END)
            return begun || table_begin(reporter->tool, &kind->table, item.commands);
        if (item.type == TSB_ITEM_RUN) {
            reporter->method = input_method(input);
            reporter->cuts = slice_of(item.run->filtered, item.commands).cuts;
            if (!(begun = table_begin(reporter->tool, &kind->table, item.commands)))
                return false;
        }
        if (!complete_run(reporter, kind, &item) || !kind->take(reporter, &item))
            return false;
    }
    return false;
}

bool write_report(struct tool *tool, enum stat_report report)
{
    struct reporter reporter = {.tool = tool};
    struct input *input = input_open(tool, kinds[report].request);
    reporter.finder = (struct path_finder){input, .selection = kinds[report].request.select};
    bool done = input && report_all(&reporter, &kinds[report], input);
    path_finder_free(&reporter.finder);
    input_close(input);
    free(reporter.steps);
    buffer_free(&reporter.states);
    return done;
}
