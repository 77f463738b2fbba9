/* What a kind of figure gives ts-plot. To add one, define a `struct figure` in a file under
 * figures/ and name it in figures.def; --help, --kind and the checks of options follow from that.
 */
#ifndef PLOT_FIGURE_H
#define PLOT_FIGURE_H

#include "plot/dataset.h"
#include "plot/page.h"

/* The options that only some figures heed. The others refuse them. */
enum {
    TAKES_PANELS = 1 << 0,
    TAKES_LAYOUT = 1 << 1,
    TAKES_X_SCALE = 1 << 2,
    TAKES_Y_SCALE = 1 << 3,
    TAKES_MODEL = 1 << 4,
    TAKES_NO_GHOSTS = 1 << 5,
    TAKES_DETAIL = 1 << 6,
    TAKES_MAX_NODES = 1 << 7,
    TAKES_FRAMES = 1 << 15, /* --frames and --delay */
    TAKES_X_AXIS = 1 << 16, /* --x-label and --x-range */
    TAKES_Y_AXIS = 1 << 17,
    TAKES_LEGEND = 1 << 18,
    TAKES_WHERE = 1 << 19, /* these five are in the order of enum query_part */
    TAKES_X = 1 << 20,
    TAKES_Y = 1 << 21,
    TAKES_GROUP = 1 << 22,
    TAKES_INSTANCE = 1 << 23,
    PAGE_OPTIONS = TAKES_X_AXIS | TAKES_Y_AXIS | TAKES_LEGEND,
    CHART_OPTIONS = PAGE_OPTIONS | TAKES_PANELS | TAKES_LAYOUT | TAKES_X_SCALE | TAKES_Y_SCALE
};

/* A figure of a trace keeps a state of its own while the items stream past. */
struct trace_figure {
    unsigned selection;                                   /* as for tsb_reader_select */
    void *(*start)(const struct plot_settings *settings); /* NULL on failure */
    bool (*add)(void *state, const tsb_item *item);
    bool (*draw)(void *state, struct page *page);
    void (*release)(void *state);
    /* Optional: a smaller selection, for a run that is about to begin. */
    unsigned (*select_for_run)(const void *state, const tsb_run *run);
    /* Optional, together: it is the default only if the first run suits it, and gives way to the
     * next figure at the item that would outgrow it. */
    bool (*suits)(const tsb_run *run);
    bool (*is_outgrown)(const void *state, const tsb_item *item);
    /* Optional: it is the default for a GIF of a run of which this holds. */
    bool (*animates)(const tsb_run *run);
};

/* A figure of a table is given the dataset that its reading describes. */
struct table_figure {
    const char *maker;                                        /* the command whose table it draws */
    bool (*draw)(struct dataset *dataset, struct page *page); /* which has a series at least */
    struct reading reading;
    bool (*prepare)(struct dataset *dataset);     /* optional: reworks it before anything else */
    bool (*suits)(const struct dataset *dataset); /* optional: if not, the next figure is better */
};

/* Gathers data of its own from a table's rows or a trace's visits. Several figures may share one,
 * and are then chosen among once it has finished. */
struct row_reader {
    /* Whether it can read the table or the run that `item` begins. */
    bool (*fits)(const struct plot_settings *settings, const tsb_item *item);
    void *(*start)(const struct plot_settings *settings, const tsb_item *item); /* or NULL */
    bool (*add)(void *data, struct input *input, const tsb_item *item);
    bool (*finish)(void *data);
    void (*release)(void *data);
};

struct row_figure {
    const char *maker; /* NULL if any table or trace will do */
    const struct row_reader *reader;
    bool (*draw)(void *data, struct page *page);
    bool (*suits)(const void *data); /* optional, as for a table */
};

/* Fill in one of `trace`, `table` and `rows`. Two figures of different tables may share a name. */
struct figure {
    const char *name, *help;
    unsigned options;
    struct trace_figure trace;
    struct table_figure table;
    struct row_figure rows;
};

#define FIGURE(name) extern const struct figure name##_figure;
#include "plot/figures.def"
#undef FIGURE

static inline bool fail_for_no_visits(void)
{
    return fail("the input has no visits to draw; ts-stat tells how each run ended");
}

#endif
