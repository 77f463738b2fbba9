/* Random trees, as text, whose leaves and chance nodes are allowed where they lie. */
#ifndef EVALTREE_RANDOM_TREE_H
#define EVALTREE_RANDOM_TREE_H

#include "base/buffer.h"
#include "base/random.h"
#include "evaltree/tree.h"

enum { MAX_LISTED_OPERATORS = 64 };

struct interval {
    int64_t least, most;
};

struct tree_shape {
    struct interval branching;
    struct interval leaves; /* where no operator restricts them */
    uint64_t depth;
    double ragged; /* the probability that a node between the root and `depth` is a leaf */
    enum operation operators[MAX_LISTED_OPERATORS];
    size_t operator_count;
    bool layered; /* the operators take turns by level, instead of being drawn for each node */
};

/* Appends one line. It fails at once if such trees are too large on average. */
MUST_CHECK bool random_tree(const struct tree_shape *shape, struct random *random,
                            struct buffer *text);

#endif
