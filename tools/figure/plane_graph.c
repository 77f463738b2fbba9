#include "figure/plane_graph.h"

#include "base/memory.h"
#include "figure/graph_layout.h"

#include <stdlib.h>

/* A tour without positions is laid out from all its distances. */
enum { MOST_UNPOSITIONED_CITIES = 1000 };

struct arcs {
    struct edge *items;
    size_t count, capacity;
};

uint32_t plane_graph_index(const struct plane_graph *graph, uint32_t node)
{
    const struct node_list *list = &graph->nodes;
    if (node < list->count && list->nodes[node] == node)
        return node;
    size_t low = 0, high = list->count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (list->nodes[middle] < node)
            low = middle + 1;
        else
            high = middle;
    }
    return low < list->count && list->nodes[low] == node ? (uint32_t)low : NOWHERE;
}

static int compare_plane_edges(const void *one, const void *other)
{
    const struct plane_edge *a = one, *b = other;
    return compare_edge_ends(&(struct edge){a->from, a->to, 0}, &(struct edge){b->from, b->to, 0});
}

static const struct plane_edge *find_edge(const struct plane_graph *graph, uint32_t from,
                                          uint32_t to)
{
    return bsearch(&(struct plane_edge){.from = from, .to = to}, graph->edges, graph->edge_count,
                   sizeof *graph->edges, compare_plane_edges);
}

const struct plane_edge *plane_graph_edge(const struct plane_graph *graph, uint32_t from,
                                          uint32_t to)
{
    const struct plane_edge *edge = find_edge(graph, from, to);
    if (edge)
        return edge;
    edge = find_edge(graph, to, from);
    return edge && edge->kind == EDGE_BOTH_WAYS ? edge : NULL;
}

static bool take_nodes(const struct place *place, const bool *is_kept, struct plane_graph *graph)
{
    struct buffer name = {0};
    size_t most = most_drawn_nodes(place), number;
    bool done = true;
    for (uint32_t node = 0; done && node < place->count; node++) {
        if (is_kept && !is_kept[node])
            continue;
        name.size = 0;
        place_name(place, node, &name);
        done = (graph->nodes.count < most ||
                fail("the graph has more than %zu nodes, which is too many to draw", most)) &&
               dictionary_add(&graph->names, buffer_text(&name), &number) && !name.failed &&
               node_list_add(&graph->nodes, node);
    }
    buffer_free(&name);
    return done && (graph->positions = allocate(graph->nodes.count, sizeof *graph->positions));
}

static bool add_arc(const struct plane_graph *graph, struct arcs *arcs, struct edge arc)
{
    arc.from = plane_graph_index(graph, arc.from);
    arc.to = plane_graph_index(graph, arc.to);
    if (arc.from == NOWHERE || arc.to == NOWHERE)
        return true;
    if (arcs->count == MOST_DRAWN_ARCS)
        return fail("the graph has more than %d arcs, which is too many to draw", MOST_DRAWN_ARCS);
    if (!RESERVE(arcs->items, arcs->capacity, arcs->count + 1))
        return false;
    arcs->items[arcs->count++] = arc;
    return true;
}

static bool take_network_arcs(const struct network *network, const struct plane_graph *graph,
                              struct arcs *arcs)
{
    for (size_t i = 0; i < graph->nodes.count; i++) {
        uint32_t node = graph->nodes.nodes[i], end = le32toh(network->first_arcs[node + 1]);
        for (uint32_t arc = le32toh(network->first_arcs[node]); arc < end; arc++)
            if (!add_arc(graph, arcs, network_arc(network, node, arc)))
                return false;
    }
    return true;
}

static bool take_links(const struct place *place, const struct plane_graph *graph,
                       struct arcs *arcs)
{
    for (size_t i = 0; i < place->edge_count; i++) {
        struct edge link = place->edges[i];
        if (link.from > link.to)
            link = (struct edge){link.to, link.from, link.cost};
        if (!add_arc(graph, arcs, link))
            return false;
    }
    return true;
}

static bool take_distances(const struct cities *cities, const struct plane_graph *graph,
                           struct arcs *arcs)
{
    if (cities->count > MOST_UNPOSITIONED_CITIES)
        return fail("a tour of more than %d cities can be drawn only at their positions; add a "
                    "DISPLAY_DATA_SECTION to its file",
                    MOST_UNPOSITIONED_CITIES);
    for (uint32_t from = 0; from < cities->count; from++)
        for (uint32_t to = from + 1; to < cities->count; to++) {
            double there = city_distance(cities, from, to), back = city_distance(cities, to, from);
            if (!add_arc(graph, arcs, (struct edge){from, to, fmin(there, back)}))
                return false;
        }
    return true;
}

static bool take_edges(struct plane_graph *graph, struct arcs *arcs, bool are_directed)
{
    size_t count = merge_parallel_edges(arcs->items, arcs->count);
    graph->arcs_left_out = are_directed ? arcs->count - count : 0;
    if (!(graph->edges = allocate(count, sizeof *graph->edges)))
        return false;
    for (const struct edge *arc = arcs->items; arc < arcs->items + count; arc++) {
        const struct edge *back = bsearch(&(struct edge){.from = arc->to, .to = arc->from},
                                          arcs->items, count, sizeof *arc, compare_edge_ends);
        enum edge_kind kind = !are_directed || (back && back->cost == arc->cost) ? EDGE_BOTH_WAYS
                              : back                                             ? EDGE_OF_A_PAIR
                                                                                 : EDGE_ONE_WAY;
        graph->arcs_left_out += arc->from == arc->to;
        if (kind != EDGE_BOTH_WAYS || arc->from < arc->to)
            graph->edges[graph->edge_count++] =
                (struct plane_edge){arc->from, arc->to, arc->cost, kind};
    }
    return true;
}

bool plane_graph_of(const struct place *place, const bool *is_kept, struct plane_graph *graph)
{
    struct arcs arcs = {0};
    graph->is_laid_out = place->positioned < place->count;
    bool done = take_nodes(place, is_kept, graph) &&
                (place->kind == PLACE_GRAPH    ? take_network_arcs(&place->network, graph, &arcs)
                 : place->kind == PLACE_STATES ? take_links(place, graph, &arcs)
                 : graph->is_laid_out          ? take_distances(&place->cities, graph, &arcs)
                                               : true) &&
                take_edges(graph, &arcs, place->kind == PLACE_GRAPH);
    free(arcs.items);
    if (done && graph->is_laid_out)
        done = lay_out_graph(graph, place->kind == PLACE_TOUR);
    for (size_t i = 0; done && !graph->is_laid_out && i < graph->nodes.count; i++)
        graph->positions[i] = place_position(place, graph->nodes.nodes[i]);
    if (place->kind == PLACE_TOUR)
        graph->edge_count = 0;
    return done;
}

void plane_graph_free(struct plane_graph *graph)
{
    free(graph->nodes.nodes);
    free(graph->positions);
    dictionary_free(&graph->names);
    free(graph->edges);
}
