/* ts-plot: reads a trace or a table, and draws the figure that suits it. */
#ifndef PLOT_PLOT_H
#define PLOT_PLOT_H

#include "cli/tool.h"
#include "plot/settings.h"

/* The target of each is the struct plot_settings. */
option_parser option_figure_kind, option_figure_size;

MUST_CHECK bool plot(struct tool *tool, struct plot_settings *settings);

#endif
