#include "analysis/fftw.h"

#include <fftw3.h>
#include <stdlib.h>
#include <unistd.h>

static size_t largest_prime_factor(size_t number)
{
    for (size_t factor = 2; factor * factor <= number; factor++)
        while (number % factor == 0 && number > factor)
            number /= factor;
    return number;
}

/* FFTW aborts when it runs out of memory, so ask first for more than it will take. A large prime
 * factor is done as a convolution, in several complex arrays of twice its length. */
static bool has_memory_for(size_t length)
{
    size_t bytes = ((size_t)4 << 20) + 32 * length + 192 * largest_prime_factor(length);
    size_t installed = (size_t)sysconf(_SC_PHYS_PAGES) * (size_t)sysconf(_SC_PAGESIZE);
    void *volatile trial = bytes < installed ? malloc(bytes) : NULL;
    bool has_memory = trial != NULL;
    free(trial);
    return has_memory;
}

static bool plan(struct planner *planner, double *samples, size_t length)
{
    if (planner->plan)
        fftw_destroy_plan(planner->plan);
    planner->plan = NULL;
    /* Measured plans would differ from run to run, and so would the last digits. */
    if (has_memory_for(length))
        planner->plan =
            fftw_plan_dft_r2c_1d((int)length, samples, (fftw_complex *)samples, FFTW_ESTIMATE);
    planner->length = planner->plan ? length : 0;
    return planner->plan ||
           fail("out of memory for a transform of %zu visits; use a smaller --segment", length);
}

bool planner_transform(void *context, double *samples, size_t length)
{
    struct planner *planner = context;
    if (planner->length != length && !plan(planner, samples, length))
        return false;
    fftw_execute_dft_r2c(planner->plan, samples, (fftw_complex *)samples);
    return true;
}

void planner_free(struct planner *planner)
{
    if (planner->plan)
        fftw_destroy_plan(planner->plan);
    fftw_cleanup();
}
