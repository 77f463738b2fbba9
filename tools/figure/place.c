#include "figure/place.h"

#include "base/memory.h"
#include "base/number.h"
#include "base/text.h"
#include "domains/tsp/tsplib.h"

#include <ctype.h>
#include <stdlib.h>
#include <strings.h>

#define NO_EXTRA SIZE_MAX

bool node_list_add(struct node_list *list, uint32_t node)
{
    if (!RESERVE(list->nodes, list->capacity, list->count + 1))
        return false;
    list->nodes[list->count++] = node;
    return true;
}

/* ---- States that are x and y ---- */

static bool is_position(struct position position)
{
    return fabs(position.x) <= NETWORK_MAX_COORDINATE && fabs(position.y) <= NETWORK_MAX_COORDINATE;
}

/* Moves past brackets, separators and the names of types, as in "(np.int64(3), ". */
static const char *skip_wrapping(const char *text)
{
    for (;;) {
        text += strspn(text, " \t,;()[]{}<>\"'");
        const char *end = text;
        while (isalpha((unsigned char)*text) &&
               (isalnum((unsigned char)*end) || (*end && strchr("._: ", *end))))
            end++;
        if (end == text || !*end || !strchr("({[", *end))
            return text;
        text = end;
    }
}

bool parse_position(const char *text, struct position *position)
{
    double values[2] = {NAN, NAN};
    for (size_t i = 0; i < 2; i++) {
        text = skip_wrapping(text);
        size_t axis = i;
        if (*text && strchr("xyXY", *text)) {
            axis = tolower((unsigned char)*text) == 'y';
            text += 1 + strspn(text + 1, "\"' ");
            if (*text != '=' && *text != ':')
                return false;
            text = skip_wrapping(text + 1);
        }
        char digits[NUMBER_ROOM] = "";
        size_t length = strspn(text, "0123456789+-.eE");
        if (length >= sizeof digits || !parse_real(memcpy(digits, text, length), &values[axis]))
            return false;
        text += length;
    }
    *position = (struct position){values[0], values[1]};
    return !*skip_wrapping(text) && is_position(*position);
}

static size_t find_extra(const tsb_run *run, const char *name, bool is_text)
{
    for (size_t i = 0; i < run->extras.count; i++)
        if (strcasecmp(run->extras.items[i], name) == 0 &&
            (tsb_extra_type(run, i) == TSB_TEXT) == is_text)
            return i;
    return NO_EXTRA;
}

/* Posthoc's oldest traces keep x and y together, in `variables`. */
static void find_columns(struct place *place, const tsb_run *run)
{
    static const char *const PAIRS[][2] = {{"x", "y"}, {"col", "row"}, {"column", "row"}};
    place->x_column = place->y_column = NO_EXTRA;
    for (size_t i = 0; i < COUNT_OF(PAIRS) && place->x_column == NO_EXTRA; i++)
        if ((place->y_column = find_extra(run, PAIRS[i][1], false)) != NO_EXTRA)
            place->x_column = find_extra(run, PAIRS[i][0], false);
    place->text_column = find_extra(run, "variables", true);
}

static struct position position_in_columns(const struct place *place, const tsb_batch *batch,
                                           size_t event)
{
    struct position position = NO_POSITION;
    if (place->x_column != NO_EXTRA) {
        position = (struct position){batch->extras[place->x_column][event],
                                     batch->extras[place->y_column][event]};
    } else if (place->text_column != NO_EXTRA) {
        const char *text = batch->values[place->text_column].texts[event];
        if (!text || !parse_position(text, &position))
            return NO_POSITION;
    }
    return is_position(position) ? position : NO_POSITION;
}

/* Finds or adds the node of that name. It keeps the first position that it is given. */
static bool add_state(struct place *place, const char *name, struct position position,
                      uint32_t *node)
{
    size_t number;
    if (!dictionary_add(&place->names, name, &number) ||
        !RESERVE(place->positions, place->position_capacity, number + 1))
        return false;
    *node = (uint32_t)number;
    if (number == place->count) {
        place->positions[place->count++] = NO_POSITION;
        if (isnan(position.x) && !parse_position(name, &position))
            position = NO_POSITION;
    }
    if (isnan(place->positions[number].x) && !isnan(position.x)) {
        place->positions[number] = position;
        place->positioned++;
    }
    return number < NETWORK_MAX_NODES ||
           fail("more states than the limit of %d", NETWORK_MAX_NODES);
}

/* A state that turns up in a second position, as a heading would, is another node there. */
static bool add_state_at(struct place *place, const char *state, struct position position,
                         uint32_t *node)
{
    if (*state) {
        if (!add_state(place, state, position, node))
            return false;
        if (place->positions[*node].x == position.x && place->positions[*node].y == position.y)
            return true;
    }
    char pair[2 * NUMBER_ROOM + 1], *end = put_real(pair, position.x);
    *end++ = ',';
    *put_real(end, position.y) = '\0';
    place->name.size = 0;
    buffer_printf(&place->name, "%s%s%s", state, *state ? " at " : "", pair);
    return add_state(place, buffer_text(&place->name), position, node) && !place->name.failed;
}

/* ---- Opening ---- */

/* Users may call their own domain "grid" too, but it then has no asset. */
enum place_kind place_kind_of(const tsb_run *run)
{
    const tsb_problem *problem = &run->problem;
    return !problem->asset.size                    ? PLACE_STATES
           : has_floorplan(problem)                ? PLACE_MAP
           : strcmp(problem->domain, "graph") == 0 ? PLACE_GRAPH
           : strcmp(problem->domain, "tsp") == 0   ? PLACE_TOUR
                                                   : PLACE_STATES;
}

bool has_position_columns(const tsb_run *run)
{
    struct place place;
    find_columns(&place, run);
    return place_kind_of(run) == PLACE_STATES && place.x_column != NO_EXTRA;
}

bool has_places(const tsb_run *run)
{
    return (run->columns & TSB_STATE) || has_position_columns(run);
}

static bool open_tour(struct place *place, tsb_asset asset)
{
    if (!asset.bytes)
        return fail("the problem has no cities; make it again with ts-gen");
    if (!read_tsplib(source_from_memory("the problem's cities", asset.bytes, asset.size),
                     &place->cities))
        return false;
    place->count = place->cities.count;
    place->positioned = place->cities.points ? place->count : 0;
    place->start = 0;
    return true;
}

bool place_open(struct place *place, const tsb_run *run)
{
    const tsb_problem *problem = &run->problem;
    *place = (struct place){place_kind_of(run), .start = NOWHERE, .goal = NOWHERE};
    find_columns(place, run);
    switch (place->kind) {
    case PLACE_STATES:
        return true;
    case PLACE_TOUR:
        return open_tour(place, problem->asset);
    case PLACE_MAP:
        if (!floorplan_of(problem, &place->plan))
            return false;
        place->positioned = place->count = place->plan.width * place->plan.height;
        break;
    case PLACE_GRAPH:
        if (!network_of(&problem->asset, &place->network))
            return false;
        place->count = place->network.nodes.count;
        place->positioned = has_positions(&place->network) ? place->count : 0;
        break;
    }
    return place_locate_state(place, tsb_field_value(problem->fields, "start"), &place->start) &&
           place_locate_state(place, tsb_field_value(problem->fields, "goal"), &place->goal);
}

void place_free(struct place *place)
{
    network_free(&place->network);
    free_cities(&place->cities);
    dictionary_free(&place->names);
    free(place->positions);
    free(place->edges);
    buffer_free(&place->name);
}

/* ---- Locating ---- */

/* Reads the number of a city, and moves past it. */
static bool read_city(const struct place *place, const char **text, uint32_t *node)
{
    char *end;
    unsigned long long number = strtoull(*text, &end, 10);
    if (number < 1 || number > place->count)
        return fail("\"%.40s\" is not a city of its tour", *text);
    *node = (uint32_t)number - 1;
    *text = end;
    return true;
}

bool place_locate_state(struct place *place, const char *state, uint32_t *node)
{
    struct point square;
    *node = NOWHERE;
    if (!state || !*state)
        return true;
    switch (place->kind) {
    case PLACE_MAP:
        if (!floorplan_locate(&place->plan, state, &square))
            return fail("\"%.40s\" is not a place on its map", state);
        *node = square.y * place->plan.width + square.x;
        return true;
    case PLACE_GRAPH:
        return find_node(&place->network.nodes, state, node) ||
               fail("\"%.40s\" is not a node of its graph", state);
    case PLACE_TOUR:
        state = strrchr(state, ' ') ? strrchr(state, ' ') + 1 : state;
        return read_city(place, &state, node);
    default:
        return add_state(place, state, NO_POSITION, node);
    }
}

bool place_locate(struct place *place, const tsb_batch *batch, size_t event, uint32_t *node)
{
    const char *state = batch->state ? batch->state[event] : "";
    struct position position =
        place->kind == PLACE_STATES ? position_in_columns(place, batch, event) : NO_POSITION;
    return isnan(position.x) ? place_locate_state(place, state, node)
                             : add_state_at(place, state, position, node);
}

static bool add_whole_tour(const struct place *place, const char *state, struct node_list *route)
{
    size_t first = route->count;
    for (uint32_t city; *state;)
        if (!read_city(place, &state, &city) || !node_list_add(route, city))
            return false;
    return route->count == first || node_list_add(route, route->nodes[first]);
}

bool place_route(struct place *place, const tsb_solution *solution, struct node_list *route)
{
    size_t count = solution->path ? solution->count : 0;
    const char *last = count ? solution->path[count - 1].state : NULL;
    if (place->kind == PLACE_TOUR && last && is_whole_tour(last))
        return add_whole_tour(place, last, route);
    for (size_t i = 0; i < count; i++) {
        uint32_t node;
        if (!place_locate_state(place, solution->path[i].state, &node) ||
            (node != NOWHERE && !node_list_add(route, node)))
            return false;
    }
    return true;
}

/* TSPLIB writes a point on the globe as latitude and longitude, each in degrees and minutes. */
static double degrees(double coordinate)
{
    return trunc(coordinate) + (coordinate - trunc(coordinate)) * 100 / 60;
}

struct position place_position(const struct place *place, uint32_t node)
{
    if (!place->positioned)
        return NO_POSITION;
    switch (place->kind) {
    case PLACE_MAP: {
        uint32_t row = node / place->plan.width;
        return (struct position){node % place->plan.width, row};
    }
    case PLACE_GRAPH:
        return (struct position){network_position(&place->network, node, 0),
                                 network_position(&place->network, node, 1)};
    case PLACE_TOUR: {
        struct city_point point = place->cities.points[node];
        return place->cities.metric == METRIC_GEO
                   ? (struct position){degrees(point.y), degrees(point.x)}
                   : (struct position){point.x, point.y};
    }
    default:
        return place->positions[node];
    }
}

void place_name(const struct place *place, uint32_t node, struct buffer *text)
{
    if (place->kind == PLACE_STATES)
        buffer_append_text(text, dictionary_text(&place->names, node));
    else
        describe_node(&place->network.nodes, node, text); /* which numbers a tour's cities */
}

/* ---- Edges between states ---- */

int compare_edge_ends(const void *one, const void *other)
{
    const struct edge *a = one, *b = other;
    return a->from != b->from ? (a->from > b->from) - (a->from < b->from)
                              : (a->to > b->to) - (a->to < b->to);
}

size_t merge_parallel_edges(struct edge *edges, size_t count)
{
    size_t kept = 0;
    if (count)
        qsort(edges, count, sizeof *edges, compare_edge_ends);
    for (size_t i = 0; i < count; i++) {
        if (kept && compare_edge_ends(&edges[kept - 1], &edges[i]) == 0)
            edges[kept - 1].cost = fmin(edges[kept - 1].cost, edges[i].cost);
        else
            edges[kept++] = edges[i];
    }
    return kept;
}

/* Merging whenever the array is full keeps memory to the distinct edges. */
bool place_link(struct place *place, struct edge edge)
{
    if (place->edge_count == place->edge_capacity) {
        place->edge_count = merge_parallel_edges(place->edges, place->edge_count);
        if (!RESERVE(place->edges, place->edge_capacity, 2 * place->edge_count + 1))
            return false;
    }
    place->edges[place->edge_count++] = edge;
    return true;
}
