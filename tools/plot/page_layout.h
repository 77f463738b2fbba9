/* Where the parts of a page go. gnuplot only guesses the size of text, and cannot keep
 * panels aligned, so every position is worked out here. */
#ifndef PLOT_PAGE_LAYOUT_H
#define PLOT_PAGE_LAYOUT_H

#include "plot/page.h"

static const double MARGIN = 8, SWATCH_WIDTH = 32, COLOUR_BAR_WIDTH = 14;

/* Sets the page's measurements from its description. Fails if the panels have no room. */
MUST_CHECK bool lay_out(struct page *page);

struct box layout_panel(const struct page *page, size_t panel);
struct box layout_colour_bar(const struct page *page);

/* Where notes start, and a legend that lies above or below the panels. */
double layout_legend_left(const struct page *page);

static inline bool is_legend_inside(const struct page *page)
{
    return page->settings->legend >= LEGEND_TOP_LEFT &&
           page->settings->legend <= LEGEND_BOTTOM_RIGHT;
}

/* Each text, wrapped to the room that it has. */
struct label layout_notes(struct page *page);
struct label layout_title(const struct page *page);
struct label layout_x_title(const struct page *page);
struct label layout_y_title(const struct page *page);
struct label layout_heading(const struct page *page, size_t panel);
struct label layout_key(const struct page *page, size_t key);

/* For an axis that runs up the page. */
struct ticks layout_upright_ticks(const struct page *page, const struct axis *axis, double length);

#endif
