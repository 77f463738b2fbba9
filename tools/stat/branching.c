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

/* The answer is the least b whose tree is not too small. It lies above `low`, up to `high`. */
struct bracket {
    double wanted, low, high;
    uint64_t length;
};

/* Narrows the bracket, and returns by how much the tree of b is too large. */
static double try_factor(struct bracket *bracket, double b)
{
    double excess = tree_size(b, bracket->length) - bracket->wanted;
    if (b > bracket->low && b < bracket->high)
        *(excess < 0 ? &bracket->low : &bracket->high) = b;
    return excess;
}

/* Secants come near in a few steps. They only spare bisection work, and never change its answer. */
static void approach(struct bracket *bracket)
{
    const double near = 0x1p-51;
    double before = pow(bracket->wanted, 1 / (double)bracket->length);
    double b = before * (1 - 0.5 / (double)bracket->length);
    double excess_before = try_factor(bracket, before);

    for (int step = 0; step < 40 && fabs(b - before) > near * b; step++) {
        double excess = try_factor(bracket, b);
        if (excess == excess_before)
            break;
        double next = b - excess * (b - before) / (excess - excess_before);
        before = b;
        excess_before = excess;
        b = next;
    }
    try_factor(bracket, b * (1 - near));
    try_factor(bracket, b * (1 + near));
}

double effective_branching(uint64_t generated, uint64_t length)
{
    if (generated == 0 || length == 0)
        return NAN;
    if (generated == 1)
        return 0;
    struct bracket bracket = {(double)generated, 0, (double)generated, length};
    approach(&bracket);
    for (;;) {
        double middle = (bracket.low + bracket.high) / 2;
        if (middle == bracket.low || middle == bracket.high)
            return bracket.high;
        try_factor(&bracket, middle);
    }
}
