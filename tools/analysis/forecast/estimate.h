/* What the estimators of a search's size have in common: growth.h judges an iteration from those
 * before it, backtrack.h a depth-first tree, and open_tree.h branch and bound in any order. */
#ifndef ANALYSIS_FORECAST_ESTIMATE_H
#define ANALYSIS_FORECAST_ESTIMATE_H

#include <math.h>
#include <stdint.h>

/* The visits of a whole iteration, with an 80% interval. None is below the visits made. */
struct size_estimate {
    double total, low, high;
};

static inline struct size_estimate no_estimate(void)
{
    return (struct size_estimate){NAN, NAN, NAN};
}

/* For visits still to come that are uncertain by a factor either way. */
static inline struct size_estimate estimate_from_rest(uint64_t made, double rest, double factor)
{
    double so_far = (double)made;
    return (struct size_estimate){so_far + rest, so_far + rest / factor, so_far + rest * factor};
}

#endif
