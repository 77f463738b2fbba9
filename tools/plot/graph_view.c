#include "plot/graph_view.h"

#include "base/memory.h"

#include <stdlib.h>

enum { SMALL_GRAPH = 200, MOST_NAME_COLUMNS = 24, MOST_SUM_COLUMNS = 17, MOST_COSTS_PER_NODE = 4 };

/* A letter is narrower than the digit that the page allows for, and a row needs no leading. */
static const double LETTER_WIDTH = 0.92, ROW_HEIGHT = 0.82;

/* How bad it is to leave a name out, or to cover the solution, as against another edge. */
static const double LOST_NAME = 9, ROUTE_WEIGHT = 2.5;

const struct mark *mark_in(const struct graph_view *view, size_t node)
{
    static const struct mark UNREACHED = {.from = NOWHERE};
    const struct exploration *search = &view->run->search;
    uint32_t mark = view->run->graph.nodes.nodes[node];
    return mark < search->mark_count ? &search->marks[mark] : &UNREACHED;
}

bool is_in_view(const struct graph_view *view, struct position position)
{
    return position.x >= 0 && position.x <= view->width && position.y >= 0 &&
           position.y <= view->height;
}

bool is_cramped(const struct page *page)
{
    return !page->is_text && page->first.width < 480 * font_scale(page->settings);
}

struct segment edge_line(const struct graph_view *view, const struct plane_edge *edge)
{
    struct segment line = {view->nodes[edge->from].position, view->nodes[edge->to].position};
    return shift_segment(line, edge->kind == EDGE_OF_A_PAIR && view->costs ? 3 : 0);
}

void graph_view_free(struct graph_view *view)
{
    free(view->nodes);
    free(view->costs);
    room_free(&view->room);
}

/* ---- Positions ---- */

static double longer_side(struct extent extent)
{
    return fmax(extent.right - extent.left, extent.high - extent.low);
}

void choose_extent(struct graph_view *view)
{
    const struct plane_graph *graph = &view->run->graph;
    const struct place *place = &view->run->search.place;
    struct extent whole = NO_EXTENT, near = NO_EXTENT;
    for (size_t i = 0; i < graph->nodes.count; i++) {
        extent_include(&whole, graph->positions[i]);
        if (graph->nodes.nodes[i] == place->goal || is_reached(mark_in(view, i)))
            extent_include(&near, graph->positions[i]);
    }
    double margin = 0.15 * longer_side(near);
    bool is_lost = graph->nodes.count > SMALL_GRAPH && margin > 0 &&
                   longer_side(near) < longer_side(whole) / 2;
    view->extent = !is_lost ? whole
                            : (struct extent){near.left - margin, near.right + margin,
                                              near.low - margin, near.high + margin};
}

/* The geometric mean is not swayed by a few long edges, nor by a few of no length. */
static double usual_spacing(const struct graph_view *view)
{
    const struct plane_graph *graph = &view->run->graph;
    double sum = 0, count = 0;
    for (const struct plane_edge *at = graph->edges; at < graph->edges + graph->edge_count; at++) {
        struct segment line = {view->nodes[at->from].position, view->nodes[at->to].position};
        if (is_in_view(view, line.from) && is_in_view(view, line.to)) {
            sum += log(fmax(segment_length(line), 1));
            count++;
        }
    }
    double even = sqrt(view->width * view->height / (double)(view->shown + 1));
    return count > 0 ? fmin(exp(sum / count), even) : even;
}

static double closest_pair(const struct graph_view *view)
{
    const struct node_view *end = view->nodes + view->run->graph.nodes.count;
    double least = INFINITY;
    for (const struct node_view *one = view->nodes; one < end; one++)
        for (const struct node_view *other = one + 1; other < end; other++) {
            if (!is_in_view(view, one->position))
                break;
            least = fmin(least, segment_length((struct segment){one->position, other->position}));
        }
    return least;
}

bool fit_graph(struct graph_view *view, enum graph_detail detail, const struct page *page)
{
    const struct plane_graph *graph = &view->run->graph;
    struct extent extent = view->extent;
    if (!view->nodes && !(view->nodes = allocate(graph->nodes.count, sizeof *view->nodes)))
        return false;
    view->width = page->first.width;
    view->height = page->first.height;
    bool has_labels = detail != GRAPH_DOTS && view->run->search.place.kind != PLACE_TOUR;
    double side = has_labels ? fmin(8 * page->character, view->width / 12) : page->line;
    double top = has_labels ? fmin(2.8 * page->line, view->height / 9) : page->line;
    double scale = fmin((view->width - 2 * side) / (extent.right - extent.left),
                        (view->height - 2 * top) / (extent.high - extent.low));
    scale = isfinite(scale) && scale > 0 ? scale : 0;
    view->shown = 0;
    for (size_t i = 0; i < graph->nodes.count; i++) {
        struct position at = graph->positions[i];
        at = (struct position){view->width / 2 + scale * (at.x - (extent.left + extent.right) / 2),
                               view->height / 2 - scale * (at.y - (extent.low + extent.high) / 2)};
        view->nodes[i] = (struct node_view){0};
        view->nodes[i].position = at;
        view->nodes[i].label.middle = NO_POSITION;
        view->shown += is_in_view(view, at);
    }
    view->spacing = usual_spacing(view);
    double usual = (is_cramped(page) ? 7 : 10) * font_scale(page->settings);
    bool has_circles = detail == GRAPH_NUMBERED && has_labels;
    view->closest = has_circles ? closest_pair(view) : 0;
    view->radius =
        has_circles ? fmin(usual, 0.45 * view->closest)
                    : fmin(fmax(view->spacing / 5, view->shown <= 10000 ? 1.5 : 0.7), 0.45 * usual);
    return true;
}

/* ---- Texts ---- */

struct label node_name(const struct graph_view *view, size_t node)
{
    const char *name = dictionary_text(&view->run->graph.names, node);
    struct label whole = label_fit(name, MOST_NAME_COLUMNS, 1);
    if (!view->nodes[node].is_wrapped || whole.columns < 10 || !strchr(name, ' '))
        return whole;
    struct label wrapped = label_fit(name, 2 * whole.columns / 3, 3);
    return wrapped.rows == 2 ? wrapped : whole;
}

struct label cost_label(double cost)
{
    char text[32] = "";
    if (!isnan(cost))
        snprintf(text, sizeof text, "%.*g", fabs(cost) >= 1000 && fabs(cost) < 1e9 ? 9 : 4,
                 fabs(cost) >= 1000 ? round(cost) : cost);
    return label_fit(text, sizeof text, 1);
}

/* Where there is room for one number, it is that which the search goes by. */
struct label node_numbers(const struct graph_view *view, size_t node, const struct page *page)
{
    const struct mark *mark = mark_in(view, node);
    const struct search_kind *kind = &view->run->search.kind;
    bool has_g = !isnan(mark->g), has_h = !isnan(mark->h);
    char text[120] = "";
    if (!is_reached(mark) || (!has_g && !has_h))
        return label_fit("", 1, 1);
    if (has_g && has_h && !is_cramped(page) && !page->is_text)
        snprintf(text, sizeof text, "%.31s+%.31s=%.31s", cost_label(mark->g).text,
                 cost_label(mark->h).text, cost_label(mark_f(mark)).text);
    if (*text && strlen(text) <= MOST_SUM_COLUMNS)
        return label_fit(text, sizeof text, 1);
    bool by_f = has_g && has_h && kind->claim != CLAIM_NONE;
    bool by_h = has_h && (!has_g || kind->order == ORDER_OPEN_LIST ||
                          view->run->search.family == TSB_SEARCH_LOCAL);
    snprintf(text, sizeof text, "%s=%.31s",
             by_f   ? "f"
             : by_h ? "h"
                    : "g",
             cost_label(by_f   ? mark_f(mark)
                        : by_h ? mark->h
                               : mark->g)
                 .text);
    return label_fit(text, sizeof text, 1);
}

struct label_box small_box(const struct page *page, size_t columns)
{
    return page->is_text ? (struct label_box){NO_POSITION, (double)(columns + 1) * page->character,
                                              page->line}
                         : (struct label_box){NO_POSITION,
                                              (double)columns * SMALL_SHARE * page->character + 2,
                                              SMALL_SHARE * ROW_HEIGHT * page->line};
}

struct label_box name_box(const struct page *page, size_t columns)
{
    struct label_box box = small_box(page, columns);
    double growth = is_cramped(page) ? 1 : 1 / SMALL_SHARE;
    return page->is_text ? box
                         : (struct label_box){NO_POSITION, box.width * LETTER_WIDTH * growth,
                                              box.height * growth};
}

/* ---- Labels ---- */

static bool measure_numbers(struct graph_view *view, const struct explored_runs *runs,
                            const struct page *page)
{
    for (size_t frame = 0; frame == 0 || frame < runs->frame_count; frame++) {
        if (runs->frame_count && !exploration_replay(&view->run->search, runs->frames[frame]))
            return false;
        for (size_t i = 0; i < view->run->graph.nodes.count; i++) {
            struct node_view *node = &view->nodes[i];
            size_t columns =
                is_in_view(view, node->position) ? node_numbers(view, i, page).columns : 0;
            node->number_columns = columns > node->number_columns ? columns : node->number_columns;
        }
    }
    return true;
}

/* Returns how bad the best way of labelling the node is. */
static double label_node(struct graph_view *view, size_t index, const struct page *page)
{
    struct node_view *node = &view->nodes[index], best = *node;
    double least = node->number_columns ? 3 * LOST_NAME : LOST_NAME;
    best.label.middle = NO_POSITION;
    for (int form = node->number_columns ? 0 : 2; form < 4; form++) {
        node->shows_numbers = form < 2;
        node->is_wrapped = form % 2;
        struct label name = node_name(view, index);
        if (node->is_wrapped && name.rows < 2)
            continue;
        node->label = name_box(page, name.columns);
        node->label.height *= (double)name.rows;
        if (node->shows_numbers) {
            struct label_box numbers = small_box(page, node->number_columns);
            node->label.width = fmax(node->label.width, numbers.width);
            node->label.height += numbers.height;
        }
        double cost = find_beside_node(&view->room, node->position, &node->label) +
                      0.3 * node->is_wrapped +
                      (node->number_columns && !node->shows_numbers ? LOST_NAME / 3 : 0);
        if (cost < least) {
            least = cost;
            best = *node;
        }
    }
    *node = best;
    if (!room_add_label(&view->room, node->label))
        view->lost |= LOST_NAMES;
    else if (node->number_columns && !node->shows_numbers)
        view->lost |= LOST_NUMBERS;
    return least;
}

static bool is_edge_in_view(const struct graph_view *view, const struct plane_edge *edge)
{
    return is_in_view(view, view->nodes[edge->from].position) ||
           is_in_view(view, view->nodes[edge->to].position);
}

/* The solution's lines matter most. Those of a tour are no edges of the graph. */
static void add_route(struct graph_view *view, bool *is_on_route)
{
    const struct found_route *route = view->run->search.route;
    const struct plane_graph *graph = &view->run->graph;
    for (size_t i = 1; route && i < route->nodes.count; i++) {
        uint32_t from = plane_graph_index(graph, route->nodes.nodes[i - 1]);
        uint32_t to = plane_graph_index(graph, route->nodes.nodes[i]);
        const struct plane_edge *edge = plane_graph_edge(graph, from, to);
        if (edge)
            is_on_route[edge - graph->edges] = true;
        else if (view->run->search.place.kind == PLACE_TOUR)
            room_add_edge(&view->room,
                          (struct segment){view->nodes[from].position, view->nodes[to].position},
                          ROUTE_WEIGHT);
    }
}

/* Costs that are all 1 say nothing. */
static bool add_edges(struct graph_view *view, const struct page *page)
{
    const struct plane_graph *graph = &view->run->graph;
    const struct plane_edge *end = graph->edges + graph->edge_count;
    size_t count = 0;
    bool has_costs = false;
    for (const struct plane_edge *edge = graph->edges; edge < end; edge++) {
        count += is_edge_in_view(view, edge);
        has_costs |= !isnan(edge->cost) && edge->cost != 1;
    }
    bool is_dense = count > MOST_COSTS_PER_NODE * view->shown;
    if (has_costs && (is_dense || page->is_text))
        view->lost |= LOST_COSTS;
    else if (has_costs && !(view->costs = allocate(graph->edge_count, sizeof *view->costs)))
        return false;
    bool *is_on_route = allocate(graph->edge_count, sizeof *is_on_route);
    if (!is_on_route)
        return false;
    add_route(view, is_on_route);
    for (size_t i = 0; i < graph->edge_count; i++)
        if (is_on_route[i] || (!is_dense && is_edge_in_view(view, &graph->edges[i])))
            room_add_edge(&view->room, edge_line(view, &graph->edges[i]),
                          is_on_route[i] ? ROUTE_WEIGHT : 1);
    free(is_on_route);
    return true;
}

/* Returns how many found no room. */
static size_t label_edges(struct graph_view *view, const struct page *page)
{
    const struct plane_graph *graph = &view->run->graph;
    size_t lost = 0;
    for (size_t i = 0; view->costs && i < graph->edge_count; i++) {
        const struct plane_edge *edge = &graph->edges[i];
        view->costs[i] = small_box(page, cost_label(edge->cost).columns);
        lost += !isnan(edge->cost) && is_edge_in_view(view, edge) &&
                !place_on_edge(&view->room, edge_line(view, edge), edge->kind == EDGE_OF_A_PAIR,
                               &view->costs[i]);
    }
    view->lost |= lost ? LOST_COSTS : 0;
    return lost;
}

struct turn {
    size_t node;
    double urgency;
};

static int compare_turns(const void *one, const void *other)
{
    const struct turn *a = one, *b = other;
    return a->urgency != b->urgency ? (a->urgency < b->urgency) - (a->urgency > b->urgency)
                                    : (a->node > b->node) - (a->node < b->node);
}

/* Returns how bad the result is. A node that fares badly grows more urgent. */
static double label_in_turn(struct graph_view *view, struct turn *turns, const struct page *page)
{
    double total = 0;
    view->lost = 0;
    view->room.label_count = 0;
    for (struct turn *turn = turns; turn < turns + view->shown; turn++) {
        double cost = label_node(view, turn->node, page);
        turn->urgency += cost;
        total += cost;
    }
    return total + (double)label_edges(view, page);
}

/* Whoever chooses first gets the best place, so several orders are tried, and the best is kept. */
static bool label_in_best_order(struct graph_view *view, const struct page *page)
{
    size_t count = 0, rounds = view->shown <= 50 ? 16 : view->shown <= SMALL_GRAPH ? 4 : 1;
    struct turn *turns = allocate(2 * view->shown, sizeof *turns);
    if (!turns)
        return false;
    for (size_t i = 0; i < view->run->graph.nodes.count; i++)
        if (is_in_view(view, view->nodes[i].position))
            turns[count++] = (struct turn){i, view->nodes[i].number_columns > 0};
    struct turn *best = turns + count;
    double least = INFINITY;
    for (size_t round = 0; round < rounds; round++) {
        qsort(turns, count, sizeof *turns, compare_turns);
        double total = label_in_turn(view, turns, page);
        if (total < least)
            memcpy(best, turns, count * sizeof *best);
        least = fmin(least, total);
    }
    label_in_turn(view, best, page);
    free(turns);
    return !view->room.failed;
}

bool label_graph(struct graph_view *view, enum graph_detail detail,
                 const struct explored_runs *runs, const struct page *page)
{
    free(view->costs);
    view->costs = NULL;
    view->lost = 0;
    room_free(&view->room);
    view->room = (struct label_room){
        view->width, view->height, .radius = page->is_text ? page->character : view->radius + 1.5};
    if (detail == GRAPH_DOTS)
        return true;
    if (!measure_numbers(view, runs, page) || !add_edges(view, page))
        return false;
    for (size_t i = 0; i < view->run->graph.nodes.count; i++)
        if (is_in_view(view, view->nodes[i].position))
            room_add_node(&view->room, view->nodes[i].position);
    unsigned lost = view->lost;
    bool done = label_in_best_order(view, page);
    view->lost |= lost;
    return done;
}
