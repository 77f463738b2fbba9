/* The inside of a forest, for the files that draw it. */
#ifndef PLOT_FOREST_NODES_H
#define PLOT_FOREST_NODES_H

#include "base/dictionary.h"
#include "plot/forest.h"

#define NO_NODE SIZE_MAX

/* Texts are numbers in the forest's dictionary. */
struct node {
    size_t parent, first_child, last_child, next_sibling;
    uint64_t visit;
    uint32_t depth, action;
    tsb_outcome outcome;
    bool on_path;
    size_t state, edge; /* what the node and the edge into it say */
    size_t numbers;     /* its costs, or its value */
};

/* The nodes of one iteration of one run. As a rule they make one tree. */
struct grove {
    size_t first, count;
    size_t heading;
    bool is_expression;
};

struct forest {
    struct node *nodes;
    size_t node_count, node_capacity, most_nodes;
    struct grove *groves;
    size_t grove_count, grove_capacity;
    struct dictionary texts;

    /* Of the run being read. */
    size_t run_first_node;
    bool starts_grove;
    uint64_t solution_visit;
    uint32_t *solution_actions;
    size_t solution_count, solution_capacity;
};

static inline const char *forest_text(const struct forest *forest, size_t text)
{
    return dictionary_text(&forest->texts, text);
}

#endif
