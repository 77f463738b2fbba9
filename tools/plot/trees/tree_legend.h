/* What goes under a picture of trees: a key to its marks, and notes on how to read it and on what
 * it leaves out. */
#ifndef PLOT_TREES_TREE_LEGEND_H
#define PLOT_TREES_TREE_LEGEND_H

#include "figure/tree_picture.h"
#include "plot/page.h"
#include "plot/trees/canvas.h"

/* Draws down from the canvas's origin, within `width`, and returns the height that it took.
 * `more_notes` are further rows, or "". */
double draw_tree_legend(struct canvas *canvas, const struct tree_picture *picture, double width,
                        const char *more_notes);

/* Appends a row for each thing that the trace cannot say, however it is drawn. */
void append_forest_notes(struct buffer *notes, const struct forest *forest);

/* For --no-notes: gives the page the notes that were not drawn. An outline has no picture. */
void report_tree_notes(struct page *page, const struct forest *forest,
                       const struct tree_picture *picture);

#endif
