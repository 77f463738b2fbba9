/* Expressions over a trace's events. It finds the columns that they name in each run, be they
 * standard, the run's own or the parent's, and gives them their values a batch at a time.
 *
 *     event_expressions_add(&set, &expression);         each, once
 *     event_expressions_bind(&set, run);                at each run, or input_bind (cli/input.h)
 *     select set.select and set.extras
 *     event_expressions_load(&set, item);               for each EVENTS item
 *     expression_evaluate(&expression, item->batch->count);
 *
 * The standard columns are those that ts-view prints. */
#ifndef SCAN_EVENT_EXPRESSIONS_H
#define SCAN_EVENT_EXPRESSIONS_H

#include "table/expression.h"
#include "tree/nodes.h"

/* Start from {0}. */
struct event_expressions {
    /* Set by binding. If `uses_parents`, every visit of the run must be loaded, in order. */
    unsigned select;
    uint64_t extras;
    bool uses_parents;

    struct expression **expressions;
    size_t count, capacity;
    struct event_column *columns; /* each that any expression needs, once */
    size_t column_count, column_capacity;
    struct node_store visits; /* with the values that their children ask for */
    struct buffer texts;
};

enum { MOST_EVENT_COLUMNS = 11 + TSB_MAX_EXTRAS };

/* Lists the columns that the run's events have, in ts-view's order and without `run`, and returns
 * how many there are. */
size_t event_column_names(const tsb_run *run, const char *names[MOST_EVENT_COLUMNS]);

/* The expression stays the caller's, and must outlast the set. Fails only for lack of memory. */
MUST_CHECK bool event_expressions_add(struct event_expressions *set, struct expression *expression);

/* Whether any name is not that of a standard column of the run. If so, a run with extras_change
 * must be outlined before it is bound. */
bool event_expressions_need_extras(const struct event_expressions *set, const tsb_run *run);

/* Checks every expression against the run. Fails for an unknown name, listing those that it has. */
MUST_CHECK bool event_expressions_bind(struct event_expressions *set, const tsb_run *run);

/* The values last as long as the item's batch, and no longer than until the next call. */
MUST_CHECK bool event_expressions_load(struct event_expressions *set, const tsb_item *item);

void event_expressions_free(struct event_expressions *set);

#endif
