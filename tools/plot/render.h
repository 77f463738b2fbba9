/* Runs gnuplot or Graphviz on a script, and makes what it draws the tool's output. */
#ifndef PLOT_RENDER_H
#define PLOT_RENDER_H

#include "cli/tool.h"
#include "plot/settings.h"

enum language { LANGUAGE_GNUPLOT, LANGUAGE_DOT };

/* With settings->script, the script itself is the output. */
MUST_CHECK bool render(struct tool *tool, const struct plot_settings *settings,
                       enum language language, const struct buffer *script);

#endif
