/* Visits by depth: how many there are, and how their number grows from each depth to the next. */
#ifndef ANALYSIS_LEVELS_H
#define ANALYSIS_LEVELS_H

#include "analysis/analysis.h"

extern const struct analysis_kind depthcount_kind, branch_kind;

MUST_CHECK struct analysis *depthcount_new(void);
MUST_CHECK struct analysis *branch_new(void);

#endif
