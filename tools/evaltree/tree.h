/* A game, decision or expression tree, and a walk over it that needs no stack. */
#ifndef EVALTREE_TREE_H
#define EVALTREE_TREE_H

#include "base/error.h"

#include <stddef.h>
#include <stdint.h>

/* The domain of problems whose asset is a tree as text, and of the traces of evaluations. */
#define TREE_DOMAIN "expr"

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

enum { ROOT = 0, NODE_BITS = 28, TREE_MAX_NODES = 1 << NODE_BITS };

/* Nodes stay in the order of the input, and reordering changes only the links. */
struct __attribute__((packed, aligned(4))) node {
    union {
        double value; /* of a leaf */
        struct {
            uint32_t first, children; /* of an operator, which has at least one */
        };
    };
    unsigned next : NODE_BITS; /* the next sibling; after the last, the parent */
    unsigned last : 1;
    unsigned op : 3;
};

static inline void link_node(struct node *node, uint32_t next, bool last)
{
    node->next = next & (TREE_MAX_NODES - 1);
    node->last = last;
}

struct window {
    double low, high;
};

/* The greatest size of a value in the window. */
static inline double magnitude(struct window window)
{
    return -window.low > window.high ? -window.low : window.high;
}

/* Start from {0}. */
struct tree {
    struct node *nodes;
    double *probability; /* of each child of a chance node */
    size_t capacity, probability_capacity;
    uint32_t count, depth;
    uint32_t chance_children;
    struct window range; /* holds the value of every node */
    bool rounds;         /* an expected value may need more digits than a double has */
    bool reordered;
};

/* Makes room for one more node, and from then on for probabilities if `with_chance`. */
MUST_CHECK bool tree_grow(struct tree *tree, bool with_chance);

void tree_free(struct tree *tree);

/* Every node is entered and then left. Start from {0}, which is entering the root. To pass
 * over a node's children, set `leaving`. They may be relinked while it is being left. */
struct walk {
    uint32_t node, depth;
    bool leaving;
};

/* False when the root has been left. */
static inline bool walk_on(struct walk *walk, const struct tree *tree)
{
    const struct node *node = &tree->nodes[walk->node];
    if (walk->leaving && walk->node == ROOT)
        return false;
    if (walk->leaving)
        *walk = (struct walk){node->next, walk->depth - node->last, node->last};
    else if (node->op == OP_LEAF)
        walk->leaving = true;
    else
        *walk = (struct walk){node->first, walk->depth + 1, false};
    return true;
}

#endif
