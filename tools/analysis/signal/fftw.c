#include "analysis/signal/fftw.h"

#include "base/memory.h"
#include "base/platform.h"

#include <fftw3.h>
#include <stdlib.h>

static size_t largest_prime_factor(size_t number)
{
    for (size_t factor = 2; factor * factor <= number; factor++)
        while (number % factor == 0 && number > factor)
            number /= factor;
    return number;
}

/* A large prime factor is done as a convolution, in several complex arrays of twice its length. */
bool has_memory_to_plan(size_t length)
{
    size_t bytes = ((size_t)4 << 20) + 32 * length + 192 * largest_prime_factor(length);
    void *volatile trial = bytes < installed_memory() ? malloc(bytes) : NULL;
    bool has_memory = trial != NULL;
    free(trial);
    return has_memory;
}

static void forget(struct plan *plan)
{
    if (plan->steps)
        fftw_destroy_plan(plan->steps);
    *plan = (struct plan){0};
}

static bool make_plan(struct planner *planner, struct plan *plan, double *samples, size_t length)
{
    /* Plans of long transforms take much memory, and little time beside the transform. */
    for (struct plan *old = planner->plans; old < planner->plans + COUNT_OF(planner->plans); old++)
        if (old == plan || (old->length > DEFAULT_SEGMENT && length > DEFAULT_SEGMENT))
            forget(old);
    /* Measured plans would differ from run to run, and so would the last digits. */
    if (has_memory_to_plan(length))
        plan->steps =
            fftw_plan_dft_r2c_1d((int)length, samples, (fftw_complex *)samples, FFTW_ESTIMATE);
    plan->length = plan->steps ? length : 0;
    return plan->steps ||
           fail("out of memory for a transform of %zu visits; use a smaller --segment", length);
}

bool planner_transform(void *context, double *samples, size_t length)
{
    struct planner *planner = context;
    struct plan *plan = &planner->plans[length % COUNT_OF(planner->plans)];
    if (plan->length != length && !make_plan(planner, plan, samples, length))
        return false;
    fftw_execute_dft_r2c(plan->steps, samples, (fftw_complex *)samples);
    return true;
}

void planner_free(struct planner *planner)
{
    for (size_t i = 0; i < COUNT_OF(planner->plans); i++)
        forget(&planner->plans[i]);
    fftw_cleanup();
}
