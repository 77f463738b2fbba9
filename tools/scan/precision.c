#include "scan/precision.h"

#include <float.h>
#include <math.h>
#include <stdint.h>

enum {
    LEAST_DIGITS = 3,   /* a log whose numbers need fewer is more likely round than rounded */
    DEFAULT_DIGITS = 6, /* of printf's %g, and of C++ streams */
    FULL_DIGITS = 13,   /* so many lose nothing that the noise of doubles does not cover */
    MOST_SAMPLES = 8192
};

/* Relative errors that a long path of sums stays within. */
static const double double_noise = 1e-10, float_noise = 1e-5;

static bool is_whole(double number)
{
    return fabs(number) >= 0x1p52 || number == (double)(int64_t)number;
}

static void study_bits(struct cost_precision *precision, double cost)
{
    if (!isfinite(cost))
        return;
    int exponent;
    precision->has_fraction |= !is_whole(cost);
    precision->has_long_fraction |= !is_whole(cost * 0x1p10);
    precision->exceeds_float |= fabs(cost) > FLT_MAX || (float)cost != cost;
    if (fabs(cost) >= 0x1p12 && !precision->fills_float)
        precision->fills_float = !is_whole(frexp(cost, &exponent) * 0x1p22);
}

/* The fewest decimals, from `decimals` up, that write the cost. It may be a difference of two
 * printed numbers of that size, and so be off in its last bits. */
static int decimals_needed(double cost, double size, int decimals)
{
    double factor = pow(10, decimals);
    for (; fabs(cost * factor - rint(cost * factor)) > 0x1p-48 * size * factor; factor *= 10)
        decimals++;
    return decimals;
}

static int whole_digits(double cost)
{
    return (int)floor(log10(fabs(cost))) + 1;
}

static void study_form(struct printed_form *form, double cost, double size)
{
    if (cost == 0)
        return;
    int whole = whole_digits(cost);
    form->digits = whole + decimals_needed(cost, size, form->digits - whole);
    form->decimals = decimals_needed(cost, size, form->decimals);
    form->is_inexact |= form->decimals > 0 && !is_whole(cost * 0x1p10);
}

static void study_digits(struct cost_precision *precision, double g, double h)
{
    double size = fabs(g) + fabs(h);
    study_form(&precision->g, g, size);
    study_form(&precision->h, h, size);
    study_form(&precision->f, g + h, size);
    precision->samples += precision->has_long_fraction;

    /* A log prints two of the three, and the one worked out from them may look longer. */
    struct printed_form estimate =
        precision->h.digits < precision->f.digits ? precision->h : precision->f;
    int longest = precision->h.digits + precision->f.digits - estimate.digits;
    int digits = precision->g.digits < longest ? precision->g.digits : longest;
    precision->form.digits = digits > estimate.digits ? digits : estimate.digits;
    precision->form.decimals = precision->g.decimals > precision->h.decimals
                                   ? precision->g.decimals
                                   : precision->h.decimals;
    /* It may also print g in full, and round the other. */
    if (precision->form.digits >= FULL_DIGITS && estimate.is_inexact)
        precision->form = estimate;
}

void precision_study(struct cost_precision *precision, double g, double h)
{
    bool is_small_and_whole = fabs(g) + fabs(h) < 0x1p12 && is_whole(g) && is_whole(h);
    if (is_small_and_whole)
        return;
    if (!precision->has_long_fraction || !precision->exceeds_float) {
        study_bits(precision, g);
        study_bits(precision, h);
    }
    bool proved_exact = !precision->has_long_fraction && precision->form.digits > DEFAULT_DIGITS;
    if (precision->is_printed && !proved_exact && precision->samples < MOST_SAMPLES)
        study_digits(precision, isfinite(g) ? g : 0, isfinite(h) ? h : 0);
}

/* A difference up to `noise` counts for nothing, and one up to `doubt` may be rounding. */
struct margins {
    double noise, doubt;
};

static struct margins arithmetic_margins(const struct cost_precision *precision, double size)
{
    bool is_float = !precision->exceeds_float;

    if (precision->has_long_fraction)
        return (struct margins){(is_float ? float_noise : double_noise) * size, 0};
    /* Numbers that use all their bits look exact, though their sums were rounded. */
    if (is_float && precision->fills_float && (precision->has_fraction || size >= 0x1p24))
        return (struct margins){0, float_noise * size};
    if (size >= (precision->has_fraction ? 0x1p42 : 0x1p53))
        return (struct margins){0x1p-48 * size, 0};
    return (struct margins){0, 0};
}

static bool may_be_rounded(const struct cost_precision *precision, double size)
{
    if (!precision->is_printed || precision->form.digits >= FULL_DIGITS || size == 0)
        return false;
    /* Six digits make a large real look whole. */
    return precision->has_long_fraction || (precision->form.digits == DEFAULT_DIGITS &&
                                            size >= (precision->has_fraction ? 1e5 : 1e6));
}

static struct margins margins_at(const struct cost_precision *precision, double size)
{
    size = isfinite(size) ? fabs(size) : 0;
    if (!isnan(precision->tolerance))
        return (struct margins){precision->tolerance * size, 0};

    struct margins margins = arithmetic_margins(precision, size);
    if (!may_be_rounded(precision, size))
        return margins;

    /* The log kept so many digits, or so many decimals: take whichever loses more. */
    int digits = precision->form.digits > LEAST_DIGITS ? precision->form.digits : LEAST_DIGITS;
    int decimals = digits - whole_digits(size);
    if (precision->form.decimals < decimals &&
        (precision->form.decimals <= 6 || digits > LEAST_DIGITS))
        decimals = precision->form.decimals;
    /* A comparison has up to four numbers, each off by under half of its last place. */
    margins.doubt = fmax(margins.doubt, 1.99 * pow(10, -decimals));
    /* Costs such as 2.83 may be exact, but nobody types 2.82843. */
    if (digits >= 5 && precision->form.decimals >= 3) {
        margins.noise = fmax(margins.noise, margins.doubt);
        /* More digits than a float has may still have been printed from one. */
        if (digits > DEFAULT_DIGITS)
            margins.doubt = 8 * FLT_EPSILON * size;
    }
    return margins;
}

double precision_noise(const struct cost_precision *precision, double size)
{
    return margins_at(precision, size).noise;
}

enum excess precision_compare(const struct cost_precision *precision, double above, double below,
                              double size)
{
    if (!(above > below))
        return EXCESS_NONE;
    struct margins margins = margins_at(precision, size);
    return above - below <= margins.noise   ? EXCESS_NONE
           : above - below <= margins.doubt ? EXCESS_DOUBTFUL
                                            : EXCESS_CLEAR;
}

bool precision_hides_differences(const struct cost_precision *precision, double size)
{
    return isnan(precision->tolerance) && may_be_rounded(precision, size);
}
