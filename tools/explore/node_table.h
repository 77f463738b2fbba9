/* Writes nodes of the tree with all that is known of them: the Cells and Nodes of protocol.md. */
#ifndef EXPLORE_NODE_TABLE_H
#define EXPLORE_NODE_TABLE_H

#include "explore/open_run.h"
#include "explore/value_table.h"
#include "scan/event_expressions.h"

/* Every column of a run but its label, each as an expression. Start from {0}. */
struct run_columns {
    size_t count;
    const char *names[MOST_EVENT_COLUMNS];
    struct expression expressions[MOST_EVENT_COLUMNS];
    struct event_expressions set;
};

/* The run must outlast them. Free them either way. */
MUST_CHECK bool run_columns_bind(struct run_columns *columns, const tsb_run *run);
void run_columns_free(struct run_columns *columns);

/* The arrays of Cells, as members of the object in hand. */
void write_cells(struct json *json, const struct icicle_cell *cells, size_t count);

/* Start from {0}, and free `cells`. */
struct cell_list {
    struct icicle_cell *cells;
    size_t count, capacity;
};

MUST_CHECK bool add_cells(struct cell_list *list, const struct icicle_cell *cells, size_t count);

/* Some nodes, with their columns, states, boards and places. Start from {0}. */
struct node_table {
    struct run_columns columns;
    struct cell_list kept;
    struct value_table values; /* a row for each of those */
};

/* Reads the events of the cells, which must be in preorder, each with all its ancestors. Those
 * above `first_row` serve only to replay states, and are not kept. Free the table either way. */
MUST_CHECK bool node_table_read(struct node_table *table, struct open_run *run,
                                const struct cell_list *list, size_t first_row);

/* Writes Nodes, of the kept cells from `first` up to `end`. */
void write_nodes(struct json *json, const char *name, const struct node_table *table, size_t first,
                 size_t end);

/* Of a kept cell; NULL if it is not known. */
const char *node_state(const struct node_table *table, size_t cell);

void node_table_free(struct node_table *table);

#endif
