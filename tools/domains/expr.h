/* The operators of game and expression trees: what ts-gen, which writes such trees as text, must
 * agree on with ts-evaltree, which reads them. */
#ifndef DOMAINS_EXPR_H
#define DOMAINS_EXPR_H

#include <stdbool.h>
#include <stddef.h>

/* The domain of problems whose asset is a tree as text, and of the traces of evaluations. */
#define TREE_DOMAIN "expr"

/* The problem's field that holds LOW:HIGH, the range of the leaves that no operator restricts. */
#define LEAF_RANGE_FIELD "leaves"

enum { NODE_BITS = 28, TREE_MAX_NODES = 1 << NODE_BITS };

enum operation { OP_MAX, OP_OR, OP_MIN, OP_AND, OP_SUM, OP_MUL, OP_CHANCE, OP_LEAF };

#define OPERATOR_NAMES "max, min, and, or, sum, mul and chance"

static inline bool takes_greatest(enum operation op)
{
    return op == OP_MAX || op == OP_OR;
}

static inline bool takes_least(enum operation op)
{
    return op == OP_MIN || op == OP_AND;
}

/* Every leaf below these is 0 or 1. */
static inline bool is_logical(enum operation op)
{
    return op == OP_AND || op == OP_OR;
}

/* Every leaf below these is -1, 0 or 1. */
static inline bool is_arithmetic(enum operation op)
{
    return op == OP_SUM || op == OP_MUL;
}

/* Of the operators above a node, the one that restricts it most; OP_MAX restricts nothing. */
static inline enum operation stricter_operator(enum operation outer, enum operation inner)
{
    return is_logical(inner) || (is_arithmetic(inner) && !is_logical(outer)) ? inner : outer;
}

static inline bool may_lie_below(enum operation op, enum operation strictest)
{
    return op != OP_CHANCE || strictest == OP_MAX;
}

const char *operator_name(enum operation op);

/* In any letter case. OP_LEAF if there is no such operator. */
enum operation find_operator(const char *name, size_t length);

#endif
