/* How exact a run's costs are, judged from the costs themselves. Show it each g and h with
 * precision_study, then ask precision_compare whether one cost is really above another.
 *
 * Whole numbers and short binary fractions add up without rounding, so they get no tolerance.
 * Other numbers get the noise of doubles or of floats, or that of the digits that a log printed. */
#ifndef SCAN_PRECISION_H
#define SCAN_PRECISION_H

#include <stdbool.h>

/* The most that any of some printed numbers has needed. */
struct printed_form {
    int digits, decimals;
    bool is_inexact; /* one is no short binary fraction */
};

/* Set the first two fields, and zero the rest. */
struct cost_precision {
    double tolerance; /* relative, from the user; NaN if there is none */
    bool is_printed;  /* the costs were read from text */

    /* Each is true once some cost has shown it. */
    bool has_fraction, has_long_fraction, fills_float, exceeds_float;
    struct printed_form g, h, f;
    struct printed_form form; /* what those three say that the log kept */
    unsigned samples;         /* of printed costs that are not exact */
};

enum excess {
    EXCESS_NONE,
    EXCESS_DOUBTFUL, /* real if the costs are exact, but they may have been rounded */
    EXCESS_CLEAR
};

/* Either cost may be NaN. */
void precision_study(struct cost_precision *precision, double g, double h);

/* The difference that counts for nothing among costs of that size. */
double precision_noise(const struct cost_precision *precision, double size);

/* Whether `above` exceeds `below`, where both come from costs of that size. Not if one is NaN. */
enum excess precision_compare(const struct cost_precision *precision, double above, double below,
                              double size);

/* Whether `f` is in the layer of `cost`, or above it. */
static inline bool precision_reaches(const struct cost_precision *precision, double f, double cost)
{
    return f >= cost || (f < cost && precision_compare(precision, cost, f, cost) == EXCESS_NONE);
}

/* Whether costs of that size that look equal may in truth differ by more than noise. */
bool precision_hides_differences(const struct cost_precision *precision, double size);

#endif
