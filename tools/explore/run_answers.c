/* The answers about runs as wholes: their list, the outline of one, and its timeline. */
#include "explore/answers.h"

#include "base/text.h"
#include "explore/node_table.h"
#include "scan/search_kind.h"
#include "table/row.h"
#include "tree/solution.h"

#include <string.h>

enum { MOST_MARKS = 10000 }; /* of iterations, and of solutions */

/* ---- The list ---- */

static void write_source(struct json *json, const struct catalogue *catalogue, size_t run)
{
    const struct trace_file *file = &catalogue->files[catalogue->runs[run].file];
    struct buffer command = {0};
    buffer_append_text(&command,
                       *file->operand == '-' && !file->is_stream ? "ts-filter ./" : "ts-filter ");
    buffer_append_shell_word(&command, file->is_stream ? "TRACE.tsb" : file->operand);
    if (file->run_count > 1)
        buffer_printf(&command, " --run-number %zu", run - file->first_run + 1);
    json_take_text(json, "source", &command);
}

static void write_listed_run(struct json *json, const struct catalogue *catalogue, size_t number)
{
    static const char *const names[RUN_TEXTS] = {"label",  "algorithm", "heuristic", "method",
                                                 "domain", "problem",   "reason"};
    const struct listed_run *run = &catalogue->runs[number];
    const tsb_result *result = &run->result;
    json_object(json, NULL);
    json_count(json, "index", number);
    for (enum run_text which = 0; which < RUN_TEXTS; which++)
        json_text(json, names[which], listed_text(catalogue, number, which));
    json_text(json, "status", tsb_ending_name(result->ending));
    json_count(json, "visits", result->visits);
    json_count(json, "expanded", result->expanded);
    json_count(json, "generated", result->has_generated ? result->generated : UINT64_MAX);
    json_count(json, "iterations", result->iterations);
    json_real(json, "cost", result->cost);
    json_count(json, "length", result->has_length ? result->length : UINT64_MAX);
    json_real(json, "seconds", result->has_seconds ? result->seconds : NAN);
    json_count(json, "max_depth", result->max_depth);
    json_bool(json, "filtered", run->filtered);
    json_bool(json, "has_visits", !run->totals_only);
    write_source(json, catalogue, number);
    json_end_object(json);
}

bool answer_runs(struct answer *answer)
{
    const struct catalogue *catalogue = &answer->explorer->catalogue;
    const struct saved_searches *searches = &answer->explorer->searches;
    const uint64_t from = answer->question->from;
    uint64_t count = from < catalogue->run_count ? catalogue->run_count - from : 0;
    count = count < answer->question->count ? count : answer->question->count;
    struct json *json = answer->json;
    json_count(json, "total", catalogue->run_count);
    JSON_ARRAY(json, "searches", searches->count, json_text(json, NULL, searches->items[i]));
    JSON_ARRAY(json, "runs", count, write_listed_run(json, catalogue, from + i));
    return true;
}

/* ---- One run ---- */

static bool write_columns(struct json *json, const tsb_run *run)
{
    struct run_columns columns = {0};
    bool done = run_columns_bind(&columns, run);
    json_array(json, "columns");
    for (size_t i = 0; done && i < columns.count; i++) {
        json_object(json, NULL);
        json_text(json, "name", columns.names[i]);
        json_text(json, "expression", columns.expressions[i].text);
        json_type(json, "type", columns.expressions[i].type);
        json_end_object(json);
    }
    json_end_array(json);
    run_columns_free(&columns);
    return done;
}

enum { MARK_VISIT, MARK_VALUE, MARK_INDEX, MARK_COLUMNS };

static bool add_mark(struct value_table *marks, uint64_t visit, double value, uint64_t index)
{
    size_t row = marks->row_count;
    if (!value_table_grow(marks, row + 1))
        return false;
    if (visit != TSB_NO_VISIT)
        value_table_set(marks, row, MARK_VISIT, TSB_INTEGER, count_value(visit));
    value_table_set(marks, row, MARK_VALUE, TSB_REAL, real_value(value));
    value_table_set(marks, row, MARK_INDEX, TSB_INTEGER, count_value(index));
    return true;
}

/* Reads the run's iterations, and its solutions but the last, passing over its events. */
static bool read_marks(struct run_cursor *cursor, struct value_table *iterations,
                       struct value_table *solutions)
{
    const uint64_t stride = cursor->outline->result->iterations / MOST_MARKS + 1;
    const tsb_item *item = &cursor->item;
    tsb_solution latest = NO_SOLUTION;
    uint64_t iteration_count = 0, solution_count = 0;
    tsb_reader_select(cursor->reader, TSB_SEEK);
    while (item->type != TSB_ITEM_RESULT) {
        if (!cursor_next(cursor))
            return false;
        if (item->type == TSB_ITEM_ITERATION && iteration_count++ % stride == 0 &&
            !add_mark(iterations, item->iteration->first_visit, item->iteration->threshold,
                      item->iteration->index))
            return false;
        if (item->type != TSB_ITEM_SOLUTION)
            continue;
        if (solution_count++ && solution_count <= MOST_MARKS &&
            !add_mark(solutions, latest.visit, latest.cost, 0))
            return false;
        latest = *item->solution;
    }
    return true;
}

static bool write_marks(struct json *json, struct run_cursor *cursor, tsb_solution last)
{
    struct value_table iterations = {.column_count = MARK_COLUMNS}, solutions = iterations;
    const bool is_reported = cursor->outline->solution != NULL;
    json_count(json, "iteration_count", cursor->outline->result->iterations);
    bool done = read_marks(cursor, &iterations, &solutions) &&
                ((!is_reported && last.visit == TSB_NO_VISIT) ||
                 add_mark(&solutions, last.visit, last.cost, 0));
    json_object(json, "iterations");
    write_column(json, "index", &iterations, MARK_INDEX, TSB_INTEGER);
    write_column(json, "first", &iterations, MARK_VISIT, TSB_INTEGER);
    write_column(json, "threshold", &iterations, MARK_VALUE, TSB_REAL);
    json_end_object(json);
    json_object(json, "solutions");
    write_column(json, "visit", &solutions, MARK_VISIT, TSB_INTEGER);
    write_column(json, "cost", &solutions, MARK_VALUE, TSB_REAL);
    json_end_object(json);
    json_count(json, "solution", last.visit);
    value_table_free(&iterations);
    value_table_free(&solutions);
    return done;
}

bool answer_run(struct answer *answer)
{
    static const char *const boards[] = {
        [BOARD_TILES] = "tiles", [BOARD_QUEENS] = "queens", [BOARD_TICTACTOE] = "tictactoe"};
    if (!answer_take_run(answer) || !answer_open_cursor(answer))
        return false;
    const struct run_extent *extent = run_index_extent(answer->run->index);
    const struct run_states *states = &answer->run->states;
    const tsb_run *run = &answer->run->cursor->run;
    struct json *json = answer->json;
    json_count(json, "width", extent->visits);
    json_count(json, "first", extent->visits ? extent->numbers.first : TSB_NO_VISIT);
    json_count(json, "last", extent->visits ? extent->numbers.end - 1 : TSB_NO_VISIT);
    json_count(json, "most_depth", extent->most_depth);
    json_bool(json, "depth_first", extent->is_depth_first);
    json_bool(json, "has_depths", run_has_depths(run));
    JSON_ARRAY(json, "outcomes", TSB_OUTCOME_COUNT,
               json_text(json, NULL, tsb_outcome_name((tsb_outcome)i)));
    json_text(json, "board", boards[states->board.kind]);
    json_bool(json, "has_map", states->has_map);
    json_bool(json, "replayed", states->replay != NULL);
    return write_columns(json, run) && write_marks(json, answer->cursor, answer->run->solution);
}

/* ---- The timeline ---- */

bool answer_timeline(struct answer *answer)
{
    const struct question *question = answer->question;
    const bool is_depth = !question->column || strcmp(question->column, "depth") == 0;
    const struct bucket_request request = {
        {question->first, question->last + 1}, question->bins, is_depth ? NULL : question->column};
    struct buckets bins;
    if (!answer_take_run(answer) || !run_index_timeline(answer->run->index, &request, &bins))
        return false;
    struct json *json = answer->json;
    const struct span *spans = bins.spans;
    json_count(json, "first", bins.first);
    json_count(json, "step", bins.step);
    JSON_ARRAY(json, "count", bins.count, json_count(json, NULL, spans[i].count));
    JSON_ARRAY(json, "least", bins.count,
               json_real(json, NULL, spans[i].count ? spans[i].least : NAN));
    JSON_ARRAY(json, "greatest", bins.count,
               json_real(json, NULL, spans[i].count ? spans[i].greatest : NAN));
    JSON_ARRAY(json, "mean", bins.count,
               json_real(json, NULL, spans[i].count ? spans[i].sum / (double)spans[i].count : NAN));
    return true;
}
