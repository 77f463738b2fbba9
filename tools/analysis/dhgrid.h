/* Visits by depth and h. */
#ifndef ANALYSIS_DHGRID_H
#define ANALYSIS_DHGRID_H

#include "analysis/analysis.h"

extern const struct analysis_kind dhgrid_kind;

/* With a cell width of 0, the range of h decides it. */
MUST_CHECK struct analysis *dhgrid_new(double bin);

#endif
