/* How the number of visits grows from each depth to the next. */
#ifndef ANALYSIS_BRANCH_H
#define ANALYSIS_BRANCH_H

#include "analysis/analysis.h"

extern const struct analysis_kind branch_kind;

MUST_CHECK struct analysis *branch_new(void);

#endif
