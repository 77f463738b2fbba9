/* Visits by depth. */
#ifndef ANALYSIS_DEPTHCOUNT_H
#define ANALYSIS_DEPTHCOUNT_H

#include "analysis/analysis.h"

extern const struct analysis_kind depthcount_kind;

MUST_CHECK struct analysis *depthcount_new(void);

#endif
