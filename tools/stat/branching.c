#include "stat/stat.h"

#include <math.h>

/* 1 + b + ... + b^length, by doubling: few steps for any length, and no call to pow, whose
 * last bit differs between machines. */
static double tree_size(double b, uint64_t length)
{
    double sum = 0, power = 1; /* b + ... + b^n and b^n, with n the leading bits of length */
    for (int bit = 63 - __builtin_clzll(length); bit >= 0; bit--) {
        sum += sum * power;
        power *= power;
        if (length >> bit & 1) {
            power *= b;
            sum += power;
        }
    }
    return 1 + sum;
}

double effective_branching(uint64_t generated, uint64_t length)
{
    if (generated == 0 || length == 0)
        return NAN;
    if (generated == 1)
        return 0;
    double wanted = (double)generated, low = 0, high = 1;
    while (tree_size(high, length) < wanted)
        high *= 2;
    for (;;) {
        double middle = (low + high) / 2, size = tree_size(middle, length);
        if (middle == low || middle == high)
            return high;
        *(size < wanted ? &low : &high) = middle;
    }
}
