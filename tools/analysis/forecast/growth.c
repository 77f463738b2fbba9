#include "analysis/forecast/growth.h"

/* Fitted on the odd-numbered of Korf's 100 instances, and on random boards of several sizes. */
static const double trend_kept = 0.5, most_trend = 0.3, error_kept = 0.4, alternation_margin = 3;
/* The interval's half width: a share of the recent error, the noise of a small count, a floor. */
static const double error_share = 0.2, count_noise = 5, least_width = 0.003;
/* Stands for the recent error until there has been a forecast to check. */
static const double unchecked_error = 1;

static double rate_by(const struct growth *growth, unsigned rule)
{
    /* A large change comes of the first, tiny iterations, and does not go on. */
    double trend = fmin(fmax(growth->trend, -most_trend), most_trend);
    return fmax(growth->rate + (rule == RULE_TREND ? trend_kept * trend : -growth->trend), 0);
}

/* Growth usually settles smoothly, but on a small board it takes two values in turn. */
static unsigned best_rule(const struct growth *growth)
{
    bool alternates =
        growth->error[RULE_ALTERNATE] * alternation_margin < growth->error[RULE_TREND];
    return alternates ? RULE_ALTERNATE : RULE_TREND;
}

void growth_add(struct growth *growth, double size)
{
    double rate = growth->iterations ? log(size / growth->size) : 0;
    if (growth_is_known(growth)) {
        double kept = growth->iterations > 2 ? error_kept : 0;
        for (unsigned rule = 0; rule < GROWTH_RULES; rule++)
            growth->error[rule] =
                kept * growth->error[rule] + (1 - kept) * fabs(rate - rate_by(growth, rule));
        growth->trend = rate - growth->rate;
    }
    growth->rate = rate;
    growth->size = size;
    growth->iterations++;
}

/* Errors are taken to follow Student's t with two degrees of freedom. Its tails are heavy, so an
 * iteration that outlasts its forecast is given a good while longer; and it has closed forms. */
static double chance_above(double t)
{
    double root = sqrt(2 + t * t);
    return t < 0 ? (root - t) / (2 * root) : 1 / (root * (root + t));
}

static double value_exceeded_with(double chance)
{
    return (1 - 2 * chance) / sqrt(2 * chance * (1 - chance));
}

struct size_estimate growth_estimate(const struct growth *growth, uint64_t made)
{
    if (!growth_is_known(growth))
        return no_estimate();
    unsigned rule = best_rule(growth);
    double error = growth->iterations > 2 ? growth->error[rule] : unchecked_error;
    double width = error_share * error + count_noise / sqrt(growth->size) + least_width;
    double centre = log(growth->size) + rate_by(growth, rule);
    double scale = width / value_exceeded_with(0.1);

    /* The quantiles among the sizes that are still possible. */
    double possible = chance_above((log(fmax((double)made, 1)) - centre) / scale);
    double sizes[] = {0.5, 0.9, 0.1};
    for (unsigned i = 0; i < 3; i++)
        sizes[i] =
            fmax(exp(centre + scale * value_exceeded_with(sizes[i] * possible)), (double)made);
    return (struct size_estimate){sizes[0], sizes[1], sizes[2]};
}

double growth_next(const struct growth *growth, double total)
{
    if (growth->iterations == 0 || isnan(total))
        return NAN;
    struct growth later = *growth;
    growth_add(&later, total);
    return total * exp(rate_by(&later, best_rule(&later)));
}
