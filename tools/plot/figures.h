/* The figures of tables. Each turns a sheet that is not empty into a page's script. */
#ifndef PLOT_FIGURES_H
#define PLOT_FIGURES_H

#include "plot/page.h"
#include "plot/sheet.h"

typedef bool table_figure(struct sheet *sheet, struct page *page);

table_figure draw_nodes, draw_branching, draw_iterations, draw_path, draw_effort, draw_pruning;
table_figure draw_spectrum, draw_totals, draw_grid, draw_intervals, draw_bars;

/* Whether some series has enough different x to show a trend. */
bool has_trend(const struct sheet *sheet);

#endif
