/* Series drawn as curves, overlaid or in panels. Iterations and snapshots are told apart by colour.
 * Runs too many to tell apart become bands, one for each method and status. Give the page's axes
 * their titles, fill in a chart, and call draw_chart. */
#ifndef PLOT_CHART_H
#define PLOT_CHART_H

#include "plot/figure.h"

enum arrangement { ONE_PANEL, PANEL_PER_RUN, PANEL_PER_PART };

struct chart {
    struct dataset *dataset;
    struct page *page;
    enum arrangement arrangement; /* the user's --layout overrides it */
    bool is_dense;                /* too many points to mark or overlay, and x has no padding */
    /* n(depth) = start * factor^(depth - first), unless the factor is 0 */
    struct model {
        double factor, start, first;
        char name[120];
    } model;
    /* Optional: adds to a panel. `only` is its series if it has just one, or else NULL. */
    void (*annotate)(struct page *page, const struct series *only);
};

/* Fails if the options ask for what these series do not allow. */
MUST_CHECK bool draw_chart(struct chart *chart);

/* Writes a row for each x: the least, the three quartiles and the greatest of the members that
 * reach it. Fails only for lack of memory. */
MUST_CHECK bool put_quantiles(struct page *page, const struct series *const *members, size_t count);

#endif
