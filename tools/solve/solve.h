/* The work of ts-solve: a run for each problem of its input. */
#ifndef SOLVE_SOLVE_H
#define SOLVE_SOLVE_H

#include "cli/tool.h"
#include "search/search_settings.h"

/* Reads the problems and writes their runs. It solves the example board instead if `example` is set
 * or the tool was given no input. */
MUST_CHECK bool solve_input(struct tool *tool, const struct search_settings *settings,
                            bool example);

/* Prints every domain's heuristics. */
MUST_CHECK bool list_heuristics(struct tool *tool);

#endif
