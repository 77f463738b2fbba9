/* Mirroring at both edges makes the values repeat with twice their length as the period, so a
 * pass is a moving mean around that ring, and no kernel is too wide for it. */
#include "analysis/signal/kernel.h"

#include "base/memory.h"

#include <stdlib.h>
#include <string.h>

/* Any `width` neighbours are the tail of one block of that width and the head of the next.
 * Unlike a running sum this never subtracts, so small values beside a peak keep their digits,
 * and zeros stay zeros. `values` has `width` more than `count`. */
static void add_windows(const double *values, size_t count, size_t width, double *sums)
{
    for (size_t block = 0; block < count; block += width) {
        size_t end = block + width < count ? block + width : count;
        double tail = 0, head = 0;
        for (size_t i = block + width; i-- > block;) {
            tail += values[i];
            if (i < end)
                sums[i] += tail;
        }
        for (size_t i = block + 1; i < end; i++) {
            head += values[i + width - 1];
            sums[i] += head;
        }
    }
}

/* Each value becomes the mean of `width` values, of which it is the first. */
static void pass_around(double *ring, size_t period, uint64_t width, double *shares)
{
    size_t rest = width % period;
    uint64_t turns = width / period;
    double turn = 0;
    for (size_t i = 0; i < period; i++)
        shares[i] = ring[i] / (double)width;
    memcpy(shares + period, shares, rest * sizeof *shares);
    for (size_t i = 0; turns && i < period; i++)
        turn += shares[i];
    for (size_t i = 0; i < period; i++)
        ring[i] = turn * (double)turns;
    if (rest)
        add_windows(shares, period, rest, ring);
}

bool kernel_apply(struct kernel kernel, double *values, size_t count)
{
    if (count == 0)
        return true;
    size_t period = 2 * count;
    double *ring = allocate(2 * period + kernel.width % period, sizeof *ring);
    if (!ring)
        return false;
    for (size_t i = 0; i < count; i++)
        ring[i] = ring[period - 1 - i] = values[i];
    for (uint64_t pass = 0; pass < kernel.passes; pass++)
        pass_around(ring, period, kernel.width, ring + period);
    size_t drift = kernel.passes * (kernel.width - 1) / 2 % period;
    for (size_t i = 0; i < count; i++)
        values[i] = ring[i >= drift ? i - drift : i + period - drift];
    free(ring);
    return true;
}
