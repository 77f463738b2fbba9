/* The pruning rules: the window in which an operator needs the value of its next child.
 * An empty window ends its loop. */
#ifndef EVALTREE_RULES_H
#define EVALTREE_RULES_H

#include "base/compiler.h"
#include "evaltree/evaluate.h"

#include <math.h>

#define ANY_VALUE ((struct window){-INFINITY, INFINITY})
#define ANY_SIGN ((struct window){-1, 1})
#define NO_VALUE ((struct window){0, 0})

/* An operator that is being evaluated. */
struct frame {
    /* Of the children read. Keeping all four costs less than a branch on the operator. */
    double greatest, least, total, product;
    struct window window, child_window;
    double unread_probability;
    uint32_t child, unread; /* the next child, and how many remain with it */
    enum operation op;
};

/* What the rules know of the whole tree. */
struct bounds {
    struct window range;
    double slack; /* more than rounding can move an expected value */
};

static inline double greater(double a, double b)
{
    return a > b ? a : b;
}

static inline double lesser(double a, double b)
{
    return a < b ? a : b;
}

static inline double clamp(double value, struct window window)
{
    return lesser(greater(value, window.low), window.high);
}

static inline bool is_empty(struct window window)
{
    return window.low >= window.high;
}

/* Once a value is known to lie at an end of the window or beyond, that end is the answer. */
static inline struct window settle(struct frame *frame, bool low)
{
    double end = low ? frame->window.low : frame->window.high;
    frame->window = (struct window){end, end};
    return NO_VALUE;
}

static inline struct window alpha_beta_window(const struct frame *frame)
{
    if (takes_greatest(frame->op))
        return (struct window){greater(frame->window.low, frame->greatest), frame->window.high};
    if (takes_least(frame->op))
        return (struct window){frame->window.low, lesser(frame->window.high, frame->least)};
    return ANY_VALUE;
}

static inline bool classic_cut(const struct frame *frame, struct window range)
{
    if (takes_greatest(frame->op))
        return frame->greatest >= range.high;
    if (takes_least(frame->op))
        return frame->least <= range.low;
    if (frame->op == OP_SUM)
        return fabs(frame->total) > frame->unread;
    return frame->op == OP_MUL && frame->product == 0;
}

static inline struct window arithmetic_window(struct frame *frame)
{
    /* The window rounded outward to the values -1, 0 and 1. */
    double low = (frame->window.low >= 1) - (frame->window.low < 0);
    double high = (frame->window.high > 0) - (frame->window.high <= -1);
    double others = frame->unread - 1;
    if (low >= high)
        return settle(frame, low == 1);
    if (frame->op == OP_SUM)
        return (struct window){greater(low - frame->total - others, -1),
                               lesser(high - frame->total + others, 1)};
    if (frame->product == 0)
        return NO_VALUE;
    if (frame->unread > 1)
        return ANY_SIGN;
    return frame->product > 0 ? (struct window){low, high} : (struct window){-high, -low};
}

/* Ballard's Star1: the child matters only where it can bring the expected value into the
 * window, if the later children all turn out best, or all worst. */
static inline struct window chance_window(struct frame *frame, struct bounds bounds,
                                          double probability)
{
    struct window range = bounds.range;
    double others = frame->unread_probability - probability;
    double low = frame->window.low - bounds.slack - frame->total - others * range.high;
    double high = frame->window.high + bounds.slack - frame->total - others * range.low;
    if (is_empty(frame->window) || low >= probability * range.high)
        return settle(frame, true);
    if (high <= probability * range.low)
        return settle(frame, false);
    if (probability == 0)
        return range;
    return (struct window){greater(low / probability, range.low),
                           lesser(high / probability, range.high)};
}

ALWAYS_INLINE struct window next_window(struct frame *frame, enum pruning pruning,
                                        struct bounds bounds, const double *probability)
{
    if (pruning == PRUNE_NONE)
        return ANY_VALUE;
    if (pruning == PRUNE_CLASSIC && classic_cut(frame, bounds.range))
        return NO_VALUE;
    if (pruning == PRUNE_WINDOW && is_arithmetic(frame->op))
        return arithmetic_window(frame);
    if (pruning == PRUNE_WINDOW && frame->op == OP_CHANCE)
        return chance_window(frame, bounds, probability[frame->child]);
    return alpha_beta_window(frame);
}

#endif
