#include "evaltree/odds.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Partial sums are followed this far from zero, so a wide sum costs time in step with its width. */
enum { REACH = 32, TOTALS = 2 * REACH + 1 };

void estimate_leaf(struct estimate *leaf, bool logical)
{
    leaf->cost = 1;
    leaf->odds[NEGATIVE] = logical ? 0 : 1.0 / 3;
    leaf->odds[ZERO] = leaf->odds[POSITIVE] = logical ? 0.5 : 1.0 / 3;
}

static enum sign decisive_sign(enum operation op, bool logical)
{
    if (takes_greatest(op))
        return POSITIVE;
    return takes_least(op) && !logical ? NEGATIVE : ZERO;
}

double odds_key(const struct estimate *child, enum operation parent, bool logical)
{
    if (parent == OP_SUM)
        return child->cost;
    double odds = parent == OP_CHANCE ? child->weight : child->odds[decisive_sign(parent, logical)];
    return odds > 0 ? child->cost / odds : INFINITY;
}

static int combine_signs(enum operation op, int a, int b)
{
    if (takes_greatest(op))
        return a > b ? a : b;
    if (takes_least(op))
        return a < b ? a : b;
    return ZERO + (a - ZERO) * (b - ZERO);
}

/* For the operators that stop at one decisive child. */
static void estimate_loop(struct estimate *estimate, enum operation op, bool logical,
                          const struct estimate *children, size_t count)
{
    double reached = 1;
    estimate->odds[takes_greatest(op) ? NEGATIVE : POSITIVE] = 1;
    for (const struct estimate *child = children; child < children + count; child++) {
        double odds[SIGN_COUNT] = {0};
        for (int before = NEGATIVE; before < SIGN_COUNT; before++)
            for (int sign = NEGATIVE; sign < SIGN_COUNT; sign++)
                odds[combine_signs(op, before, sign)] += estimate->odds[before] * child->odds[sign];
        memcpy(estimate->odds, odds, sizeof odds);
        estimate->cost += reached * child->cost;
        reached *= 1 - child->odds[decisive_sign(op, logical)];
    }
}

static int within_reach(int total)
{
    return total < -REACH ? -REACH : total > REACH ? REACH : total;
}

static void estimate_sum(struct estimate *estimate, const struct estimate *children, size_t count)
{
    double totals[TOTALS] = {[REACH] = 1};
    int spread = 0;
    for (size_t i = 0; i < count; i++) {
        double next[TOTALS] = {0};
        for (int total = -spread; total <= spread; total++) {
            double odds = totals[REACH + total];
            if ((size_t)abs(total) <= count - i)
                estimate->cost += odds * children[i].cost;
            for (int sign = NEGATIVE; sign < SIGN_COUNT; sign++)
                next[REACH + within_reach(total + sign - ZERO)] += odds * children[i].odds[sign];
        }
        memcpy(totals, next, sizeof next);
        spread = within_reach(spread + 1);
    }
    for (int total = -spread; total <= spread; total++)
        estimate->odds[ZERO + (total > 0) - (total < 0)] += totals[REACH + total];
}

/* An expected value is taken to fall on a sign as often as a drawn outcome does. */
static void estimate_chance(struct estimate *estimate, const struct estimate *children,
                            size_t count)
{
    for (const struct estimate *child = children; child < children + count; child++) {
        estimate->cost += child->cost;
        for (int sign = NEGATIVE; sign < SIGN_COUNT; sign++)
            estimate->odds[sign] += child->weight * child->odds[sign];
    }
}

void estimate_operator(struct estimate *estimate, enum operation op, bool logical,
                       const struct estimate *children, size_t count)
{
    estimate->cost = 1;
    memset(estimate->odds, 0, sizeof estimate->odds);
    if (op == OP_SUM)
        estimate_sum(estimate, children, count);
    else if (op == OP_CHANCE)
        estimate_chance(estimate, children, count);
    else
        estimate_loop(estimate, op, logical, children, count);
}
