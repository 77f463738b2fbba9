/* Reads trees from text, one after another:
 *
 *     tree        = number | operator "(" tree {"," tree} ")"
 *                 | "chance" "(" probability ":" tree {"," probability ":" tree} ")"
 *     probability = number | number "/" number | number "%"
 */
#ifndef EVALTREE_PARSE_H
#define EVALTREE_PARSE_H

#include "base/source.h"
#include "evaltree/tree.h"

/* How far from 1 the probabilities of a chance node may add up. */
#define PROBABILITY_TOLERANCE 1e-9

/* Small enough that no step of an evaluation overflows. */
#define LARGEST_LEAF 1e300

struct tree_parser;

/* The source stays the caller's. NULL on failure. */
MUST_CHECK struct tree_parser *tree_parser_new(struct source *source);

/* Replaces the tree with the next one. After the last, its count is 0. */
MUST_CHECK bool parse_tree(struct tree_parser *parser, struct tree *tree);

void tree_parser_free(struct tree_parser *parser);

#endif
