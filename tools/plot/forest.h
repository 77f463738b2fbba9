/* The search trees of a trace, held in memory so that they can be drawn. */
#ifndef PLOT_FOREST_H
#define PLOT_FOREST_H

#include "base/buffer.h"

#include <tsb.h>

/* What to select from the input. */
enum { FOREST_SELECTION = TSB_ALL_COLUMNS | TSB_ALL_EVENTS | TSB_PATHS };

/* How much a node shows. The first suits the detail to the width of the widest tree. */
enum detail { DETAIL_AUTO, DETAIL_FULL, DETAIL_ORDER, DETAIL_DOTS };

struct forest;

/* Adding more than `most_nodes` fails with a pointer to ts-filter. NULL on failure. */
MUST_CHECK struct forest *forest_new(size_t most_nodes);

/* Takes every item of the input in turn, and ignores those that it has no use for. */
MUST_CHECK bool forest_add(struct forest *forest, const tsb_item *item);

size_t forest_size(const struct forest *forest);

/* Whether the run is the evaluation of a game or expression tree. */
bool is_evaluation(const tsb_run *run);

struct tree_look {
    enum detail detail;
    const char *title; /* or NULL */
    bool grey;
};

/* Appends one Graphviz graph, with a headed tree for each iteration of each run. */
MUST_CHECK bool forest_write_styled_dot(const struct forest *forest, struct tree_look look,
                                        struct buffer *dot);

MUST_CHECK static inline bool forest_write_dot(const struct forest *forest, enum detail detail,
                                               struct buffer *dot)
{
    return forest_write_styled_dot(forest, (struct tree_look){.detail = detail}, dot);
}

/* Appends the trees as indented text, a node a line. */
MUST_CHECK bool forest_write_outline(const struct forest *forest, struct buffer *text);

/* Accepts NULL. */
void forest_free(struct forest *forest);

#endif
