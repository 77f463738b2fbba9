/* Draws one tree of a picture, as it stood after some step. */
#ifndef PLOT_TREES_TREE_DRAWING_H
#define PLOT_TREES_TREE_DRAWING_H

#include "figure/tree_picture.h"
#include "plot/trees/canvas.h"

/* The panel's upper left is the canvas's origin. Unless the step is AT_THE_END, the node that it
 * visited is marked. Fails only for lack of memory. */
MUST_CHECK bool draw_tree(struct canvas *canvas, const struct tree_picture *picture,
                          const struct iteration_tree *tree, uint32_t step);

/* For the legend to match. */
const char *look_fill(const struct canvas *canvas, enum look look, enum detail detail);
struct stroke look_outline(const struct canvas *canvas, enum look look, enum detail detail);
struct stroke path_stroke(const struct canvas *canvas);
extern const struct stroke LATEST_OUTLINE;

#endif
