/* Depth against time, for runs of any length, in constant memory. */
#ifndef PLOT_TIMELINE_H
#define PLOT_TIMELINE_H

#include "plot/page.h"

/* Set the settings, and start the rest from 0. */
struct timelines {
    const struct plot_settings *settings;
    struct timeline *runs[MOST_PANELS];
    size_t count;
    size_t seen;              /* runs with visits, drawn or not */
    struct timeline *current; /* NULL in a run that is not drawn */
};

/* What to select from the input for a run that is about to begin. */
unsigned timelines_selection(const struct timelines *timelines, const tsb_run *run);

/* Takes every item of a trace in turn. */
MUST_CHECK bool timelines_add(struct timelines *timelines, const tsb_item *item);
MUST_CHECK bool timelines_draw(const struct timelines *timelines, struct page *page);
void timelines_free(struct timelines *timelines);

#endif
