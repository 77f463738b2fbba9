/* What the figures of maps and graphs share: a panel for each run, with its search in its place;
 * their headings and scale of colour; and in a GIF, the moments at which they are drawn. */
#ifndef PLOT_EXPLORED_RUNS_H
#define PLOT_EXPLORED_RUNS_H

#include "figure/frames.h"
#include "figure/map.h"
#include "figure/plane_graph.h"
#include "plot/figure.h"

/* The line types that places.gp adds. */
enum { PEN_FRONTIER = 41, PEN_VISITED, PEN_BRANCH, PEN_CONTOUR, PEN_CURRENT, PEN_EDGE, PEN_TOUR };
extern const char places_gp[], graph_gp[];

struct explored_run {
    struct exploration search;
    char *label; /* with the run's status */
    struct map map;
    struct plane_graph graph;
    uint64_t digest;    /* of the problem's asset, or 0 */
    double colour_span; /* how many visits the scale of colour covers, less one */
};

struct explored_runs {
    const struct plot_settings *settings;
    bool is_graph, by_f;
    bool has_shape; /* otherwise the first run decides `is_graph` */
    struct explored_run runs[MOST_PANELS];
    size_t count, limit;
    size_t seen;                  /* runs, drawn or not */
    uint64_t frames[MOST_FRAMES]; /* the visits made by each; there are none in a still */
    size_t frame_count;
};

/* For struct trace_figure. */
void *start_maps(const struct plot_settings *settings);
void *start_graphs(const struct plot_settings *settings);
void *start_contours(const struct plot_settings *settings);
unsigned select_for_exploration(const void *state, const tsb_run *run);
bool add_to_explored_runs(void *state, const tsb_item *item);
void release_explored_runs(void *state);

/* Chooses the frames, and gives the page its panels and the colour axis. With `by_f`, the axis ends
 * at round values, and is cut into `shades` bands. */
MUST_CHECK bool describe_explored_runs(struct explored_runs *runs, struct page *page,
                                       double *shades);

/* Where a run's first visit to a node, or its f, lies on the colour axis. */
double colour_value(const struct explored_runs *runs, const struct explored_run *run, double value);

/* Adds the keys for the start, the goal, the path, the frontier and the latest visit. */
void add_search_keys(const struct explored_runs *runs, struct page *page);

/* Begins the page, and calls `draw` for each panel of each frame, with its search replayed. */
MUST_CHECK bool draw_explored_runs(struct explored_runs *runs, struct page *page,
                                   bool (*draw)(void *context, size_t run, struct page *page),
                                   void *context);

MUST_CHECK bool draw_maps(void *state, struct page *page);
MUST_CHECK bool draw_graphs(void *state, struct page *page);

#endif
