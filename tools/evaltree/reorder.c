#include "evaltree/reorder.h"

#include "base/memory.h"
#include "evaltree/odds.h"

#include <stdlib.h>

struct sorter {
    struct game_tree *tree;
    enum ordering ordering;
    struct estimate *waiting; /* the subtrees that are sorted while their parents are not */
    size_t count, capacity;
    uint32_t logical_operators; /* on the way from the root */
};

static int compare_estimates(const void *a, const void *b)
{
    const struct estimate *left = a, *right = b;
    if (left->key != right->key)
        return left->key < right->key ? -1 : 1;
    return (left->node > right->node) - (left->node < right->node);
}

static void sort_children(const struct sorter *sorter, uint32_t parent, struct estimate *children)
{
    struct game_node *nodes = sorter->tree->nodes;
    uint32_t count = nodes[parent].children;
    for (struct estimate *child = children; child < children + count; child++) {
        if (nodes[parent].op == OP_CHANCE)
            child->weight = sorter->tree->probability[child->node];
        if (sorter->ordering == ORDER_ODDS)
            child->key = odds_key(child, nodes[parent].op, sorter->logical_operators > 0);
        else if (sorter->ordering != ORDER_NONE)
            child->key = child->cost;
    }
    qsort(children, count, sizeof *children, compare_estimates);
    nodes[parent].first = children[0].node;
    for (uint32_t i = 1; i < count; i++)
        link_node(&nodes[children[i - 1].node], children[i].node, false);
    link_node(&nodes[children[count - 1].node], parent, true);
}

static void estimate_from_children(const struct sorter *sorter, struct estimate *estimate,
                                   const struct estimate *children)
{
    const struct game_node *node = &sorter->tree->nodes[estimate->node];
    estimate->cost = 1;
    if (sorter->ordering == ORDER_DEPTH)
        estimate->cost += children[node->children - 1].cost;
    else if (sorter->ordering == ORDER_SIZE)
        for (uint32_t i = 0; i < node->children; i++)
            estimate->cost += children[i].cost;
    else if (sorter->ordering == ORDER_ODDS)
        estimate_operator(estimate, node->op, sorter->logical_operators > 0, children,
                          node->children);
}

static bool leave(struct sorter *sorter, uint32_t index)
{
    const struct game_node *node = &sorter->tree->nodes[index];
    struct estimate estimate = {.node = index};
    if (!RESERVE(sorter->waiting, sorter->capacity, sorter->count + 1))
        return false;
    if (node->op == OP_LEAF) {
        estimate_leaf(&estimate, sorter->logical_operators > 0);
    } else {
        sorter->count -= node->children;
        sort_children(sorter, index, sorter->waiting + sorter->count);
        estimate_from_children(sorter, &estimate, sorter->waiting + sorter->count);
        sorter->logical_operators -= is_logical(node->op);
    }
    sorter->waiting[sorter->count++] = estimate;
    return true;
}

bool reorder_tree(struct game_tree *tree, enum ordering ordering)
{
    if (ordering == ORDER_NONE && !tree->reordered)
        return true;
    struct sorter sorter = {.tree = tree, .ordering = ordering};
    struct walk walk = {0};
    bool done = true;
    do {
        if (walk.leaving)
            done = leave(&sorter, walk.node);
        else
            sorter.logical_operators += is_logical(tree->nodes[walk.node].op);
    } while (done && walk_on(&walk, tree));
    free(sorter.waiting);
    tree->reordered = !done || ordering != ORDER_NONE;
    return done;
}
