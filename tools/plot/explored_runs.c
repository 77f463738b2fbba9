#include "plot/explored_runs.h"

#include "base/memory.h"
#include "base/text.h"

#include <inttypes.h>
#include <stdlib.h>

enum { USUAL_PANELS = 6, MOST_PIXELS = 768, USUAL_SHADES = 64, MOST_BANDS = 20 };

/* ---- Reading ---- */

void *start_contours(const struct plot_settings *settings)
{
    struct explored_runs *runs = allocate(1, sizeof *runs);
    if (runs) {
        runs->settings = settings;
        runs->limit = page_panel_limit(settings, SIZE_MAX, USUAL_PANELS);
        runs->by_f = true;
    }
    return runs;
}

static void *start_with_shape(const struct plot_settings *settings, bool is_graph)
{
    struct explored_runs *runs = start_contours(settings);
    if (runs) {
        runs->by_f = false;
        runs->has_shape = true;
        runs->is_graph = is_graph;
    }
    return runs;
}

void *start_maps(const struct plot_settings *settings)
{
    return start_with_shape(settings, false);
}

void *start_graphs(const struct plot_settings *settings)
{
    return start_with_shape(settings, true);
}

static struct exploration blank_search(const struct explored_runs *runs)
{
    const struct plot_settings *settings = runs->settings;
    return (struct exploration){.most_pixels =
                                    settings->format == FORMAT_TEXT
                                        ? (uint32_t)fmax(8, ((double)settings->width - 10) / 2)
                                        : MOST_PIXELS,
                                .keeps_steps = settings->format == FORMAT_GIF,
                                .drops_unused_h = true,
                                .keeps_edges = runs->is_graph};
}

unsigned select_for_exploration(const void *state, const tsb_run *run)
{
    const struct explored_runs *runs = state;
    struct exploration blank = blank_search(runs);
    return runs->seen < runs->limit ? exploration_selection(&blank, run) : 0;
}

static bool check_run(struct explored_runs *runs, const tsb_run *run)
{
    enum place_kind kind = place_kind_of(run);
    bool is_graph = kind == PLACE_GRAPH || kind == PLACE_TOUR;
    runs->is_graph = runs->has_shape ? runs->is_graph : is_graph;
    runs->has_shape = true;
    if (kind != PLACE_STATES && is_graph != runs->is_graph)
        return is_graph ? fail("it is of a graph, so it has no map; try --kind graph")
                        : fail("it is of a maze or a grid; try --kind map");
    bool needs_only_answer = kind == PLACE_TOUR && runs->settings->format != FORMAT_GIF;
    if (!has_places(run) && !needs_only_answer)
        return kind != PLACE_STATES
                   ? fail("it has no states to put on the %s; give ts-solve --record states",
                          runs->is_graph ? "graph" : "map")
                   : fail("it is not of a maze, a grid or a graph, and has neither states nor "
                          "columns x and y; record those, or try --kind tree or time");
    if (runs->by_f && kind == PLACE_TOUR)
        return fail("a city has no one f, so a tour has no contours; try --kind graph");
    return !runs->by_f || (run->columns & TSB_G) ||
           fail("it lacks g, so it has no contours; try --kind %s",
                runs->is_graph ? "graph" : "map");
}

static bool check_graph_size(const struct exploration *search)
{
    const struct place *place = &search->place;
    size_t count = place->kind == PLACE_STATES ? place->count : search->reached;
    return count <= most_drawn_nodes(place) ||
           fail("it reaches more than %" PRIu32 " nodes, which is too many to draw; keep a part "
                "with ts-filter --visits or --depth%s",
                most_drawn_nodes(place),
                place->kind == PLACE_STATES && place->positioned ? ", or try --kind map" : "");
}

/* Of a graph too large to draw, only what the search reached is kept. */
static bool take_graph(struct explored_run *run)
{
    const struct exploration *search = &run->search;
    const struct place *place = &search->place;
    if (place->count <= most_drawn_nodes(place) || place->kind != PLACE_GRAPH)
        return plane_graph_of(place, NULL, &run->graph);
    bool *is_kept = allocate(place->count, sizeof *is_kept);
    for (uint32_t node = 0; is_kept && node < place->count; node++)
        is_kept[node] = is_reached(&search->marks[node]) || node == place->start;
    bool done = is_kept && plane_graph_of(place, is_kept, &run->graph);
    free(is_kept);
    return done;
}

static bool end_run(const struct explored_runs *runs, struct explored_run *run,
                    const tsb_item *item)
{
    struct run_status status = status_of_run(item->run, item->result);
    run->digest = item->run->problem.asset.size ? item->run->problem.asset.digest : 0;
    return (run->label = name_with_status(item->run->label, &status)) &&
           (runs->is_graph ? take_graph(run) : map_open(&run->map, &run->search));
}

static bool add_to_run(struct explored_runs *runs, const tsb_item *item)
{
    if (item->type == TSB_ITEM_RUN) {
        if (!check_run(runs, item->run))
            return false;
        runs->runs[runs->count++].search = blank_search(runs);
    }
    struct explored_run *run = &runs->runs[runs->count - 1];
    return exploration_add(&run->search, item) &&
           (!runs->is_graph || check_graph_size(&run->search)) &&
           (item->type != TSB_ITEM_RESULT || end_run(runs, run, item));
}

bool add_to_explored_runs(void *state, const tsb_item *item)
{
    struct explored_runs *runs = state;
    runs->seen += item->type == TSB_ITEM_RUN;
    return runs->seen > runs->limit || add_to_run(runs, item) ||
           fail_in("run %s", item->run->label);
}

void release_explored_runs(void *state)
{
    struct explored_runs *runs = state;
    for (struct explored_run *run = runs->runs; run < runs->runs + runs->count; run++) {
        exploration_free(&run->search);
        map_free(&run->map);
        plane_graph_free(&run->graph);
        free(run->label);
    }
    free(runs);
}

/* ---- Frames ---- */

static size_t wanted_frames(const struct explored_runs *runs, const uint64_t *steps, size_t count)
{
    return runs->settings->frames ? runs->settings->frames : usual_frame_count(steps, count);
}

/* Several runs keep step with each other, visit for visit. */
static void plan_race(struct explored_runs *runs)
{
    struct moment moments[MOST_FRAMES];
    uint64_t most = 0;
    for (size_t i = 0; i < runs->count; i++)
        most = runs->runs[i].search.visits > most ? runs->runs[i].search.visits : most;
    runs->frame_count = plan_frames(&most, 1, wanted_frames(runs, &most, 1), moments);
    for (size_t i = 0; i < runs->frame_count; i++)
        runs->frames[i] = moments[i].steps;
}

static bool plan_iterations(struct explored_runs *runs, struct page *page)
{
    const struct exploration *search = &runs->runs->search;
    struct moment moments[MOST_FRAMES];
    size_t count = search->iteration_count;
    uint64_t *steps = allocate(count, sizeof *steps);
    if (!steps)
        return false;
    for (size_t i = 0; i < count; i++)
        steps[i] = search->iterations[i].visits;
    runs->frame_count = plan_frames(steps, count, wanted_frames(runs, steps, count), moments);
    for (size_t i = 0; i < runs->frame_count; i++)
        runs->frames[i] = search->iterations[moments[i].iteration].visits_before + moments[i].steps;
    free(steps);
    if (runs->frame_count < count) {
        page_warn(page, "%zu of %zu %ss are shown", runs->frame_count, count,
                  iteration_word(search->family));
        buffer_append_text(&page->notices, "; --frames raises the limit");
    }
    return true;
}

static bool choose_frames(struct explored_runs *runs, struct page *page)
{
    for (size_t i = 0; i < runs->count; i++)
        if (!runs->runs[i].search.visits)
            return fail("run %s has no visits to animate; ts-stat tells how it ended",
                        runs->runs[i].label);
    if (runs->count == 1)
        return plan_iterations(runs, page);
    plan_race(runs);
    return true;
}

/* ---- The description ---- */

/* As wide as that of any frame, if `is_widest`. */
static void add_heading(const struct explored_run *run, bool is_widest, struct page *page)
{
    const struct exploration *search = &run->search;
    const struct kept_iteration *iteration = search->iteration;
    struct buffer text = {0};
    uint64_t visits = search->visits;
    if (search->iteration_count > 1) {
        iteration = is_widest ? &search->iterations[search->iteration_count - 1] : iteration;
        buffer_printf(&text, "%s %" PRIu64 ", ", iteration_word(search->family),
                      iteration->header.index);
        if (isfinite(iteration->header.threshold))
            buffer_printf(&text, "threshold %.6g, ", iteration->header.threshold);
    }
    if (search->keeps_steps && !is_widest)
        visits = search->replayed - iteration->visits_before;
    buffer_printf(&text, "%" PRIu64 " visit%s", visits, plural(visits));
    if (search->route && !isnan(search->route->cost))
        buffer_printf(&text, ", cost %.*g", fabs(search->route->cost) < 1e6 ? 6 : 15,
                      search->route->cost);
    page_add_panel(page, run->label, buffer_text(&text));
    page->words.failed |= text.failed;
    buffer_free(&text);
}

/* A frame shows one iteration, so its colours count from where that began. */
static double visits_since_start(const struct explored_run *run, double visit)
{
    const struct exploration *search = &run->search;
    return visit -
           (double)(search->iteration ? search->iteration->first_visit : search->first_visit);
}

static bool has_iterations(const struct explored_runs *runs)
{
    return runs->count == 1 && runs->runs->search.iteration_count > 1;
}

/* On one scale of visits, a short run beside a long one would be all one colour. */
double colour_value(const struct explored_runs *runs, const struct explored_run *run, double value)
{
    return runs->by_f             ? value
           : runs->count > 1      ? 100 * visits_since_start(run, value) / fmax(run->colour_span, 1)
           : has_iterations(runs) ? visits_since_start(run, value)
                                  : value;
}

static void include_colours(const struct explored_runs *runs, struct explored_run *run,
                            struct axis *colour)
{
    const struct exploration *search = &run->search;
    struct axis values = {0};
    for (const struct mark *at = search->marks; at < search->marks + search->mark_count; at++)
        if (at->is_visited)
            axis_include(&values, runs->by_f ? mark_f(at) : (double)at->first_visit);
    if (!values.used)
        return;
    run->colour_span = search->iteration_count > 1 ? 0 : values.high - (double)search->first_visit;
    for (size_t i = 0; search->iteration_count > 1 && i < search->iteration_count; i++)
        run->colour_span = fmax(run->colour_span, (double)(search->iterations[i].last_visit -
                                                           search->iterations[i].first_visit));
    if (!runs->by_f && (runs->count > 1 || has_iterations(runs)))
        values = (struct axis){.high = runs->count > 1 ? 100 : run->colour_span};
    axis_include(colour, values.low);
    axis_include(colour, values.high);
}

static double choose_bands(struct axis *f)
{
    double step = round_step((f->high - f->low) / MOST_BANDS);
    f->low = floor(f->low / step) * step;
    f->high = (floor(f->high / step) + 1) * step;
    return round((f->high - f->low) / step);
}

static const char *f_title(const struct explored_runs *runs)
{
    size_t blind = 0;
    for (size_t i = 0; i < runs->count; i++)
        blind += runs->runs[i].search.kind.ignores_h;
    return !blind ? "f = g + h" : blind == runs->count ? "f = g" : "f (g, where h is ignored)";
}

static const char *colour_title(const struct explored_runs *runs)
{
    tsb_search family = runs->runs->search.family;
    return runs->by_f                      ? f_title(runs)
           : runs->count > 1               ? "first visit (% of the run)"
           : !has_iterations(runs)         ? "first visit"
           : family == TSB_SEARCH_LEARNING ? "first visit in the trial"
           : family == TSB_SEARCH_LOCAL    ? "first visit in the climb"
                                           : "first visit in the iteration";
}

bool describe_explored_runs(struct explored_runs *runs, struct page *page, double *shades)
{
    if (runs->settings->format == FORMAT_GIF && !choose_frames(runs, page))
        return false;
    page->frames = runs->frame_count;
    page->colour = (struct axis){colour_title(runs), .whole = !runs->by_f};
    for (size_t i = 0; i < runs->count; i++) {
        include_colours(runs, &runs->runs[i], &page->colour);
        add_heading(&runs->runs[i], true, page);
    }
    axis_pad(&page->colour, 0, 0);
    *shades = runs->by_f ? choose_bands(&page->colour) : USUAL_SHADES;
    page_note_omission(page, runs->count, runs->seen, "runs");
    return !page->words.failed;
}

static bool has_frontier(const struct exploration *search)
{
    bool any = search->keeps_steps && search->has_queued;
    for (size_t i = 0; !any && i < search->mark_count; i++)
        any = search->marks[i].is_waiting;
    return any;
}

void add_search_keys(const struct explored_runs *runs, struct page *page)
{
    bool start = false, goal = false, path = false, frontier = false, only_tours = true;
    for (const struct explored_run *run = runs->runs; run < runs->runs + runs->count; run++) {
        const struct exploration *search = &run->search;
        start |= search->place.start != NOWHERE;
        goal |= search->place.goal != NOWHERE;
        path |= search->route && search->route->nodes.count;
        frontier |= has_frontier(search);
        only_tours &= search->place.kind == PLACE_TOUR;
        if (search->route && !search->route->nodes.count)
            page_warn(page, "the path of %s is not known", run->label);
    }
    if (start)
        page_add_key(page, SWATCH_POINT, PEN_START, "start", "");
    if (goal)
        page_add_key(page, SWATCH_POINT, PEN_GOAL, "goal", "");
    if (path)
        page_add_key(page, SWATCH_LINE, PEN_PATH, only_tours ? "best tour" : "solution path", "");
    if (frontier)
        page_add_key(page, SWATCH_POINT, PEN_FRONTIER, "frontier", "");
    if (runs->frame_count)
        page_add_key(page, only_tours ? SWATCH_LINE : SWATCH_POINT,
                     only_tours ? PEN_TOUR : PEN_CURRENT, "latest visit", "");
}

/* ---- Drawing ---- */

static bool begin_frame(struct explored_runs *runs, uint64_t visits, struct page *page)
{
    page_next_frame(page);
    for (size_t i = 0; i < runs->count; i++) {
        if (!exploration_replay(&runs->runs[i].search, visits))
            return false;
        add_heading(&runs->runs[i], false, page);
    }
    return !page->words.failed;
}

bool draw_explored_runs(struct explored_runs *runs, struct page *page,
                        bool (*draw)(void *context, size_t run, struct page *page), void *context)
{
    if (!page_begin(page))
        return false;
    buffer_append_text(&page->script, places_gp);
    for (size_t frame = 0; frame == 0 || frame < runs->frame_count; frame++) {
        if (runs->frame_count && !begin_frame(runs, runs->frames[frame], page))
            return false;
        for (size_t i = 0; i < runs->count; i++)
            if (!draw(context, i, page))
                return false;
    }
    return true;
}
