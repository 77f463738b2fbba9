/* The words and colours for a forest's nodes, which every view of a tree shares. Texts are
 * appended raw: the caller wraps and escapes them. */
#ifndef FIGURE_NODE_LOOK_H
#define FIGURE_NODE_LOOK_H

#include "figure/forest.h"

/* The first five are the outcomes of a visit. */
enum look {
    LOOK_EXPANDED,
    LOOK_CUTOFF,
    LOOK_LEAF,
    LOOK_DUPLICATE,
    LOOK_GOAL,
    LOOK_WAITING,
    LOOK_REPLACED,
    LOOK_REJECTED,
    LOOK_REDUNDANT,
    LOOK_BETTER, /* in a local search, than the state that it stands on */
    LOOK_NO_BETTER,
    LOOK_SKIPPED,
    LOOK_CUTS_OFF, /* see game_facts */
    LOOK_COUNT
};

/* Fills are tints of Okabe and Ito's colours, and outlines say the same without colour. */
struct look_style {
    const char *word, *meaning;
    const char *fill, *dot, *grey;
    const char *outline; /* Graphviz's word */
    bool is_round, is_faded;
};

extern const struct look_style LOOK_STYLES[LOOK_COUNT];

#define AT_THE_END (NEVER - 1) /* as a step */

enum look look_at(const struct forest *forest, const struct iteration_tree *tree, size_t index,
                  uint32_t step);

/* Whether to say that the node is a cheaper path to a state that was known. */
bool shows_improvement(const struct forest *forest, const struct iteration_tree *tree, size_t index,
                       uint32_t step);

/* The run's name, its iteration if it has more than one, and a game's chosen move once that is
 * known. */
void append_tree_heading(struct buffer *text, const struct forest *forest,
                         const struct iteration_tree *tree, uint32_t step);

/* Whole numbers in full, others to six digits, and infinity as its sign. */
void append_number(struct buffer *text, double number);

/* A search node's costs after that step: "140+253=393" or, briefly, "393". If only one is known or,
 * briefly, the search goes by only one, it is named, as in "h=3". */
void append_costs(struct buffer *text, const struct iteration_tree *tree,
                  const struct forest_node *node, uint32_t step, bool briefly);

/* What the move to the node cost; NaN if that is not known or means nothing. */
double move_cost(const struct forest *forest, const struct iteration_tree *tree,
                 const struct forest_node *node);

/* The move to the node: its name or, under chance, its probability. */
void append_move(struct buffer *text, const struct forest *forest,
                 const struct iteration_tree *tree, size_t index);

/* What is known of a game node's value: "= 3" and "at most 2" or, briefly, "3" and "≤2". */
void append_value(struct buffer *text, const struct game_facts *game, bool briefly);

/* Whether the node's alpha and beta are known, and had any bearing on its search. */
bool shows_window(const struct forest *forest, const struct iteration_tree *tree, size_t index);

void append_window(struct buffer *text, const struct game_facts *game, const char *separator);

/* All that is known of a node in a finished tree but its number and its look, with `separator`
 * before each part. */
void append_description(struct buffer *text, const struct forest *forest,
                        const struct iteration_tree *tree, size_t index, char separator,
                        bool briefly);

#endif
