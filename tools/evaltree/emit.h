/* A pruned tree as text. */
#ifndef EVALTREE_EMIT_H
#define EVALTREE_EMIT_H

#include "base/buffer.h"
#include "base/number.h"
#include "evaltree/evaluate.h"

/* An operator's name or a leaf's number, with a NUL. The text is static, or in `room`. */
const char *node_text(const struct game_node *node, char room[NUMBER_ROOM + 1]);

/* Appends one line: the tree without the subtrees that were cut, which has the same value. */
MUST_CHECK bool emit_tree(const struct game_tree *tree, const struct node_value *found_values,
                          struct buffer *text);

#endif
