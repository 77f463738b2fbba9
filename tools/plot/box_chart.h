/* A box plot. Give the page's axes their titles, and call draw_boxes. Where every box is of one
 * value, it draws bars instead. */
#ifndef PLOT_BOX_CHART_H
#define PLOT_BOX_CHART_H

#include "figure/box_set.h"
#include "plot/figure.h"

enum { BOX_OPTIONS = PAGE_OPTIONS | TAKES_Y_SCALE | TAKES_WHERE | TAKES_Y | TAKES_GROUP };

/* How many places along a scale the page has room for, with so many boxes at each. */
size_t room_for_boxes(const struct plot_settings *settings, size_t series);

/* The set has a box at least. Fails if the options ask for what it does not allow. */
MUST_CHECK bool draw_boxes(struct page *page, const struct box_set *set);

#endif
