/* One column of a run, or any expression over an event's own columns: its values at the nodes of a
 * layout, and its timeline. Each takes one reading of the whole run, after which any part is quick
 * to get. Whatever fails records why. */
#ifndef FIGURE_RUN_COLUMN_H
#define FIGURE_RUN_COLUMN_H

#include "base/dictionary.h"
#include "figure/timeline.h"
#include "scan/event_expressions.h"
#include "tree/layout.h"

/* Span i is of the 2^shift numbers from first + i * 2^shift. Start from {0}, and free `spans`. */
struct span_grid {
    uint64_t first;
    unsigned shift;
    struct span *spans;
    size_t count;
};

/* Makes no more than `most` empty spans, which is 2 at least, to cover a range that is not empty.
 * They begin a whole number of spans after `origin`, so those of different grids nest. */
MUST_CHECK bool span_grid_cover(struct span_grid *grid, uint64_t origin,
                                struct visit_interval range, size_t most);

/* An expression that is bound to a run. Each thread needs its own. */
struct bound_expression {
    struct expression expression;
    struct event_expressions columns;
};

/* Start from {0}. */
struct run_column {
    struct tree_layout *layout;
    char *text; /* NULL for depth, which has no values since the nodes hold it */
    struct bound_expression bound;
    tsb_type type;

    struct span_grid timeline; /* it has no spans until they are read */

    /* By slot; NULL until they are read. A text is its number in `texts`. */
    int64_t *values;
    bool *missing;
    struct dictionary texts;
};

/* Checks the expression, and reads nothing. Free the column either way. It must not move. */
MUST_CHECK bool run_column_begin(struct run_column *column, struct tree_layout *layout,
                                 const char *text);

/* Leaves it as {0}. */
void run_column_free(struct run_column *column);

void run_column_forget_values(struct run_column *column);

/* Builds the layout, and in the same reading the timeline of a column that is depth. That has
 * `budget` spans at most, as all timelines should. */
MUST_CHECK bool run_column_build_layout(struct run_column *depth, size_t budget);

/* Reads the run for whichever of the two is needed and lacking. */
MUST_CHECK bool run_column_read(struct run_column *column, bool needs_values, size_t budget);

/* Fills in the spans of a grid whose origin is the run's first visit, once the timeline is read. */
MUST_CHECK bool run_column_spans(struct run_column *column, struct span_grid *grid);

/* Gives each node's value, once the values are read. The texts are kept in `texts`. */
MUST_CHECK bool run_column_values(struct run_column *column, const struct laid_nodes *nodes,
                                  tsb_value *values, struct dictionary *texts);

#endif
