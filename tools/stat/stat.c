#include "stat/stat.h"

#include "base/buffer.h"
#include "base/memory.h"
#include "base/number.h"
#include "cli/input.h"
#include "cli/table.h"

#include <stdlib.h>

struct step {
    double g, h;
    uint32_t action;
    size_t state; /* where its text starts */
};

struct reporter {
    struct tool *tool;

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

/* ---- A row for each run ---- */

static const tsb_column run_columns[] = {
    {"run", TSB_TEXT},          {"problem", TSB_TEXT},       {"algorithm", TSB_TEXT},
    {"heuristic", TSB_TEXT},    {"outcome", TSB_TEXT},       {"cost", TSB_REAL},
    {"length", TSB_INTEGER},    {"iterations", TSB_INTEGER}, {"visits", TSB_INTEGER},
    {"expanded", TSB_INTEGER},  {"generated", TSB_INTEGER},  {"reexpanded", TSB_INTEGER},
    {"max_depth", TSB_INTEGER}, {"bstar", TSB_REAL},         {"seconds", TSB_REAL}};

static bool report_run(struct reporter *reporter, const tsb_item *item)
{
    if (item->type != TSB_ITEM_RESULT)
        return true;
    const tsb_run *run = item->run;
    const tsb_result *result = item->result;
    bool has_bstar = result->has_generated && result->has_length;
    const tsb_value row[COUNT_OF(run_columns)] = {
        text_value(run->label),
        text_value(run->problem.name),
        text_value(run->algorithm),
        text_value(run->heuristic),
        text_value(tsb_ending_name(result->ending)),
        real_value(result->cost),
        count_if(result->has_length, result->length),
        count_value(result->iterations),
        count_value(result->visits),
        count_value(result->expanded),
        count_if(result->has_generated, result->generated),
        count_if(result->has_reexpanded, result->reexpanded),
        count_if(result->visits > 0, result->max_depth),
        real_value(has_bstar ? effective_branching(result->generated, result->length) : NAN),
        real_value(result->has_seconds ? result->seconds : NAN)};
    return table_row(reporter->tool, row);
}

/* ---- A row for each iteration ---- */

static const tsb_column iteration_columns[] = {{"run", TSB_TEXT},
                                               {"iteration", TSB_INTEGER},
                                               {"threshold", TSB_REAL},
                                               {"visits", TSB_INTEGER},
                                               {"growth", TSB_REAL}};

/* `end` is the number of the visit after it. That is all that a run without events can tell,
 * but in a filtered run it would count the visits that were removed. */
static bool end_iteration(struct reporter *reporter, const tsb_run *run, uint64_t end)
{
    if (!reporter->in_iteration)
        return true;
    uint64_t first = reporter->iteration.first_visit;
    if (run->totals_only)
        reporter->visits = end > first ? end - first : 0;
    uint64_t before = reporter->previous_visits;
    const tsb_value row[COUNT_OF(iteration_columns)] = {
        text_value(run->label), count_value(reporter->iteration.index),
        real_value(reporter->iteration.threshold), count_value(reporter->visits),
        real_value(before ? (double)reporter->visits / (double)before : NAN)};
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
        return end_iteration(reporter, item->run, item->result->visits);
    if (item->type != TSB_ITEM_ITERATION)
        return true;
    /* A filter may have removed the iteration before. */
    bool follows =
        reporter->in_iteration && item->iteration->index == reporter->iteration.index + 1;
    if (!end_iteration(reporter, item->run, item->iteration->first_visit))
        return false;
    reporter->previous_visits = follows ? reporter->visits : 0;
    reporter->visits = 0;
    reporter->iteration = *item->iteration;
    reporter->in_iteration = true;
    return true;
}

/* ---- A row for each step of the solution ---- */

static const tsb_column path_columns[] = {
    {"run", TSB_TEXT}, {"step", TSB_INTEGER}, {"action", TSB_TEXT}, {"g", TSB_REAL},
    {"h", TSB_REAL},   {"f", TSB_REAL},       {"state", TSB_TEXT}};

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

static bool write_path(struct reporter *reporter, const tsb_run *run)
{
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
            text_value(reporter->states.bytes + step->state)};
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
    return item->type != TSB_ITEM_RESULT || write_path(reporter, item->run);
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
    [REPORT_ITERATIONS] =
        {{.name = "iterations", iteration_columns, COUNT_OF(iteration_columns)},
         {.accept = ACCEPT_TRACES, .select = TSB_DEPTH, .needs_visits = true, .takes_totals = true},
         report_iteration},
    [REPORT_PATH] = {{.name = "path", path_columns, COUNT_OF(path_columns)},
                     {.accept = ACCEPT_TRACES, .select = TSB_PATHS},
                     report_path},
};

static bool report_all(struct reporter *reporter, const struct report_kind *kind,
                       struct input *input)
{
    bool begun = false;
    for (tsb_item item; input_next(input, &item);) {
        if (item.type == TSB_ITEM_END)
            return begun || table_begin(reporter->tool, &kind->table, item.commands);
        if (item.type == TSB_ITEM_RUN &&
            !(begun = table_begin(reporter->tool, &kind->table, item.commands)))
            return false;
        if (!kind->take(reporter, &item))
            return false;
    }
    return false;
}

bool write_report(struct tool *tool, enum report report)
{
    struct reporter reporter = {.tool = tool};
    struct input *input = input_open(tool, kinds[report].request);
    bool done = input && report_all(&reporter, &kinds[report], input);
    input_close(input);
    free(reporter.steps);
    buffer_free(&reporter.states);
    return done;
}
