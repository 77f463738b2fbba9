/* What can be said of a subtree from its shape alone, if its leaves are uniformly random. */
#ifndef EVALTREE_ODDS_H
#define EVALTREE_ODDS_H

#include "evaltree/game_tree.h"

enum sign { NEGATIVE, ZERO, POSITIVE, SIGN_COUNT };

struct estimate {
    double cost;             /* of evaluating it */
    double odds[SIGN_COUNT]; /* the probability of each sign of its value */
    double weight;           /* its probability, as the child of a chance node */
    double key;              /* by which it is sorted among its siblings */
    uint32_t node;
};

/* `logical` says that the node is `and` or `or`, or lies below one. */

void estimate_leaf(struct estimate *leaf, bool logical);

/* The child's cost over the probability that it ends its parent's loop. */
double odds_key(const struct estimate *child, enum operation parent, bool logical);

/* Sets the expected cost and the odds of an operator whose children come in this order. */
void estimate_operator(struct estimate *estimate, enum operation op, bool logical,
                       const struct estimate *children, size_t count);

#endif
