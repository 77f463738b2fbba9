/* Every kind of figure, and what it is drawn from. */
#ifndef PLOT_KINDS_H
#define PLOT_KINDS_H

#include "plot/figures.h"

enum trace_figure { NOT_OF_TRACES, FIGURE_TIME, FIGURE_TREE, FIGURE_MAP, FIGURE_CONTOURS };

struct figure_kind {
    const char *name;
    enum trace_figure trace_figure;
    /* The rest is for the figures of tables. */
    const char *maker; /* the command whose table it draws */
    struct reading reading;
    table_figure *draw;
    bool (*suits)(const struct sheet *sheet); /* optional: if not, the next that fits is better */
};

/* The first kind of that name, or NULL. */
const struct figure_kind *figure_kind_named(const char *name);

/* The first kind after `after` that can draw the table and has that name, or NULL. Both
 * `after` and `name` may be NULL. */
const struct figure_kind *figure_kind_for(const tsb_table *table, const char *name,
                                          const struct figure_kind *after);

#endif
