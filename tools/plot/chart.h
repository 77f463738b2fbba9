/* Series drawn as curves: overlaid or in panels, coloured by stage, or summed up as a crowd. */
#ifndef PLOT_CHART_H
#define PLOT_CHART_H

#include "plot/page.h"
#include "plot/sheet.h"

enum arrangement { ONE_PANEL, PANEL_PER_NAME, PANEL_PER_PART };

struct chart {
    const struct sheet *sheet;
    struct page *page;            /* with the titles and flags of its axes */
    enum arrangement arrangement; /* the user's --layout overrides it */
    bool from_zero;               /* a linear y axis includes 0 */
    bool is_dense;                /* too many points to mark, and an x axis with no padding */
    /* n(depth) = start * factor^(depth - first), unless the factor is 0 */
    struct model {
        double factor, start, first;
        char name[80];
    } model;
    /* Optional: adds to a panel. `only` is its series if it has just one, or else NULL. */
    void (*annotate)(struct page *page, const struct series *only);
    const char *template; /* for separate curves; NULL for the usual */
};

MUST_CHECK bool draw_chart(struct chart *chart);

/* Whether ts-depthcount made the series from a formula. */
bool is_model(const struct sheet *sheet, const struct series *series);

/* Writes $crowd: for each x, the least, the quartiles and the greatest of the members. */
MUST_CHECK bool put_crowd(struct page *page, const struct series *const *members, size_t count);

#endif
