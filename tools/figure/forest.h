/* The search trees of a trace, one for each iteration of each run, held whole so that they can be
 * drawn. Select FOREST_SELECTION, give forest_add every item, and then read the nodes or write
 * them as Graphviz's DOT. */
#ifndef FIGURE_FOREST_H
#define FIGURE_FOREST_H

#include "base/dictionary.h"
#include "tree/nodes.h"

enum { FOREST_SELECTION = TSB_ALL_COLUMNS | TSB_ALL_EVENTS | TSB_PATHS };

#define NO_NODE SIZE_MAX

/* A visit, or a node that was skipped. Parents come before their children. */
struct forest_node {
    size_t parent, first_child, last_child, next_sibling;
    uint64_t visit;
    uint32_t depth, action;
    tsb_outcome outcome;
    bool on_path;
    size_t state, edge, numbers; /* texts: `edge` is the action or probability that led here */
    double probability;          /* in a game tree, of a child of a chance node */
};

/* The nodes of one iteration. A filter may have left them with several roots. */
struct iteration_tree {
    size_t first, count;
    size_t heading; /* a text: the run's label and status, and the iteration */
    uint64_t iteration;
    double threshold;
    bool is_expression;
};

struct forest {
    struct forest_node *nodes;
    size_t node_count, node_capacity, most_nodes;
    struct iteration_tree *trees;
    size_t tree_count, tree_capacity;
    struct dictionary texts;

    /* Of the run being read. */
    struct node_store visits;
    size_t run_first_tree;
    bool starts_tree;
    uint64_t solution_visit;
    uint32_t *solution_actions;
    size_t solution_count, solution_capacity;
};

/* An empty forest, for forest_free to release. NULL on failure. */
MUST_CHECK struct forest *forest_new(size_t most_nodes);

/* Takes each item of a trace in turn. Past `most_nodes` it fails, and points to ts-filter. */
MUST_CHECK bool forest_add(struct forest *forest, const tsb_item *item);

/* Accepts NULL. */
void forest_free(struct forest *forest);

static inline const char *forest_text(const struct forest *forest, size_t text)
{
    return dictionary_text(&forest->texts, text);
}

/* Whether the run is the evaluation of a game or expression tree. */
bool is_evaluation(const tsb_run *run);

/* Labels each operator of a whole evaluation with what the leaves that were read prove of its
 * value: "= 3", "at most 2" or "at least 5". Fails only for lack of memory. */
MUST_CHECK bool label_game_values(struct forest *forest, const struct iteration_tree *tree,
                                  const tsb_run *run);

/* How much a node shows. DETAIL_AUTO suits that to the widest tree. */
enum detail { DETAIL_AUTO, DETAIL_FULL, DETAIL_ORDER, DETAIL_DOTS };

struct tree_look {
    enum detail detail;
    const char *title;      /* or NULL */
    const char *attributes; /* more of Graphviz's, for the whole graph; or NULL */
    bool grey;
};

/* Appends one graph, with a heading over each tree. Fails only for lack of memory. */
MUST_CHECK bool forest_write_styled_dot(const struct forest *forest, struct tree_look look,
                                        struct buffer *dot);

MUST_CHECK static inline bool forest_write_dot(const struct forest *forest, enum detail detail,
                                               struct buffer *dot)
{
    return forest_write_styled_dot(forest, (struct tree_look){.detail = detail}, dot);
}

#endif
