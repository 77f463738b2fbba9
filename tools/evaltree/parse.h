/* Reads trees from text, one after another:
 *
 *     tree        = number | operator "(" tree {"," tree} ")"
 *                 | "chance" "(" probability ":" tree {"," probability ":" tree} ")"
 *     probability = number | number "/" number | number "%"
 */
#ifndef EVALTREE_PARSE_H
#define EVALTREE_PARSE_H

#include "base/source.h"
#include "evaltree/game_tree.h"

/* What is known of the leaves before any is read. A leaf that breaks it is an error. */
struct leaf_range {
    enum {
        RANGE_UNKNOWN,
        RANGE_OF_FREE_LEAVES, /* those that no operator above them restricts */
        RANGE_OF_ALL_LEAVES
    } covers;
    struct value_window values;
};

/* Reads LOW:HIGH, where an end that is left out is infinite. Fails with what was expected. */
MUST_CHECK bool parse_range(const char *text, struct value_window *range);

struct tree_parser;

/* The source stays the caller's. NULL on failure. */
MUST_CHECK struct tree_parser *tree_parser_new(struct source *source, struct leaf_range range);

/* Replaces the tree with the next one. After the last, its count is 0. */
MUST_CHECK bool parse_tree(struct tree_parser *parser, struct game_tree *tree);

/* Accepts NULL. */
void tree_parser_free(struct tree_parser *parser);

/* Frees what parse_tree gave the tree, and leaves it empty. */
void tree_free(struct game_tree *tree);

#endif
