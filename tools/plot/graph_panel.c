#include "plot/graph_panel.h"

#include "base/memory.h"

#include <inttypes.h>
#include <stdlib.h>

/* Beyond so many nodes in view, those that were not reached show only by their edges. */
enum { MOST_IDLE_DOTS = 1500 };

static const double LEAST_LEADER = 7; /* in pixels */

/* What an edge is to the search. */
enum role { ROLE_PLAIN, ROLE_BRANCH, ROLE_PATH };

struct drawing {
    struct graph_panel *panel;
    struct graph_view *view;
    const struct explored_runs *runs;
    const struct plane_graph *graph;
    const struct exploration *search;
    struct page *page;
    enum role *roles; /* by edge */
};

static double rounded(double pixels)
{
    return round(10 * pixels) / 10;
}

static void put_text(const struct drawing *drawing, struct label label, struct position middle,
                     const char *how)
{
    struct page *page = drawing->page;
    page_label(page, &label, page_x(page, middle.x), page_y(page, middle.y),
               page->is_text ? "center" : how);
}

/* ---- Contours ---- */

double contour_value(const struct graph_view *view, size_t node)
{
    const struct mark *mark = mark_in(view, node);
    return is_reached(mark) ? mark_f(mark) : NAN;
}

static struct contour_node *list_contour_nodes(const struct drawing *drawing)
{
    struct contour_node *nodes = allocate(drawing->graph->nodes.count, sizeof *nodes);
    for (size_t i = 0; nodes && i < drawing->graph->nodes.count; i++)
        nodes[i] = (struct contour_node){
            drawing->view->nodes[i].position, contour_value(drawing->view, i),
            plane_graph_index(drawing->graph, mark_in(drawing->view, i)->from)};
    return nodes;
}

/* Each curve is joined to the first by a line that is walked both ways, and so has no width. */
static void put_band(const struct contour *contour, struct page *page)
{
    for (size_t i = 0; i < contour->count; i++) {
        struct position at = contour->points[isnan(contour->points[i].x) ? 0 : i];
        page_row(page, rounded(at.x), rounded(at.y));
    }
    page_break(page);
}

static void put_outline(const struct contour *contour, const struct label_room *room,
                        struct page *page)
{
    for (const struct position *at = contour->points; at < contour->points + contour->count; at++)
        if (isnan(at->x) || is_under_label(room, *at))
            buffer_append_char(&page->script, '\n');
        else
            page_row(page, rounded(at->x), rounded(at->y));
}

/* In an animation, a contour appears when the search has come to it. */
static size_t levels_so_far(const struct drawing *drawing)
{
    const struct graph_panel *panel = drawing->panel;
    double greatest = -INFINITY;
    for (size_t i = 0; panel->level_count && i < drawing->graph->nodes.count; i++)
        if (mark_in(drawing->view, i)->is_visited)
            greatest = fmax(greatest, contour_value(drawing->view, i));
    size_t count = 0;
    while (count < panel->level_count && greatest > (count ? panel->levels[count - 1] : -INFINITY))
        count++;
    return count;
}

/* Its value must not touch the other contours, or it could be taken for theirs. */
static void label_contour(const struct drawing *drawing, const struct contour *contours,
                          size_t count, size_t index)
{
    struct label_room *room = &drawing->view->room;
    size_t edges = room->edge_count;
    for (const struct contour *other = contours; other < contours + count; other++)
        for (size_t i = 1; other != &contours[index] && i < other->count; i += 2)
            if (!isnan(other->points[i].x))
                room_add_edge(room, (struct segment){other->points[i], other->points[i]}, 1);
    struct label text = cost_label(drawing->panel->levels[index]);
    struct label_box box = small_box(drawing->page, text.columns);
    if (place_on_curve(room, contours[index].points, contours[index].count, &box))
        put_text(drawing, text, box.middle, "center font SMALL textcolor lt CONTOUR");
    room->edge_count = edges;
}

static bool put_contours(const struct drawing *drawing)
{
    const struct graph_panel *panel = drawing->panel;
    struct graph_view *view = drawing->view;
    struct page *page = drawing->page;
    struct contour contours[MOST_CONTOURS] = {0};
    size_t count = levels_so_far(drawing), fixed_labels = view->room.label_count, bands = 0;
    struct contour_node *nodes = count ? list_contour_nodes(drawing) : NULL;
    struct contour_request request = {nodes, drawing->graph->nodes.count, view->width, view->height,
                                      fmax(view->spacing, 8)};
    bool done = !count || nodes;
    for (size_t i = 0; done && i < count; i++) {
        double rank = panel->level_count > 1 ? (double)i / (double)(panel->level_count - 1) : 0.5;
        done = trace_contour(&request, panel->levels[i], rank, &contours[i]);
    }
    for (size_t i = 0; done && i < count; i++)
        label_contour(drawing, contours, count, i);
    page_begin_data(page, "bands");
    for (size_t i = 0; i < count; i++) {
        put_band(&contours[i], page);
        bands += contours[i].count > 0;
    }
    page_end_data(page);
    page_set(page, "bands", (double)bands);
    page_begin_data(page, "contours");
    for (size_t i = 0; i < count; i++) {
        put_outline(&contours[i], &view->room, page);
        free(contours[i].points);
    }
    page_end_data(page);
    free(nodes);
    view->room.label_count = fixed_labels;
    return done && !view->room.failed;
}

/* ---- Edges ---- */

static void put_line(struct page *page, struct segment line, double colour)
{
    page_row(page, rounded(line.from.x), rounded(line.from.y), rounded(line.to.x - line.from.x),
             rounded(line.to.y - line.from.y), colour);
}

/* It leaves a gap under each label. */
static void put_edge(const struct drawing *drawing, struct segment line, double colour)
{
    const struct graph_view *view = drawing->view;
    struct label_box panel = {{view->width / 2, view->height / 2}, view->width, view->height};
    double shares[2];
    if (!crosses_box(line, &panel, shares))
        return;
    double start = 0;
    while (start < 1) {
        next_under_label(&view->room, line, start, shares);
        if (shares[0] > start)
            put_line(drawing->page,
                     (struct segment){point_along(line, start), point_along(line, shares[0])},
                     colour);
        start = shares[1];
    }
}

static void give_role(const struct drawing *drawing, uint32_t from, uint32_t to, enum role role)
{
    const struct plane_graph *graph = drawing->graph;
    const struct plane_edge *edge =
        plane_graph_edge(graph, plane_graph_index(graph, from), plane_graph_index(graph, to));
    if (edge)
        drawing->roles[edge - graph->edges] = role;
}

static void find_roles(const struct drawing *drawing)
{
    const struct found_route *route = drawing->search->route;
    for (size_t i = 0; i < drawing->graph->nodes.count; i++)
        if (is_reached(mark_in(drawing->view, i)))
            give_role(drawing, mark_in(drawing->view, i)->from, drawing->graph->nodes.nodes[i],
                      ROLE_BRANCH);
    for (size_t i = 1; route && i < route->nodes.count; i++)
        give_role(drawing, route->nodes.nodes[i - 1], route->nodes.nodes[i], ROLE_PATH);
}

/* NaN unless the node was visited. */
static double node_colour(const struct drawing *drawing, size_t node)
{
    const struct mark *mark = mark_in(drawing->view, node);
    if (!mark->is_visited)
        return NAN;
    return colour_value(drawing->runs, drawing->view->run,
                        drawing->runs->by_f ? mark_f(mark) : (double)mark->first_visit);
}

/* Among dots, a branch takes the colour of its later end. */
static void put_edges(const struct drawing *drawing, enum role role)
{
    for (size_t i = 0; i < drawing->graph->edge_count; i++) {
        const struct plane_edge *edge = &drawing->graph->edges[i];
        if (drawing->roles[i] == role)
            put_edge(drawing, edge_line(drawing->view, edge),
                     role == ROLE_BRANCH
                         ? fmax(node_colour(drawing, edge->from), node_colour(drawing, edge->to))
                         : 0);
    }
}

/* The steps of a route that no edge stands for. */
static void put_route(const struct drawing *drawing, const struct node_list *route)
{
    const struct plane_graph *graph = drawing->graph;
    const struct node_view *nodes = drawing->view->nodes;
    for (size_t i = 1; i < route->count; i++) {
        uint32_t from = plane_graph_index(graph, route->nodes[i - 1]);
        uint32_t to = plane_graph_index(graph, route->nodes[i]);
        if (from != NOWHERE && to != NOWHERE && !plane_graph_edge(graph, from, to))
            put_edge(drawing, (struct segment){nodes[from].position, nodes[to].position}, 0);
    }
}

static bool is_end(const struct drawing *drawing, size_t node)
{
    uint32_t number = drawing->graph->nodes.nodes[node];
    return number == drawing->search->place.start || number == drawing->search->place.goal;
}

static void put_heads(const struct drawing *drawing)
{
    static const double INKS[][3] = {{0x888888, 0x0072b2, 0xd55e00}, {0x888888, 0x333333, 0}};
    const struct graph_view *view = drawing->view;
    page_begin_data(drawing->page, "heads");
    for (size_t i = 0; drawing->panel->detail != GRAPH_DOTS && i < drawing->graph->edge_count;
         i++) {
        const struct plane_edge *edge = &drawing->graph->edges[i];
        struct segment line = edge_line(view, edge);
        double length = segment_length(line);
        double tip = length - view->radius - (is_end(drawing, edge->to) ? 5 : 1);
        if (edge->kind != EDGE_BOTH_WAYS && is_in_view(view, line.to) && tip > 1)
            put_line(drawing->page,
                     (struct segment){point_along(line, (tip - 7) / length),
                                      point_along(line, tip / length)},
                     INKS[drawing->page->settings->grey][drawing->roles[i]]);
    }
    page_end_data(drawing->page);
}

static void put_all_edges(const struct drawing *drawing)
{
    struct page *page = drawing->page;
    find_roles(drawing);
    page_begin_data(page, "edges");
    put_edges(drawing, ROLE_PLAIN);
    page_end_data(page);
    page_begin_data(page, "branches");
    put_edges(drawing, ROLE_BRANCH);
    page_end_data(page);
    page_begin_data(page, "path");
    put_edges(drawing, ROLE_PATH);
    if (drawing->search->route)
        put_route(drawing, &drawing->search->route->nodes);
    page_end_data(page);
    page_begin_data(page, "tour");
    put_route(drawing, &drawing->search->tour);
    page_end_data(page);
    put_heads(drawing);
}

/* ---- Nodes ---- */

enum standing { IS_IDLE, IS_VISITED, IS_WAITING, IS_CITY };

static void put_nodes(const struct drawing *drawing, const char *name, enum standing wanted)
{
    const struct graph_view *view = drawing->view;
    bool is_tour = drawing->search->place.kind == PLACE_TOUR;
    bool is_hidden = wanted == IS_IDLE && view->shown > MOST_IDLE_DOTS;
    page_begin_data(drawing->page, name);
    for (size_t i = 0; !is_hidden && i < drawing->graph->nodes.count; i++) {
        const struct mark *mark = mark_in(view, i);
        struct position at = view->nodes[i].position;
        enum standing standing = is_tour            ? IS_CITY
                                 : mark->is_waiting ? IS_WAITING
                                 : mark->is_visited ? IS_VISITED
                                                    : IS_IDLE;
        if (standing == wanted && is_in_view(view, at))
            page_row(drawing->page, rounded(at.x), rounded(at.y),
                     standing == IS_VISITED ? node_colour(drawing, i) : 0);
    }
    page_end_data(drawing->page);
}

/* Returns where the node lies, if it is in the graph. */
static struct position put_node(const struct drawing *drawing, const char *name, uint32_t number)
{
    uint32_t node = plane_graph_index(drawing->graph, number);
    struct position at = node == NOWHERE ? NO_POSITION : drawing->view->nodes[node].position;
    page_begin_data(drawing->page, name);
    if (is_in_view(drawing->view, at))
        page_row(drawing->page, rounded(at.x), rounded(at.y));
    page_end_data(drawing->page);
    return at;
}

static void put_all_nodes(const struct drawing *drawing)
{
    const struct exploration *search = drawing->search;
    struct page *page = drawing->page;
    put_nodes(drawing, "idle", IS_IDLE);
    put_nodes(drawing, "visited", IS_VISITED);
    put_nodes(drawing, "frontier", IS_WAITING);
    put_nodes(drawing, "cities", IS_CITY);
    put_node(drawing, "start", search->place.start);
    put_node(drawing, "current", search->place.kind == PLACE_TOUR ? NOWHERE : search->current);
    struct position goal = put_node(drawing, "goal", search->place.goal);
    double reach = M_SQRT2 * (drawing->view->radius + 1.5);
    page_begin_data(page, "diamond");
    for (int i = 0; i <= 4 && is_in_view(drawing->view, goal); i++)
        page_row(page, rounded(goal.x + reach * cos(i * M_PI_2)),
                 rounded(goal.y + reach * sin(i * M_PI_2)));
    page_end_data(page);
}

/* ---- Labels ---- */

static void put_node_labels(const struct drawing *drawing, size_t index)
{
    const struct node_view *node = &drawing->view->nodes[index];
    const struct mark *mark = mark_in(drawing->view, index);
    const struct page *page = drawing->page;
    struct position name = node->label.middle;
    if (drawing->panel->detail == GRAPH_NUMBERED && mark->is_visited &&
        is_in_view(drawing->view, node->position)) {
        double visit = drawing->search->iteration_count > 1
                           ? (double)(mark->first_visit - drawing->search->iteration->first_visit)
                           : (double)mark->first_visit;
        bool is_dark = page->colour.title && !mark->is_waiting &&
                       axis_share(&page->colour, node_colour(drawing, index)) > 0.45;
        put_text(drawing, cost_label(visit), node->position,
                 is_dark ? "center font SMALL textcolor '#ffffff'" : "center font SMALL");
    }
    if (isnan(name.x))
        return;
    double top = name.y - node->label.height / 2, row = name_box(page, 0).height;
    struct label text = node_name(drawing->view, index);
    for (char *rest = text.text, *part; (part = strsep(&rest, "\n")); top += row)
        put_text(drawing, label_fit(part, SIZE_MAX, 1), (struct position){name.x, top + row / 2},
                 is_cramped(page) ? "center font SMALL" : "center");
    if (node->shows_numbers)
        put_text(drawing, node_numbers(drawing->view, index, page),
                 (struct position){name.x, top + small_box(page, 0).height / 2},
                 "center font SMALL textcolor rgb INK");
}

/* A name that had to stand off from its node is tied to it by a short line. */
static void put_leaders(const struct drawing *drawing)
{
    const struct graph_view *view = drawing->view;
    page_begin_data(drawing->page, "leaders");
    for (size_t i = 0; i < drawing->graph->nodes.count; i++) {
        const struct node_view *node = &view->nodes[i];
        struct segment line = {node->position, node->label.middle};
        double shares[2];
        if (crosses_box(line, &node->label, shares) &&
            shares[0] * segment_length(line) > view->radius + LEAST_LEADER)
            put_line(drawing->page, (struct segment){line.from, point_along(line, shares[0])}, 0);
    }
    page_end_data(drawing->page);
}

static void put_labels(const struct drawing *drawing)
{
    const struct label_box *costs = drawing->view->costs;
    for (size_t i = 0; i < drawing->graph->nodes.count; i++)
        put_node_labels(drawing, i);
    for (size_t i = 0; costs && i < drawing->graph->edge_count; i++)
        if (!isnan(costs[i].middle.x))
            put_text(drawing, cost_label(drawing->graph->edges[i].cost), costs[i].middle,
                     "center font SMALL textcolor '#555555'");
}

bool draw_graph_panel(struct graph_panel *panel, const struct explored_runs *runs,
                      struct page *page)
{
    struct graph_view *view = &panel->view;
    struct drawing drawing = {panel,       view, runs, &view->run->graph, &view->run->search,
                              .page = page};
    page->x = (struct axis){.used = true, .high = view->width};
    page->y = (struct axis){.used = true, .high = view->height, .reversed = true};
    page_panel(page);
    if (!put_contours(&drawing) ||
        !(drawing.roles = allocate(drawing.graph->edge_count, sizeof *drawing.roles)))
        return false;
    page_set(page, "radius", view->radius);
    page_set(page, "stroke", fmin(fmax(view->spacing / 12, 0.4), 1));
    page_set(page, "is_coloured", page->colour.title != NULL);
    put_all_edges(&drawing);
    put_all_nodes(&drawing);
    put_labels(&drawing);
    put_leaders(&drawing);
    free(drawing.roles);
    page_set(page, "circles",
             panel->detail != GRAPH_DOTS && drawing.search->place.kind != PLACE_TOUR);
    page_draw(page, graph_gp);
    return true;
}
