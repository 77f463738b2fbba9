#include "explore/node_table.h"

#include "base/memory.h"
#include "table/row.h"

#include <stdlib.h>

/* The columns of a table's values. The run's own follow. */
enum { NODE_STATE, NODE_BOARD, NODE_PLACE, NODE_COLUMNS };

bool run_columns_bind(struct run_columns *columns, const tsb_run *run)
{
    struct buffer text = {0};
    bool done = true;
    columns->count = event_column_names(run, columns->names);
    for (size_t i = 0; done && i < columns->count; i++) {
        text.size = 0;
        append_column_name(&text, columns->names[i]);
        done = expression_parse(&columns->expressions[i], buffer_text(&text)) &&
               event_expressions_add(&columns->set, &columns->expressions[i]);
    }
    buffer_free(&text);
    return done && event_expressions_bind(&columns->set, run);
}

void run_columns_free(struct run_columns *columns)
{
    event_expressions_free(&columns->set);
    for (size_t i = 0; i < columns->count; i++)
        expression_free(&columns->expressions[i]);
}

bool add_cells(struct cell_list *list, const struct icicle_cell *cells, size_t count)
{
    if (!RESERVE(list->cells, list->capacity, list->count + count))
        return false;
    for (size_t i = 0; i < count; i++)
        list->cells[list->count++] = cells[i];
    return true;
}

void write_cells(struct json *json, const struct icicle_cell *cells, size_t count)
{
    JSON_ARRAY(json, "position", count, json_count(json, NULL, cells[i].position));
    JSON_ARRAY(json, "size", count, json_count(json, NULL, cells[i].size));
    JSON_ARRAY(json, "visit", count, json_count(json, NULL, cells[i].visit));
    JSON_ARRAY(json, "row", count, json_count(json, NULL, cells[i].row));
    JSON_ARRAY(json, "outcome", count, json_count(json, NULL, cells[i].outcome));
    JSON_ARRAY(json, "counted", count, json_count(json, NULL, cells[i].is_counted));
}

/* ---- Reading the events ---- */

struct wanted_node {
    uint64_t visit, parent;
    size_t cell; /* among those kept, or NOT_KEPT */
};

#define NOT_KEPT SIZE_MAX

struct node_reading {
    struct node_table *table;
    struct open_run *run;
    struct wanted_node *wanted; /* by visit, so that each comes after its parent */
    size_t count;
    tsb_subset *subset;
};

static int compare_visits(const void *one, const void *other)
{
    const struct wanted_node *a = one, *b = other;
    return (a->visit > b->visit) - (a->visit < b->visit);
}

/* A node of row 0 may have a parent that a filter removed, which only the trace can name. */
static bool find_lost_parent(struct run_cursor *cursor, struct wanted_node *node)
{
    const tsb_batch *batch;
    tsb_reader_select(cursor->reader, TSB_SEEK | TSB_PARENT);
    if (!cursor_check(cursor, tsb_seek(cursor->reader, node->visit)) ||
        !cursor_check(cursor, tsb_read_events(cursor->reader, &batch, NULL)))
        return false;
    node->parent = batch ? batch->parent[0] : TSB_NO_VISIT;
    return true;
}

static bool list_wanted(struct node_reading *reading, const struct cell_list *list,
                        size_t first_row)
{
    struct cell_list *kept = &reading->table->kept;
    uint64_t *latest = allocate(list->count, sizeof *latest); /* by row */
    bool done = latest && (reading->wanted = allocate(list->count, sizeof *reading->wanted));
    for (size_t i = 0; done && i < list->count; i++) {
        const struct icicle_cell *cell = &list->cells[i];
        const size_t place = cell->row < first_row ? NOT_KEPT : kept->count;
        done = add_cells(kept, cell, place != NOT_KEPT);
        if (cell->visit == TSB_NO_VISIT)
            continue;
        latest[cell->row] = cell->visit;
        if (place == NOT_KEPT && !reading->run->states.replay)
            continue;
        struct wanted_node *node = &reading->wanted[reading->count++];
        *node = (struct wanted_node){cell->visit, cell->row ? latest[cell->row - 1] : TSB_NO_VISIT,
                                     place};
        if (!cell->row && reading->run->cursor->run.columns & TSB_PARENT)
            done = done && find_lost_parent(reading->run->cursor, node);
    }
    free(latest);
    if (done)
        qsort(reading->wanted, reading->count, sizeof *reading->wanted, compare_visits);
    return done;
}

static bool keep_state(struct node_reading *reading, size_t cell, tsb_batch event,
                       uint64_t iteration)
{
    struct run_states *states = &reading->run->states;
    struct value_table *values = &reading->table->values;
    if (!run_states_fill(states, &event, iteration))
        return false;
    const char *state = event.state ? event.state[0] : "";
    value_table_set(values, cell, NODE_STATE, TSB_TEXT, text_value(state));
    size_t start = values->texts.size;
    append_board(states, state, &values->texts);
    value_table_end_text(values, cell, NODE_BOARD, start);
    start = values->texts.size;
    bool done = append_place(states, &event, 0, &values->texts);
    value_table_end_text(values, cell, NODE_PLACE, start);
    return done;
}

static bool take_event(void *context, size_t which, const tsb_item *found, size_t row)
{
    struct node_reading *reading = context;
    struct run_columns *columns = &reading->table->columns;
    const struct wanted_node *node = &reading->wanted[which];
    tsb_batch event = *tsb_subset_range(reading->subset, found->run, found->batch, row, 1);
    tsb_item item = *found;
    event.parent = &node->parent;
    item.batch = &event;
    if (node->cell == NOT_KEPT)
        return run_states_fill(&reading->run->states, &event, item.iteration->index);
    if (!event_expressions_load(&columns->set, &item))
        return false;
    for (size_t i = 0; i < columns->count; i++) {
        const tsb_vector *values = expression_evaluate(&columns->expressions[i], 1);
        if (!values)
            return false;
        value_table_set(&reading->table->values, node->cell, NODE_COLUMNS + i, values->type,
                        tsb_vector_value(values, 0));
    }
    return keep_state(reading, node->cell, event, item.iteration->index);
}

bool node_table_read(struct node_table *table, struct open_run *run, const struct cell_list *list,
                     size_t first_row)
{
    struct node_reading reading = {table, run, .subset = tsb_subset_new()};
    uint64_t *visits = allocate(list->count, sizeof *visits);
    bool done = visits && (reading.subset || fail("out of memory")) &&
                run_columns_bind(&table->columns, &run->cursor->run) &&
                list_wanted(&reading, list, first_row);
    for (size_t i = 0; done && i < reading.count; i++)
        visits[i] = reading.wanted[i].visit;
    table->values.column_count = NODE_COLUMNS + table->columns.count;
    unsigned select = table->columns.set.select | run_states_restart(&run->states, false);
    done = done && value_table_grow(&table->values, table->kept.count) &&
           run_index_read(run->index, visits, reading.count, select & ~(unsigned)TSB_PARENT,
                          take_event, &reading);
    free(visits);
    free(reading.wanted);
    tsb_subset_free(reading.subset);
    return done;
}

void write_nodes(struct json *json, const char *name, const struct node_table *table, size_t first,
                 size_t end)
{
    struct value_table rows = table->values;
    rows.row_count = end - first;
    if (rows.row_count)
        rows.values += first * rows.column_count;
    json_object(json, name);
    write_cells(json, rows.row_count ? table->kept.cells + first : NULL, rows.row_count);
    JSON_ARRAY(
        json, "columns", table->columns.count,
        write_column(json, NULL, &rows, NODE_COLUMNS + i, table->columns.expressions[i].type));
    write_column(json, "state", &rows, NODE_STATE, TSB_TEXT);
    write_column(json, "board", &rows, NODE_BOARD, TSB_TEXT);
    write_column(json, "place", &rows, NODE_PLACE, TSB_TEXT);
    json_end_object(json);
}

const char *node_state(const struct node_table *table, size_t cell)
{
    tsb_value state = value_table_get(&table->values, cell, NODE_STATE, TSB_TEXT);
    return state.missing ? NULL : state.text;
}

void node_table_free(struct node_table *table)
{
    run_columns_free(&table->columns);
    value_table_free(&table->values);
    free(table->kept.cells);
}
