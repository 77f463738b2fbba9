/* The maps of mazes and grids, coloured by when each place was first visited, or by its f. */
#ifndef PLOT_ATLAS_H
#define PLOT_ATLAS_H

#include "plot/page.h"

enum { ATLAS_SELECTION = TSB_VISIT | TSB_G | TSB_H | TSB_STATE | TSB_ASSETS | TSB_PATHS };

/* Set the first two fields, and start the rest from 0. */
struct atlas {
    const struct plot_settings *settings;
    bool by_f;
    struct map *maps[MOST_PANELS];
    size_t count;
    size_t seen; /* runs, drawn or not */
};

/* Takes every item of a trace in turn. */
MUST_CHECK bool atlas_add(struct atlas *atlas, const tsb_item *item);
MUST_CHECK bool atlas_draw(struct atlas *atlas, struct page *page);
void atlas_free(struct atlas *atlas);

#endif
