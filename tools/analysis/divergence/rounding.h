/* Decides whether two reals are the same number. Exact numbers must be equal. Sums may differ by
 * the noise of floating point, and a number from a log by the digits that were not printed. */
#ifndef ANALYSIS_DIVERGENCE_ROUNDING_H
#define ANALYSIS_DIVERGENCE_ROUNDING_H

#include <stdbool.h>
#include <stddef.h>

/* What is known of how one column of one run was rounded. */
struct precision {
    bool may_be_float;    /* its program may have used single precision */
    bool was_printed;     /* it was read from text */
    int digits, decimals; /* the most that any of its values has shown, if so */
};

/* Learns from more of the column's values how many digits its log printed. */
void precision_observe(struct precision *precision, const double *values, size_t count);

enum likeness { UNLIKE, ALIKE_IF_ROUNDED, ALIKE };

/* `scale` is the size of the sum that they came from, if that is larger than they are. NaN is like
 * NaN and nothing else. */
enum likeness compare_reals(double a, double b, double scale, struct precision of_a,
                            struct precision of_b);

#endif
