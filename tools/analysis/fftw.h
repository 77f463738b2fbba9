/* The transform of a periodogram, by FFTW. A program that uses this must link with FFTW. */
#ifndef ANALYSIS_FFTW_H
#define ANALYSIS_FFTW_H

#include "analysis/periodogram.h"

/* The context: the latest plan. Start from {0}. */
struct planner {
    struct fftw_plan_s *plan;
    size_t length;
};

transform_function planner_transform;

void planner_free(struct planner *planner);

#endif
