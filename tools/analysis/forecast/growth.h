/* Estimates an iteration of IDA* or iterative deepening from the sizes of those before it, and so
 * with no work for each visit. Give it each iteration's size as that ends. Nothing here fails. */
#ifndef ANALYSIS_FORECAST_GROWTH_H
#define ANALYSIS_FORECAST_GROWTH_H

#include "analysis/forecast/estimate.h"

#include <stdbool.h>

/* How the next growth follows from the last two. */
enum { RULE_TREND, RULE_ALTERNATE, GROWTH_RULES };

/* Start from {0}. Rates and errors are logarithms. */
struct growth {
    uint64_t iterations;
    double size;                /* of the last iteration */
    double rate, trend;         /* the last growth, and its change from the one before */
    double error[GROWTH_RULES]; /* of each rule's recent forecasts */
};

/* Adds a whole iteration of at least one visit. */
void growth_add(struct growth *growth, double size);

/* It takes two iterations to show a growth. */
static inline bool growth_is_known(const struct growth *growth)
{
    return growth->iterations >= 2;
}

/* The iteration after those added, given that it has made so many visits; or no_estimate. */
struct size_estimate growth_estimate(const struct growth *growth, uint64_t made);

/* The size of the one after that, if that one takes `total` visits. NaN if none has been added. */
double growth_next(const struct growth *growth, double total);

#endif
