/* The pruning rules: the window in which an operator needs the value of its next child.
 * An empty window ends its loop. */
#ifndef EVALTREE_PRUNING_H
#define EVALTREE_PRUNING_H

#include "base/compiler.h"
#include "evaltree/evaluate.h"

#define NO_VALUE ((struct value_window){0, 0})

/* An operator that is being evaluated. */
struct open_operator {
    /* Of the children read. Keeping all four costs less than a branch on the operator. */
    double greatest, least, total, product;
    struct value_window window, child_window;
    double unread_probability;
    uint32_t child, unread; /* the next child, and how many remain with it */
    enum operation op;
};

static inline double greater(double a, double b)
{
    return a > b ? a : b;
}

static inline double lesser(double a, double b)
{
    return a < b ? a : b;
}

static inline double clamp(double value, struct value_window window)
{
    return lesser(greater(value, window.low), window.high);
}

static inline bool is_empty(struct value_window window)
{
    return window.low >= window.high;
}

/* Once a value is known to lie at an end of the window or beyond, that end is the answer. */
static inline struct value_window settle(struct open_operator *frame, bool low)
{
    double end = low ? frame->window.low : frame->window.high;
    frame->window = (struct value_window){end, end};
    return NO_VALUE;
}

static inline struct value_window alpha_beta_window(const struct open_operator *frame)
{
    if (takes_greatest(frame->op))
        return (struct value_window){greater(frame->window.low, frame->greatest),
                                     frame->window.high};
    if (takes_least(frame->op))
        return (struct value_window){frame->window.low, lesser(frame->window.high, frame->least)};
    return ANY_VALUE;
}

static inline bool classic_cut(const struct open_operator *frame, struct value_window range)
{
    if (takes_greatest(frame->op))
        return frame->greatest >= range.high;
    if (takes_least(frame->op))
        return frame->least <= range.low;
    if (frame->op == OP_SUM)
        return fabs(frame->total) > frame->unread;
    return frame->op == OP_MUL && frame->product == 0;
}

static inline struct value_window arithmetic_window(struct open_operator *frame)
{
    /* The window rounded outward to the values -1, 0 and 1. */
    double low = (frame->window.low >= 1) - (frame->window.low < 0);
    double high = (frame->window.high > 0) - (frame->window.high <= -1);
    double others = frame->unread - 1;
    if (low >= high)
        return settle(frame, low == 1);
    if (frame->op == OP_SUM)
        return (struct value_window){greater(low - frame->total - others, -1),
                                     lesser(high - frame->total + others, 1)};
    if (frame->product == 0)
        return NO_VALUE;
    if (frame->unread > 1)
        return ANY_SIGN;
    return frame->product > 0 ? (struct value_window){low, high}
                              : (struct value_window){-high, -low};
}

/* Ballard's Star1: the child matters only where it can bring the expected value into the
 * window, if the later children all turn out best, or all worst. */
static inline struct value_window chance_window(struct open_operator *frame,
                                                const struct game_tree *tree)
{
    struct value_window range = tree->range;
    double probability = tree->probability[frame->child];
    double others = frame->unread_probability - probability;
    /* With an infinite range, only the last child gets a narrower window. */
    bool has_others = frame->unread > 1 && others > 0;
    double low =
        frame->window.low - tree->slack - frame->total - (has_others ? others * range.high : 0);
    double high =
        frame->window.high + tree->slack - frame->total - (has_others ? others * range.low : 0);
    if (is_empty(frame->window) || low >= probability * lesser(range.high, LARGEST_LEAF))
        return settle(frame, true);
    if (high <= probability * greater(range.low, -LARGEST_LEAF))
        return settle(frame, false);
    if (probability == 0)
        return range;
    return (struct value_window){greater(low / probability, range.low),
                                 lesser(high / probability, range.high)};
}

ALWAYS_INLINE struct value_window next_window(struct open_operator *frame, enum pruning pruning,
                                              const struct game_tree *tree)
{
    if (pruning == PRUNE_NONE)
        return ANY_VALUE;
    if (pruning == PRUNE_CLASSIC && classic_cut(frame, tree->range))
        return NO_VALUE;
    if (pruning == PRUNE_WINDOW && is_arithmetic(frame->op))
        return arithmetic_window(frame);
    if (pruning == PRUNE_WINDOW && frame->op == OP_CHANCE)
        return chance_window(frame, tree);
    return alpha_beta_window(frame);
}

#endif
