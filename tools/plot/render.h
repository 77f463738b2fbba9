/* Runs gnuplot or Graphviz on a script, and makes what it draws the tool's output.
 * For a GIF, the script draws one PNG image after another, and those become its frames. */
#ifndef PLOT_RENDER_H
#define PLOT_RENDER_H

#include "cli/tool.h"
#include "plot/page.h"

/* With --script, the script itself is the output. Fails if the program is missing or fails, and
 * then writes nothing. */
MUST_CHECK bool render(struct tool *tool, const struct page *page);

#endif
