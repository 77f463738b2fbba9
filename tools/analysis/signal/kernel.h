/* The smoothing of ts-smooth: `passes` moving means of `width` values each, centred, with the
 * values mirrored at both edges. */
#ifndef ANALYSIS_SIGNAL_KERNEL_H
#define ANALYSIS_SIGNAL_KERNEL_H

#include "base/error.h"

#include <stddef.h>
#include <stdint.h>

enum { MOST_PASSES = 100000, MOST_WIDTH = 1000000000 };

struct kernel {
    uint64_t passes, width;
};

/* Whether result i lies halfway between inputs i and i + 1, so that there is one fewer. */
static inline bool kernel_is_midway(struct kernel kernel)
{
    return kernel.passes * (kernel.width - 1) % 2 == 1;
}

/* In place, in time proportional to passes times count, whatever the width. Fails when out of
 * memory. */
MUST_CHECK bool kernel_apply(struct kernel kernel, double *values, size_t count);

#endif
