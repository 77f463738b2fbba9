/* A forest as a page of trees, or as the frames of an animation, with as much detail as fits. */
#ifndef PLOT_TREES_TREE_PAGE_H
#define PLOT_TREES_TREE_PAGE_H

#include "plot/page.h"

/* Writes the page's script, in Graphviz's language. Fails, naming the remedy, if there is too much
 * to draw. */
MUST_CHECK bool draw_tree_page(const struct forest *forest, struct page *page);

#endif
