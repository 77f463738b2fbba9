/* The part of a run's tree that an offline file holds: all of it, or else its heaviest subtrees and
 * the path to its solution. */
#ifndef EXPLORE_STORED_TREE_H
#define EXPLORE_STORED_TREE_H

#include "explore/answers.h"

/* Writes `least`, `end_row` and `nodes`, with about as many nodes as the question's `count`. */
answer_function answer_stored_tree;

#endif
