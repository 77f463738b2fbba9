/* A forest as indented text, since Graphviz cannot draw in a terminal. */
#ifndef PLOT_TREES_TREE_OUTLINE_H
#define PLOT_TREES_TREE_OUTLINE_H

#include "plot/page.h"

/* Makes the outline the page's script. */
MUST_CHECK bool draw_tree_outline(const struct forest *forest, struct page *page);

#endif
