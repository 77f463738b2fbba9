#include "analysis/divergence/rounding.h"

#include <math.h>

/* printf's %g and C++'s streams print six significant digits, and a double holds fifteen. */
enum { USUAL_DIGITS = 6, MOST_DIGITS = 15 };

/* Relative errors that long sums reach. */
static const double double_noise = 1e-12, float_noise = 1e-6;

static bool has_at_most(double value, int decimals)
{
    double shifted = value * pow(10, decimals);
    return !(fabs(shifted - rint(shifted)) > fabs(shifted) * 1e-15);
}

/* The decimals that so many significant digits reach: negative for a large number. */
static int decimals_of_digits(double value, int digits)
{
    return digits - 1 - (int)floor(log10(fabs(value)));
}

void precision_observe(struct precision *precision, const double *values, size_t count)
{
    if (precision->digits < USUAL_DIGITS)
        precision->digits = USUAL_DIGITS;
    for (size_t i = 0; precision->was_printed && i < count; i++) {
        double value = values[i];
        if (!isnormal(value))
            continue;
        while (precision->digits < MOST_DIGITS &&
               !has_at_most(value, decimals_of_digits(value, precision->digits)))
            precision->digits++;
        while (precision->decimals < MOST_DIGITS && !has_at_most(value, precision->decimals))
            precision->decimals++;
    }
}

/* As square roots and their sums have, but not costs that a person typed. */
static bool has_long_fraction(double value)
{
    return !has_at_most(value, 3) && !has_at_most(value, decimals_of_digits(value, USUAL_DIGITS));
}

/* How far printing may have moved `value`, if it was once `other`. */
static double printing_error(double value, struct precision precision, double other)
{
    if (!precision.was_printed || precision.digits == MOST_DIGITS)
        return 0;
    double unit = 0;
    if (value != 0 && has_at_most(value, decimals_of_digits(value, precision.digits)))
        unit = pow(10, -decimals_of_digits(value, precision.digits));
    /* As by "%.2f". But 1.5 and 1.52 are more likely two numbers than one. */
    if (precision.decimals > 0 && has_at_most(value, precision.decimals) &&
        !has_at_most(other, precision.decimals + 2))
        unit = fmax(unit, pow(10, -precision.decimals));
    return unit / 2;
}

static bool may_be_float(double value, struct precision precision)
{
    return precision.was_printed || (precision.may_be_float && (float)value == value);
}

enum likeness compare_reals(double a, double b, double scale, struct precision of_a,
                            struct precision of_b)
{
    if (a == b || (isnan(a) && isnan(b)))
        return ALIKE;
    double gap = fabs(a - b), size = fmax(fmax(fabs(a), fabs(b)), scale);
    if (!isfinite(gap))
        return UNLIKE;
    bool are_whole = a == floor(a) && b == floor(b) && size <= 0x1p53;
    double noise = are_whole ? 0 : double_noise * size;
    if (gap <= noise)
        return ALIKE;
    if ((may_be_float(a, of_a) || may_be_float(b, of_b)) &&
        (has_long_fraction(a) || has_long_fraction(b)))
        noise = float_noise * size;
    double printing = fmax(printing_error(a, of_a, b), printing_error(b, of_b, a));
    return gap <= noise + printing ? ALIKE_IF_ROUNDED : UNLIKE;
}
