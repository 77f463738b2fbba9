/* For forest.c: gives a forest's nodes their boards, which forest_board then reads. */
#ifndef FIGURE_FOREST_BOARDS_H
#define FIGURE_FOREST_BOARDS_H

#include "figure/forest.h"

/* For a new node of a built-in puzzle: reads its board from its state, or replays its action and
 * fills in its state too. Fails only for lack of memory. */
MUST_CHECK bool find_board(struct forest *forest, const struct iteration_tree *tree,
                           const struct board_rules *rules, struct forest_node *node);

/* For the trees of a finished run, from `first_tree` on: takes the user's states for boards if
 * every one reads as a board, one move from its parent's. Fails only for lack of memory. */
MUST_CHECK bool recognise_boards(struct forest *forest, size_t first_tree);

#endif
