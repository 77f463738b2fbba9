#include "container/records.h"

enum {
    RUN_FILTERED = 1,
    RUN_TOTALS_ONLY = 2,
    RUN_TYPED = 4,
    RUN_EXTRAS_CHANGE = 8,
    RUN_GAINS_COLUMNS = 16
};
enum { HAS_GENERATED = 1, HAS_REEXPANDED = 2, HAS_SECONDS = 4, HAS_LENGTH = 8 };

/* Reads a count of at most `most`, and makes room for that many items. */
static void *get_list(struct cursor *cursor, struct bytes *list, size_t size, size_t most,
                      size_t *count)
{
    uint64_t claimed = tsb_get_uint(cursor);
    if (claimed > most)
        cursor_fail(cursor, TSB_ERR_LIMIT);
    void *items = tsb_get_scratch(cursor, list, (size_t)claimed, size);
    *count = items ? (size_t)claimed : 0;
    return items;
}

static void put_fields(struct bytes *out, tsb_fields fields)
{
    tsb_put_uint(out, fields.count);
    for (size_t i = 0; i < fields.count; i++) {
        tsb_put_text(out, fields.items[i].name);
        tsb_put_text(out, fields.items[i].value);
    }
}

static tsb_fields get_fields(struct cursor *cursor, struct bytes *list)
{
    size_t count;
    tsb_field *items = get_list(cursor, list, sizeof *items, TSB_MAX_LIST, &count);
    for (size_t i = 0; i < count; i++) {
        items[i].name = tsb_get_text(cursor);
        items[i].value = tsb_get_text(cursor);
    }
    return (tsb_fields){items, count};
}

static void put_names(struct bytes *out, tsb_names names)
{
    tsb_put_uint(out, names.count);
    for (size_t i = 0; i < names.count; i++)
        tsb_put_text(out, names.items[i]);
}

static tsb_names get_names(struct cursor *cursor, struct bytes *list, size_t most)
{
    size_t count;
    const char **items = get_list(cursor, list, sizeof *items, most, &count);
    for (size_t i = 0; i < count; i++)
        items[i] = tsb_get_text(cursor);
    list->size = count * sizeof *items;
    return (tsb_names){items, count};
}

void tsb_put_problem(struct bytes *out, const tsb_problem *problem)
{
    tsb_put_text(out, problem->domain);
    tsb_put_text(out, problem->name);
    put_fields(out, problem->fields);
    tsb_put_uint(out, problem->asset.size);
    tsb_put_uint(out, problem->asset.size ? problem->asset.digest : 0);
}

void tsb_get_problem(struct cursor *cursor, tsb_problem *problem, struct bytes *fields)
{
    problem->domain = tsb_get_text(cursor);
    problem->name = tsb_get_text(cursor);
    problem->fields = get_fields(cursor, fields);
    problem->asset.bytes = NULL;
    problem->asset.size = (size_t)tsb_get_at_most(cursor, INT32_MAX);
    problem->asset.digest = tsb_get_uint(cursor);
}

void tsb_put_run(struct bytes *out, const tsb_run *run)
{
    tsb_put_text(out, run->label);
    tsb_put_text(out, run->algorithm);
    tsb_put_text(out, run->heuristic);
    tsb_put_problem(out, &run->problem);
    put_fields(out, run->settings);
    tsb_put_uint(out, run->seed);
    tsb_put_uint(out, run->search);
    tsb_put_uint(out, run->columns);
    tsb_put_uint(out, (run->filtered ? RUN_FILTERED : 0U) |
                          (run->totals_only ? RUN_TOTALS_ONLY : 0U) |
                          (run->extra_types ? RUN_TYPED : 0U) |
                          (run->extras_change ? RUN_EXTRAS_CHANGE : 0U) |
                          (run->gains_columns ? RUN_GAINS_COLUMNS : 0U));
    put_names(out, run->actions);
    put_names(out, run->extras);
    for (size_t i = 0; run->extra_types && i < run->extras.count; i++)
        tsb_put_uint(out, run->extra_types[i]);
}

void tsb_get_run(struct cursor *cursor, tsb_run *run, struct run_lists *lists)
{
    run->label = tsb_get_text(cursor);
    run->algorithm = tsb_get_text(cursor);
    run->heuristic = tsb_get_text(cursor);
    tsb_get_problem(cursor, &run->problem, &lists->problem_fields);
    run->settings = get_fields(cursor, &lists->settings);
    run->seed = tsb_get_uint(cursor);
    run->search = tsb_get_choice(cursor, TSB_SEARCH_LEARNING);
    run->columns = tsb_get_choice(cursor, TSB_ALL_COLUMNS);
    uint64_t flags = tsb_get_uint(cursor);
    run->filtered = flags & RUN_FILTERED;
    run->totals_only = flags & RUN_TOTALS_ONLY;
    run->actions = get_names(cursor, &lists->actions, TSB_MAX_LIST);
    run->extras_change = flags & RUN_EXTRAS_CHANGE;
    run->gains_columns = run->extras_change && flags & RUN_GAINS_COLUMNS;
    run->extras = get_names(cursor, &lists->extras, TSB_MAX_EXTRAS);
    for (size_t i = 0; i < run->extras.count; i++)
        lists->extra_types[i] = flags & RUN_TYPED ? tsb_get_choice(cursor, TSB_TEXT) : TSB_REAL;
    run->extra_types = flags & (RUN_TYPED | RUN_EXTRAS_CHANGE) ? lists->extra_types : NULL;
    cursor_require(cursor, run->columns & TSB_DEPTH && run->columns & TSB_OUTCOME &&
                               !(run->columns & TSB_EXTRAS) == !run->extras.count);
}

void tsb_put_extra_change(struct bytes *out, size_t position, tsb_column column)
{
    tsb_put_uint(out, position);
    tsb_put_text(out, column.name);
    tsb_put_uint(out, column.type);
}

size_t tsb_get_extra_change(struct cursor *cursor, tsb_column *column)
{
    size_t position = (size_t)tsb_get_at_most(cursor, LAST_CHANGE_POSITION);
    column->name = tsb_get_text(cursor);
    column->type = tsb_get_choice(cursor, TSB_TEXT);
    return position;
}

void tsb_put_iteration(struct bytes *out, const tsb_iteration *iteration)
{
    tsb_put_uint(out, iteration->index);
    tsb_put_uint(out, iteration->first_visit);
    tsb_put_real(out, iteration->threshold);
}

void tsb_get_iteration(struct cursor *cursor, tsb_iteration *iteration)
{
    iteration->index = tsb_get_at_most(cursor, TSB_MAX_COUNT);
    iteration->first_visit = tsb_get_at_most(cursor, TSB_MAX_COUNT);
    iteration->threshold = tsb_get_real(cursor);
}

/* Adding 1 wraps TSB_NO_VISIT and TSB_NO_ACTION round to 0, which takes one byte. */
void tsb_put_solution(struct bytes *out, const tsb_solution *solution)
{
    tsb_put_real(out, solution->cost);
    tsb_put_uint(out, solution->visit + 1);
    tsb_put_uint(out, solution->count);
}

void tsb_get_solution(struct cursor *cursor, tsb_solution *solution)
{
    solution->cost = tsb_get_real(cursor);
    solution->visit = tsb_get_uint(cursor) - 1;
    solution->count = (size_t)tsb_get_at_most(cursor, INT32_MAX);
    solution->path = NULL;
}

void tsb_put_path(struct bytes *out, const tsb_solution *solution)
{
    for (size_t i = 0; i < solution->count; i++) {
        const tsb_waypoint *waypoint = &solution->path[i];
        tsb_put_real(out, waypoint->g);
        tsb_put_real(out, waypoint->h);
        tsb_put_uint(out, (uint32_t)(waypoint->action + 1));
        tsb_put_text(out, waypoint->state);
    }
}

void tsb_get_path(struct cursor *cursor, tsb_solution *solution, struct bytes *waypoints)
{
    enum { SMALLEST_WAYPOINT = 18 };
    cursor_require(cursor, solution->count <= cursor_left(cursor) / SMALLEST_WAYPOINT);
    tsb_waypoint *path = tsb_get_scratch(cursor, waypoints, solution->count, sizeof *path);
    for (size_t i = 0; path && i < solution->count; i++) {
        path[i].g = tsb_get_real(cursor);
        path[i].h = tsb_get_real(cursor);
        path[i].action = (uint32_t)tsb_get_at_most(cursor, UINT32_MAX) - 1;
        path[i].state = tsb_get_text(cursor);
    }
    solution->path = path;
}

void tsb_put_result(struct bytes *out, const tsb_result *result)
{
    tsb_put_uint(out, result->ending);
    tsb_put_text(out, result->reason);
    tsb_put_uint(out, (result->has_generated ? HAS_GENERATED : 0U) |
                          (result->has_reexpanded ? HAS_REEXPANDED : 0U) |
                          (result->has_seconds ? HAS_SECONDS : 0U) |
                          (result->has_length ? HAS_LENGTH : 0U));
    tsb_put_uint(out, result->iterations);
    tsb_put_uint(out, result->visits);
    tsb_put_uint(out, result->expanded);
    tsb_put_uint(out, result->max_depth);
    tsb_put_uint(out, result->has_generated ? result->generated : 0);
    tsb_put_uint(out, result->has_reexpanded ? result->reexpanded : 0);
    tsb_put_uint(out, result->has_length ? result->length : 0);
    tsb_put_real(out, result->cost);
    tsb_put_real(out, result->has_seconds ? result->seconds : 0);
}

void tsb_get_result(struct cursor *cursor, tsb_result *result)
{
    result->ending = tsb_get_choice(cursor, TSB_ENDING_COUNT - 1);
    result->reason = tsb_get_text(cursor);
    uint64_t flags = tsb_get_uint(cursor);
    result->has_generated = flags & HAS_GENERATED;
    result->has_reexpanded = flags & HAS_REEXPANDED;
    result->has_seconds = flags & HAS_SECONDS;
    result->has_length = flags & HAS_LENGTH;
    result->iterations = tsb_get_uint(cursor);
    result->visits = tsb_get_uint(cursor);
    result->expanded = tsb_get_uint(cursor);
    result->max_depth = (uint32_t)tsb_get_at_most(cursor, UINT32_MAX);
    result->generated = tsb_get_uint(cursor);
    result->reexpanded = tsb_get_uint(cursor);
    result->length = tsb_get_uint(cursor);
    result->cost = tsb_get_real(cursor);
    result->seconds = tsb_get_real(cursor);
}

void tsb_put_table(struct bytes *out, const tsb_table *table)
{
    tsb_put_text(out, table->name);
    tsb_put_uint(out, table->column_count);
    for (size_t i = 0; i < table->column_count; i++) {
        tsb_put_text(out, table->columns[i].name);
        tsb_put_uint(out, table->columns[i].type);
    }
    put_fields(out, table->fields);
}

void tsb_get_table(struct cursor *cursor, tsb_table *table, struct table_lists *lists)
{
    table->name = tsb_get_text(cursor);
    tsb_column *columns = get_list(cursor, &lists->columns, sizeof *columns, TSB_MAX_TABLE_COLUMNS,
                                   &table->column_count);
    for (size_t i = 0; i < table->column_count; i++) {
        columns[i].name = tsb_get_text(cursor);
        columns[i].type = tsb_get_choice(cursor, TSB_TEXT);
    }
    table->columns = columns;
    table->fields = get_fields(cursor, &lists->fields);
    cursor_require(cursor, table->column_count > 0);
}

void tsb_put_value(struct bytes *out, tsb_type type, const tsb_value *value)
{
    tsb_put_uint(out, !value->missing);
    if (value->missing)
        return;
    if (type == TSB_INTEGER)
        tsb_put_int(out, value->integer);
    else if (type == TSB_REAL)
        tsb_put_real(out, value->real);
    else
        tsb_put_text(out, value->text);
}

tsb_value tsb_get_value(struct cursor *cursor, tsb_type type)
{
    if (!tsb_get_at_most(cursor, 1))
        return (tsb_value){.missing = true};
    if (type == TSB_INTEGER)
        return (tsb_value){.integer = tsb_get_int(cursor)};
    if (type == TSB_REAL)
        return (tsb_value){.real = tsb_get_real(cursor)};
    return (tsb_value){.text = tsb_get_text(cursor)};
}
