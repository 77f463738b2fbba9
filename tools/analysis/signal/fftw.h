/* The transform of a periodogram, by FFTW. A program that uses this must link with FFTW. */
#ifndef ANALYSIS_SIGNAL_FFTW_H
#define ANALYSIS_SIGNAL_FFTW_H

#include "analysis/signal/periodogram.h"

/* The context of planner_transform: a cache of plans, by length. Start from {0}. */
struct planner {
    struct plan {
        struct fftw_plan_s *steps;
        size_t length;
    } plans[61]; /* powers of two all differ modulo this */
};

transform_function planner_transform;

/* FFTW aborts when it runs out of memory, so ask first for more than it will take. */
bool has_memory_to_plan(size_t length);

void planner_free(struct planner *planner);

#endif
