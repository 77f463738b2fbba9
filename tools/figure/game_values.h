/* What a game's search proved: each node's player, the bounds on its value, and the line of best
 * play. forest.c records the numbers of each event, and has them interpreted when the run ends. */
#ifndef FIGURE_GAME_VALUES_H
#define FIGURE_GAME_VALUES_H

#include "figure/forest.h"

/* A user's run is an engine's if it has the columns alpha and beta, or has a score and names its
 * algorithm as minimax, negamax or alpha-beta. */
enum tree_kind tree_kind_of(const tsb_run *run);

/* What one event of a game's run records. */
struct game_facts game_facts_of(const tsb_item *item, size_t event);

/* The event's value in the column of the user's own with one of these names, which end with NULL
 * and match in any letter case. NaN if there is none. */
double named_extra(const tsb_item *item, size_t event, const char *const *names);

/* For a tree from ts-evaltree. If it `is_whole`, each operator gets what the leaves that were read
 * prove of it, and otherwise what was recorded. Fails only for lack of memory. */
MUST_CHECK bool interpret_evaluation(struct forest *forest, struct iteration_tree *tree,
                                     const tsb_run *run, bool is_whole);

/* For the trees of an engine's run, from `first_tree` on. Whether it is negamax or minimax, and who
 * moves first, is told from the numbers; where they do not tell, nodes have no player. */
void interpret_engine(struct forest *forest, size_t first_tree, const tsb_run *run, bool is_whole);

/* The node's facts with only the bounds that were known after that step: while its search goes on,
 * a player is sure of the best among the moves that have returned. */
struct game_facts game_facts_at(const struct forest *forest, size_t index, uint32_t step);

/* Marks the move that the root's player chose, and best play after it as far as that is known. */
void mark_best_play(struct forest *forest, const struct iteration_tree *tree, bool is_whole);

#endif
