/* ts-filter: copies traces, keeping what meets the criteria. */
#ifndef FILTER_FILTER_H
#define FILTER_FILTER_H

#include "cli/tool.h"
#include "filter/criteria.h"

/* Reads the tool's input and writes its output. A run that loses events is marked as filtered. */
MUST_CHECK bool filter_traces(struct tool *tool, const struct criteria *criteria);

#endif
