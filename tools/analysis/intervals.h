/* How far apart the consecutive visits to each depth lie. */
#ifndef ANALYSIS_INTERVALS_H
#define ANALYSIS_INTERVALS_H

#include "analysis/analysis.h"

extern const struct analysis_kind intervals_kind;

/* Intervals longer than `longest` are left out, unless it is 0. */
MUST_CHECK struct analysis *intervals_new(uint64_t longest);

#endif
