#include "stat/stat.h"

#include "base/buffer.h"
#include "base/interrupt.h"
#include "base/memory.h"
#include "base/number.h"
#include "base/text.h"
#include "cli/input.h"
#include "cli/progress.h"
#include "scan/history.h"
#include "scan/method.h"
#include "stat/held_table.h"
#include "stat/heuristic_quality.h"
#include "stat/solution_path.h"

#include <stdlib.h>
#include <string.h>

struct step {
    double g, h;
    uint32_t action;
    size_t state; /* where its text starts */
};

struct found_solution {
    uint64_t visit;
    double seconds, cost;
};

struct reporter {
    struct input *input;
    struct held_table table;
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

    /* All the run's solutions */
    struct found_solution *solutions, latest; /* the second is of the latest visit */
    size_t solution_count, solution_capacity;
    bool counts_goals; /* it reports none, so its goals stand for them */
    struct search_kind kind;

    struct heuristic_quality quality;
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
    return held_row(&reporter->table, row);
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
    return held_row(&reporter->table, row);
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

static bool write_path(struct reporter *reporter, const tsb_run *run, const tsb_result *result)
{
    struct run_status status = status_of_run(run, result);
    char text[STATUS_ROOM];
    status_text(&status, text);
    if (reporter->step_count == 0)
        notice("run %s has no solution path", run->label);
    for (size_t i = 0; i < reporter->step_count; i++) {
        const struct step *step = &reporter->steps[i];
        char number[NUMBER_ROOM + 1];
        const tsb_value row[COUNT_OF(path_columns)] = {
            text_value(run->label),
            count_value(i),
            text_value(action_name(run, step->action, number)),
            real_value(step->g),
            real_value(step->h),
            real_value(step->g + step->h),
            text_value(reporter->states.bytes + step->state),
            text_value(reporter->method),
            text_value(text)};
        if (!held_row(&reporter->table, row))
            return false;
    }
    reporter->step_count = 0;
    return true;
}

static bool report_path(struct reporter *reporter, const tsb_item *item)
{
    if (item->type == TSB_ITEM_RUN)
        return input_require_depths(reporter->input, item->run);
    if (item->type == TSB_ITEM_SOLUTION)
        return keep_path(reporter, item->solution);
    return item->type != TSB_ITEM_RESULT || write_path(reporter, item->run, item->result);
}

/* ---- A row for each solution ---- */

static const tsb_column solution_columns[] = {
    {"run", TSB_TEXT},  {"solution", TSB_INTEGER}, {"visit", TSB_INTEGER}, {"seconds", TSB_REAL},
    {"cost", TSB_REAL}, {"method", TSB_TEXT},      {"status", TSB_TEXT}};

static bool look_for_solutions(struct reporter *reporter, const tsb_item *item)
{
    reporter->latest = (struct found_solution){TSB_NO_VISIT, NAN, NAN};
    reporter->kind = search_kind_of(item->run);
    return input_counts_goals(reporter->input, item, &reporter->counts_goals);
}

static bool add_solution(struct reporter *reporter, struct found_solution found)
{
    if (!RESERVE(reporter->solutions, reporter->solution_capacity, reporter->solution_count + 1))
        return false;
    reporter->solutions[reporter->solution_count++] = found;
    return true;
}

static bool take_goals(struct reporter *reporter, const tsb_batch *batch)
{
    const double *costs = reporter->kind.only_bounds ? batch->h : batch->g;
    for (size_t i = reporter->counts_goals ? 0 : batch->count - 1; i < batch->count; i++) {
        struct found_solution *latest = &reporter->latest;
        *latest = (struct found_solution){batch->visit[i], batch->time ? batch->time[i] : NAN,
                                          costs ? costs[i] : NAN};
        if (!reporter->counts_goals || batch->outcome[i] != TSB_GOAL)
            continue;
        size_t count = reporter->solution_count;
        double best = count ? reporter->solutions[count - 1].cost : NAN;
        if (!(reporter->kind.maximises ? latest->cost <= best : latest->cost >= best) &&
            !add_solution(reporter, *latest))
            return false;
    }
    return true;
}

/* A solution that names no visit is placed at the latest, unless a filter may have removed that. */
static bool take_solution(struct reporter *reporter, const tsb_item *item)
{
    struct found_solution found = reporter->latest;
    uint64_t visit = item->solution->visit;
    if (visit != found.visit && (visit != TSB_NO_VISIT || item->run->filtered))
        found = (struct found_solution){visit, NAN, NAN};
    found.cost = item->solution->cost;
    if (visit < reporter->latest.visit && item->run->columns & TSB_TIME && !item->run->filtered &&
        !is_own_search(item->commands)) {
        const tsb_batch *batch;
        tsb_reader *reader = input_reader(reporter->input);
        tsb_seek(reader, visit);
        if (!input_check(reporter->input, tsb_read_events(reader, &batch, NULL)))
            return false;
        found.seconds = batch && batch->visit[0] == visit ? batch->time[0] : NAN;
    }
    return add_solution(reporter, found);
}

static bool report_solutions(struct reporter *reporter, const tsb_item *item)
{
    if (item->type == TSB_ITEM_EVENTS)
        return item->batch->count == 0 || take_goals(reporter, item->batch);
    if (item->type == TSB_ITEM_SOLUTION)
        return take_solution(reporter, item);
    if (item->type != TSB_ITEM_RESULT)
        return true;
    struct run_status status = status_of_run(item->run, item->result);
    char text[STATUS_ROOM];
    status_text(&status, text);
    for (size_t i = 0; i < reporter->solution_count; i++) {
        const struct found_solution *found = &reporter->solutions[i];
        const tsb_value row[COUNT_OF(solution_columns)] = {
            text_value(item->run->label),
            count_value(i),
            count_if(found->visit != TSB_NO_VISIT, found->visit),
            real_value(found->seconds),
            real_value(found->cost),
            text_value(reporter->method),
            text_value(text)};
        if (!held_row(&reporter->table, row))
            return false;
    }
    return true;
}

/* ---- A row for each run, on its heuristic ---- */

static const tsb_column heuristic_columns[] = {{"run", TSB_TEXT},
                                               {"h_start", TSB_REAL},
                                               {"cost", TSB_REAL},
                                               {"h_ratio", TSB_REAL},
                                               {"before_last_layer", TSB_INTEGER},
                                               {"avoidable", TSB_INTEGER},
                                               {"longest_stall", TSB_INTEGER},
                                               {"method", TSB_TEXT},
                                               {"status", TSB_TEXT}};

static bool report_heuristic(struct reporter *reporter, const tsb_item *item)
{
    struct heuristic_quality *quality = &reporter->quality;
    quality_take(quality, item, &reporter->finder);
    if (item->type != TSB_ITEM_RESULT)
        return true;
    struct run_status status = status_of_run(item->run, item->result);
    char text[STATUS_ROOM];
    const tsb_value row[COUNT_OF(heuristic_columns)] = {
        text_value(item->run->label),
        real_value(quality->h_start),
        real_value(item->result->cost),
        real_value(quality->h_ratio),
        count_if(quality->has_layers, quality->before_last_layer),
        count_if(quality->has_avoidable, quality->avoidable),
        count_if(quality->has_stalls, quality->longest_stall),
        text_value(reporter->method),
        text_value(status_text(&status, text))};
    return held_row(&reporter->table, row);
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
                     {.accept = ACCEPT_TRACES, .select = TSB_PATHS},
                     report_path},
    [REPORT_SOLUTIONS] = {{.name = "solutions", solution_columns, COUNT_OF(solution_columns)},
                          {.accept = ACCEPT_TRACES,
                           .select = TSB_OUTCOME | TSB_VISIT | TSB_G | TSB_H | TSB_TIME,
                           .needs_visits = true,
                           .takes_totals = true},
                          report_solutions},
    [REPORT_HEURISTIC] = {{.name = "heuristic", heuristic_columns, COUNT_OF(heuristic_columns)},
                          {.accept = ACCEPT_TRACES,
                           .select = TSB_OUTCOME | TSB_VISIT | TSB_G | TSB_H | TSB_PATHS,
                           .needs_visits = true,
                           .takes_totals = true},
                          report_heuristic},
};

/* All of an item's reading: a path that the run did not store is given as `*found`. */
static bool read_item(struct reporter *reporter, enum stat_report report, tsb_item *item,
                      const tsb_solution **found)
{
    *found = NULL;
    if (!input_next(reporter->input, item))
        return false;
    if (report == REPORT_SOLUTIONS && item->type == TSB_ITEM_RUN)
        return look_for_solutions(reporter, item);
    return report == REPORT_ITERATIONS || report == REPORT_SOLUTIONS ||
           path_finder_take(&reporter->finder, item, found);
}

static bool begin_run(struct reporter *reporter, const tsb_item *item)
{
    reporter->method = input_method(reporter->input);
    reporter->cuts = slice_of(item->run->filtered, item->commands).cuts;
    reporter->in_iteration = false;
    reporter->step_count = reporter->solution_count = 0;
    return held_begin(&reporter->table, item->commands);
}

/* Reads to the next TSB_ITEM_END. On failure, `*is_unreadable` says whether the input is at fault.
 */
static bool report_all(struct reporter *reporter, enum stat_report report, bool *is_unreadable)
{
    for (;;) {
        tsb_item item;
        const tsb_solution *found;
        if ((*is_unreadable = !read_item(reporter, report, &item, &found)))
            return false;
        /* Each of these shows that the stream before it was whole. */
        if ((item.type == TSB_ITEM_STREAM || item.type == TSB_ITEM_END) &&
            !held_release(&reporter->table))
            return false;
        if (item.type == TSB_ITEM_END)
            return input_files_left(reporter->input) ||
                   held_ensure(&reporter->table, item.commands);
        if (item.type == TSB_ITEM_RUN && !begin_run(reporter, &item))
            return false;
        if (found) {
            tsb_item solved = {.type = TSB_ITEM_SOLUTION, .run = item.run, .solution = found};
            if (!kinds[report].take(reporter, &solved))
                return false;
        }
        if (!kinds[report].take(reporter, &item))
            return false;
    }
}

/* Prints the recorded failure, and gives the file a row in place of those that were held. */
static bool report_damage(struct reporter *reporter, const char *path)
{
    const tsb_table *table = reporter->table.table;
    tsb_value row[COUNT_OF(run_columns)]; /* the widest */
    progress_clear();
    fprintf(stderr, "%s: %s\n", reporter->table.tool->name, failure_text());
    clear_failure();
    held_discard(&reporter->table);
    for (size_t i = 0; i < table->column_count; i++) {
        bool tells_end =
            is_among(table->columns[i].name, (const char *[]){"outcome", "status", NULL});
        row[i] = text_value(i == 0 ? path : tells_end ? "damaged" : NULL);
    }
    return held_begin(&reporter->table, "") && held_row(&reporter->table, row) &&
           held_release(&reporter->table);
}

static bool report_each_file(struct reporter *reporter, enum stat_report report, bool *met_damage)
{
    while (input_files_left(reporter->input)) {
        const char *path;
        bool is_unreadable = true;
        if (input_next_file(reporter->input, &path) && report_all(reporter, report, &is_unreadable))
            continue;
        if (!is_unreadable || interrupted() || ends_with(failure_text(), "out of memory") ||
            !report_damage(reporter, path))
            return false;
        *met_damage = true;
    }
    return true;
}

bool write_report(struct tool *tool, struct stat_settings settings, bool *met_damage)
{
    const struct report_kind *kind = &kinds[settings.report];
    struct input_request request = kind->request;
    request.file_by_file = settings.keeps_going;
    struct reporter reporter = {.input = input_open(tool, request),
                                .table = {tool, &kind->table, .holds = settings.keeps_going}};
    reporter.finder = (struct path_finder){reporter.input, .selection = request.select,
                                           .finds_all = settings.report == REPORT_HEURISTIC};
    bool is_unreadable;
    bool done = reporter.input &&
                (settings.keeps_going ? report_each_file(&reporter, settings.report, met_damage)
                                      : report_all(&reporter, settings.report, &is_unreadable));
    path_finder_free(&reporter.finder);
    input_close(reporter.input);
    held_free(&reporter.table);
    free(reporter.steps);
    free(reporter.solutions);
    buffer_free(&reporter.states);
    return done;
}
