/* ts-forecast: chooses the estimator that suits each iteration, and writes rows as visits come. */
#ifndef FORECAST_FORECAST_H
#define FORECAST_FORECAST_H

#include "cli/tool.h"

/* Reads the tool's traces and writes its table, with a row after each `every` visits. With 0, the
 * rows grow further apart as the run goes on. */
MUST_CHECK bool forecast(struct tool *tool, uint64_t every);

#endif
