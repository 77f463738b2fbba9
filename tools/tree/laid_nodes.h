/* Nodes of a tree that is laid out along its width: each takes the first unit of its stretch, and
 * its children follow in the order of their visits. tree/layout.h finds them. */
#ifndef TREE_LAID_NODES_H
#define TREE_LAID_NODES_H

#include "base/memory.h"
#include "tree/block_jobs.h"

#define NO_SLOT UINT32_MAX

struct laid_node {
    uint64_t start, end; /* positions, so the difference is the size of its subtree */
    uint64_t visit;
    uint32_t depth : 24, outcome : 8;
    uint32_t slot; /* its place among the nodes that the layout keeps in memory, or NO_SLOT */
};

/* Each is before its children, and those go from left to right. Start from {0}; free `items`. */
struct laid_nodes {
    struct laid_node *items;
    size_t count, capacity;
};

MUST_CHECK static inline bool laid_nodes_add(struct laid_nodes *nodes, struct laid_node node)
{
    if (!RESERVE_UNCLEARED(nodes->items, nodes->capacity, nodes->count + 1))
        return false;
    nodes->items[nodes->count++] = node;
    return true;
}

#endif
