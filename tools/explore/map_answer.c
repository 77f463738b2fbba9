/* The map or graph of a run, with the first visit to each of its places. */
#include "explore/answers.h"

#include "figure/map.h"
#include "figure/plane_graph.h"

#include <inttypes.h>

enum { JSON_WALL = -1, JSON_UNVISITED = -2 };

static void write_name(struct json *json, const struct place *place, uint32_t node)
{
    struct buffer name = {0};
    place_name(place, node, &name);
    json_take_text(json, NULL, &name);
}

static void write_route(struct json *json, const struct exploration *search)
{
    const struct place *place = &search->place;
    const struct node_list route = search->route ? search->route->nodes : (struct node_list){0};
    write_place(json, "start", place, place->start);
    write_place(json, "goal", place, place->goal);
    JSON_ARRAY(json, "route", route.count, write_place(json, NULL, place, route.nodes[i]));
}

static int64_t pixel_number(const struct pixel *pixel)
{
    return pixel->kind == PIXEL_VISITED ? (int64_t)pixel->value
           : pixel->kind == PIXEL_WALL  ? JSON_WALL
                                        : JSON_UNVISITED;
}

static bool write_grid(struct json *json, const struct exploration *search)
{
    struct map map = {0};
    bool done = map_open(&map, search);
    if (done) {
        map_paint(&map, search, false);
        json_text(json, "kind", "grid");
        json_count(json, "width", search->place.plan.width);
        json_count(json, "height", search->place.plan.height);
        json_bool(json, "is_maze", search->place.plan.is_maze);
        json_count(json, "scale", map.scale);
        json_count(json, "columns", map.width);
        json_count(json, "rows", map.height);
        JSON_ARRAY(json, "pixels", map.width * map.height,
                   json_integer(json, NULL, pixel_number(&map.pixels[i])));
    }
    map_free(&map);
    return done;
}

static uint64_t first_visit_to(const struct exploration *search, uint32_t node)
{
    return node < search->mark_count && search->marks[node].is_visited
               ? search->marks[node].first_visit
               : TSB_NO_VISIT;
}

static void write_graph_nodes(struct json *json, const struct exploration *search,
                              const struct plane_graph *graph)
{
    const struct place *place = &search->place;
    const uint32_t *nodes = graph->nodes.nodes;
    const size_t count = graph->nodes.count;
    json_object(json, "nodes");
    JSON_ARRAY(json, "place", count, write_place(json, NULL, place, nodes[i]));
    JSON_ARRAY(json, "name", count, write_name(json, place, nodes[i]));
    JSON_ARRAY(json, "x", count, json_real(json, NULL, graph->positions[i].x));
    JSON_ARRAY(json, "y", count, json_real(json, NULL, graph->positions[i].y));
    JSON_ARRAY(json, "first", count, json_count(json, NULL, first_visit_to(search, nodes[i])));
    json_end_object(json);
}

static bool write_graph(struct json *json, const struct exploration *search)
{
    struct plane_graph graph = {0};
    bool done = plane_graph_of(&search->place, NULL, &graph);
    if (done) {
        const struct plane_edge *edges = graph.edges;
        const size_t count = graph.edge_count;
        json_text(json, "kind", "graph");
        json_bool(json, "laid_out", graph.is_laid_out);
        write_graph_nodes(json, search, &graph);
        json_object(json, "edges");
        JSON_ARRAY(json, "from", count, json_count(json, NULL, edges[i].from));
        JSON_ARRAY(json, "to", count, json_count(json, NULL, edges[i].to));
        JSON_ARRAY(json, "cost", count, json_real(json, NULL, edges[i].cost));
        JSON_ARRAY(json, "one_way", count, json_count(json, NULL, edges[i].kind != EDGE_BOTH_WAYS));
        json_end_object(json);
    }
    plane_graph_free(&graph);
    return done;
}

/* It stops as soon as a run's own states are too many, so as not to keep them all. */
static bool check_can_draw(const struct place *place)
{
    return place->kind == PLACE_MAP || place->count <= most_drawn_nodes(place) ||
           fail("there are over %" PRIu32 " places, which is too many to draw; ts-filter can cut "
                "out a part of the run",
                most_drawn_nodes(place));
}

static bool explore_run(struct answer *answer, struct run_states *states,
                        struct exploration *search)
{
    struct run_cursor *cursor = answer->cursor;
    const uint64_t visits = cursor->outline->result->visits;
    tsb_reader_select(cursor->reader,
                      exploration_selection(search, &states->run) |
                          run_states_restart(states, !(states->run.columns & TSB_PARENT)));
    for (;;) {
        tsb_item item = cursor->item;
        tsb_batch batch;
        item.run = &states->run;
        if (item.type == TSB_ITEM_EVENTS) {
            batch = *item.batch;
            item.batch = &batch;
            if (!run_states_fill(states, &batch, item.iteration->index))
                return false;
        }
        if (!exploration_add(search, &item) || !check_can_draw(&search->place) ||
            !work_goes_on(answer->work, "Drawing the map", search->visits, visits))
            return false;
        if (item.type == TSB_ITEM_RESULT)
            return true;
        if (!cursor_next(cursor))
            return false;
    }
}

bool answer_map(struct answer *answer)
{
    struct run_states states = {0};
    struct exploration search = {(uint32_t)answer->question->pixels, .keeps_edges = true};
    bool done = answer_open_cursor(answer) && run_states_begin(&states, answer->cursor) &&
                (states.has_map || fail("this run has no map or graph")) &&
                explore_run(answer, &states, &search) &&
                (search.place.kind == PLACE_MAP ? write_grid : write_graph)(answer->json, &search);
    if (done)
        write_route(answer->json, &search);
    exploration_free(&search);
    run_states_free(&states);
    return done;
}
