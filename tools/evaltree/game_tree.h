/* A game, decision or expression tree, and a walk over it that needs no stack. */
#ifndef EVALTREE_GAME_TREE_H
#define EVALTREE_GAME_TREE_H

#include "base/error.h"
#include "domains/expr.h"

#include <math.h>
#include <stdint.h>

enum { ROOT = 0 };

/* In size. It is small enough that no step of an evaluation overflows. */
#define LARGEST_LEAF 1e300

/* Nodes stay in the order of the input, and reordering changes only the links. */
struct __attribute__((packed, aligned(4))) game_node {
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

static inline void link_node(struct game_node *node, uint32_t next, bool last)
{
    node->next = next & (TREE_MAX_NODES - 1);
    node->last = last;
}

/* The values from low to high. Either end may be infinite. */
struct value_window {
    double low, high;
};

#define ANY_VALUE ((struct value_window){-INFINITY, INFINITY})
#define ANY_SIGN ((struct value_window){-1, 1})

/* Start from {0}. */
struct game_tree {
    struct game_node *nodes;
    double *probability; /* of each child of a chance node */
    size_t capacity, probability_capacity;
    uint32_t count, depth;
    uint32_t chance_children;
    struct value_window range; /* the values that a node could have, whatever the leaves hold */
    double slack; /* more than rounding can move an expected value; 0 if all are exact */
    bool reordered;
};

/* Every node is entered and then left. Start from {0}, which is entering the root. To pass
 * over a node's children, set `leaving`. They may be relinked while it is being left. */
struct walk {
    uint32_t node, depth;
    bool leaving;
};

/* False when the root has been left. */
static inline bool walk_on(struct walk *walk, const struct game_tree *tree)
{
    const struct game_node *node = &tree->nodes[walk->node];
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
