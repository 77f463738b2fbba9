/* ts-plot: reads a trace or a table, and draws the figure that suits it. */
#ifndef PLOT_PLOT_H
#define PLOT_PLOT_H

#include "cli/tool.h"
#include "plot/settings.h"

/* The target of each is the struct plot_settings. */
option_parser option_figure_kind, option_figure_size;

/* Appends the list of kinds that --help shows. */
void describe_figures(struct buffer *text);

/* Reads all the input and writes the figure. It completes `settings` with what the output implies.
 */
MUST_CHECK bool plot(struct tool *tool, struct plot_settings *settings);

#endif
