#include "figure/exploration.h"

#include "base/memory.h"

#include <stdlib.h>

#define NO_STEP UINT32_MAX

/* An event, with its state and its parent's turned into nodes. */
struct kept_step {
    uint64_t visit;
    double g, h;
    uint32_t node, from;
    uint32_t parent_step;
    uint8_t outcome;
};

struct located_visit {
    struct tree_node visit;
    double g;
    uint32_t node, step;
};

const char *iteration_word(tsb_search family)
{
    return family == TSB_SEARCH_LEARNING ? "trial"
           : family == TSB_SEARCH_LOCAL  ? "climb"
                                         : "iteration";
}

/* A map needs no parents, since its solutions come with their squares. */
static bool needs_parents(const tsb_run *run)
{
    return place_kind_of(run) != PLACE_MAP && run_has_depths(run);
}

unsigned exploration_selection(const struct exploration *search, const tsb_run *run)
{
    if (place_kind_of(run) == PLACE_TOUR && !search->keeps_steps)
        return TSB_ASSETS | TSB_PATHS;
    return PLACE_SELECTION | TSB_PATHS | TSB_ALL_EVENTS | TSB_VISIT | TSB_OUTCOME | TSB_G | TSB_H |
           (needs_parents(run) ? TSB_DEPTH | (run->columns & TSB_PARENT) : 0);
}

static bool begin_run(struct exploration *search, const tsb_run *run)
{
    struct place *place = &search->place;
    if (!place_open(place, run))
        return false;
    search->kind = search_kind_of(run);
    search->family = run->search;
    search->follows_parents = needs_parents(run);
    search->infers_routes = place->kind == PLACE_STATES && !run->filtered;
    search->current = NOWHERE;
    node_store_begin(&search->ancestors, sizeof(struct located_visit),
                     !(run->columns & TSB_PARENT));
    search->scale = 1;
    search->mark_count = place->kind == PLACE_TOUR ? 0 : place->count;
    if (place->kind == PLACE_MAP) {
        uint32_t width = place->plan.width, height = place->plan.height;
        search->scale = ((width > height ? width : height) - 1) / search->most_pixels + 1;
        search->mark_count = (size_t)marks_along(search, width) * marks_along(search, height);
    }
    search->mark_capacity = search->mark_count;
    return (search->marks = allocate(search->mark_count, sizeof *search->marks));
}

/* ---- Marks ---- */

static uint32_t mark_of_node(const struct exploration *search, uint32_t node)
{
    uint32_t width = search->place.plan.width, scale = search->scale;
    return scale == 1 ? node
                      : node / width / scale * marks_along(search, width) + node % width / scale;
}

static void take_costs(struct mark *mark, const struct mark *offer)
{
    mark->g = offer->g;
    mark->h = offer->h;
    mark->from = offer->from;
}

/* A log may queue, or drop, a dearer path to a state. That leaves its mark as it was. */
static void apply_step(struct exploration *search, const struct kept_step *step)
{
    if (step->node == NOWHERE || search->place.kind == PLACE_TOUR)
        return;
    struct mark *mark = &search->marks[mark_of_node(search, step->node)];
    struct mark offer = {.g = step->g, .h = step->h, .from = step->from};
    bool is_better = !is_reached(mark) || mark_f(&offer) < mark_f(mark);
    search->reached -= is_reached(mark);
    if (step->outcome == TSB_SKIPPED) {
        mark->is_waiting &= mark_f(&offer) > mark_f(mark);
    } else if (tsb_is_visit(step->outcome)) {
        if (is_better || !mark->is_visited)
            take_costs(mark, &offer);
        mark->first_visit = mark->is_visited ? mark->first_visit : step->visit;
        mark->is_visited = true;
        mark->is_waiting &= step->outcome == TSB_DUPLICATE && mark_f(&offer) > mark_f(mark);
    } else if (is_better) {
        take_costs(mark, &offer);
        mark->is_waiting = true;
    }
    search->reached += is_reached(mark);
}

/* ---- Routes ---- */

static bool check_kept_size(const struct exploration *search)
{
    return !search->keeps_steps ||
           search->step_count + search->whole_tours.count + search->route_nodes +
                   search->route_count <=
               MOST_KEPT_STEPS ||
           fail("more than %d events are too many to animate; keep a part with ts-filter --visits "
                "or --iteration, or draw a PNG",
                MOST_KEPT_STEPS);
}

static struct found_route *add_route(struct exploration *search, double cost, uint64_t visit)
{
    if (!search->keeps_steps)
        search->route_count = 0;
    if (!RESERVE(search->routes, search->route_capacity, search->route_count + 1))
        return NULL;
    struct found_route *route = &search->routes[search->route_count++];
    route->nodes.count = 0;
    route->cost = cost;
    route->visit = visit;
    search->route = route;
    return route;
}

/* Leaves the route empty unless every ancestor is known. */
static bool follow_parents(struct exploration *search, struct found_route *route)
{
    struct node_path *path = &search->path;
    if (!node_store_path(&search->ancestors, node_store_find(&search->ancestors, route->visit),
                         path))
        return false;
    if (path->count && ((struct tree_node *)path->nodes[0])->parent != TSB_NO_VISIT)
        return true;
    for (size_t i = 0; i < path->count; i++) {
        const struct located_visit *visit = path->nodes[i];
        if (visit->node != NOWHERE && !node_list_add(&route->nodes, visit->node))
            return false;
    }
    return true;
}

/* A run that reports no solution is taken to have found its cheapest goal. */
static bool infer_route(struct exploration *search, const struct kept_step *goal)
{
    if (search->route && !(goal->g < search->route->cost))
        return true;
    struct found_route *route = add_route(search, goal->g, goal->visit);
    if (!route || !follow_parents(search, route))
        return false;
    search->place.goal = goal->node;
    search->route_nodes += route->nodes.count;
    return true;
}

/* Waypoints have no columns x and y, so in a user's run the parents are the better guide. */
static bool add_solution(struct exploration *search, const tsb_solution *solution)
{
    struct place *place = &search->place;
    if (search->infers_routes)
        search->route_count = search->route_nodes = 0;
    search->infers_routes = false;
    struct found_route *route = add_route(search, solution->cost, solution->visit);
    if (!route || (place->kind == PLACE_STATES && !follow_parents(search, route)))
        return false;
    if (route->nodes.count < 2 || route->nodes.count < solution->count) {
        route->nodes.count = 0;
        if (!place_route(place, solution, &route->nodes))
            return false;
    }
    if (place->kind == PLACE_STATES && route->nodes.count) {
        place->start = route->nodes.nodes[0];
        place->goal = route->nodes.nodes[route->nodes.count - 1];
    }
    route->visit = solution->visit == TSB_NO_VISIT ? search->last_visit : solution->visit;
    search->route_nodes += route->nodes.count;
    return check_kept_size(search);
}

/* ---- Events ---- */

static void drop_idle_iteration(struct exploration *search)
{
    if (search->iteration_count && !search->iterations[search->iteration_count - 1].visits)
        search->step_count = search->iterations[--search->iteration_count].first_step;
}

static bool keep_iteration(struct exploration *search, const tsb_iteration *header)
{
    drop_idle_iteration(search);
    if (!RESERVE(search->iterations, search->iteration_capacity, search->iteration_count + 1))
        return false;
    search->iterations[search->iteration_count++] =
        (struct kept_iteration){*header, search->step_count, .visits_before = search->visits};
    return true;
}

static bool keep_whole_tour(struct exploration *search, const char *state)
{
    tsb_solution tour = {.path = &(tsb_waypoint){.state = state}, .count = 1};
    return !is_whole_tour(state) || place_route(&search->place, &tour, &search->whole_tours);
}

static bool keep_step(struct exploration *search, const struct kept_step *step, const char *state)
{
    if (!RESERVE_UNCLEARED(search->steps, search->step_capacity, search->step_count + 1))
        return false;
    search->steps[search->step_count++] = *step;
    struct kept_iteration *iteration = &search->iterations[search->iteration_count - 1];
    if (tsb_is_visit(step->outcome)) {
        iteration->first_visit = iteration->visits++ ? iteration->first_visit : step->visit;
        iteration->last_visit = step->visit;
    }
    return (search->place.kind != PLACE_TOUR || keep_whole_tour(search, state)) &&
           check_kept_size(search);
}

/* What a local search queues is only its better neighbours, which never wait. */
static bool changes_marks(const struct exploration *search, unsigned outcome)
{
    return tsb_is_visit(outcome) ||
           (outcome != TSB_REJECTED && search->family != TSB_SEARCH_LOCAL &&
            search->place.kind != PLACE_TOUR);
}

static bool make_room_for_states(struct exploration *search)
{
    if (search->place.kind != PLACE_STATES)
        return true;
    if (!RESERVE(search->marks, search->mark_capacity, search->place.count))
        return false;
    search->mark_count = search->place.count;
    return true;
}

static bool add_visit(struct exploration *search, const tsb_batch *batch, size_t event,
                      const struct kept_step *step)
{
    struct place *place = &search->place;
    if (!search->visits++) {
        search->first_visit = step->visit;
        if (place->kind == PLACE_STATES && step->visit == 0)
            place->start = step->node;
    }
    search->last_visit = step->visit;
    if (search->follows_parents) {
        struct located_visit *added = node_store_add(
            &search->ancestors, step->visit, batch->parent ? batch->parent[event] : TSB_NO_VISIT,
            batch->depth[event], NULL);
        if (!added)
            return false;
        *added = (struct located_visit){added->visit, step->g, step->node,
                                        (uint32_t)search->step_count - 1};
    }
    return step->outcome != TSB_GOAL || !search->infers_routes || infer_route(search, step);
}

static bool add_event(struct exploration *search, const tsb_batch *batch, size_t event)
{
    struct place *place = &search->place;
    bool has_h = batch->h && !(search->drops_unused_h && search->kind.ignores_h);
    struct kept_step step = {batch->visit[event],           batch->g ? batch->g[event] : NAN,
                             has_h ? batch->h[event] : NAN, .from = NOWHERE,
                             .parent_step = NO_STEP,        .outcome = batch->outcome[event]};
    bool gives_edge = search->keeps_edges && place->kind == PLACE_STATES;
    if (!gives_edge && !changes_marks(search, step.outcome))
        return true;
    uint32_t node;
    if (!place_locate(place, batch, event, &node) || !make_room_for_states(search))
        return false;
    step.node = node;
    const struct located_visit *parent =
        search->follows_parents
            ? node_store_parent(&search->ancestors,
                                batch->parent ? batch->parent[event] : TSB_NO_VISIT,
                                batch->depth[event])
            : NULL;
    if (parent) {
        step.from = parent->node;
        step.parent_step = parent->step;
        if (gives_edge && node != NOWHERE && parent->node != NOWHERE &&
            !place_link(place, (struct edge){parent->node, node, step.g - parent->g}))
            return false;
    }
    if (!changes_marks(search, step.outcome))
        return true;
    search->has_queued |= step.outcome == TSB_QUEUED;
    apply_step(search, &step);
    return (!search->keeps_steps ||
            keep_step(search, &step, batch->state ? batch->state[event] : "")) &&
           (!tsb_is_visit(step.outcome) || add_visit(search, batch, event, &step));
}

bool exploration_add(struct exploration *search, const tsb_item *item)
{
    switch (item->type) {
    case TSB_ITEM_RUN:
        return begin_run(search, item->run);
    case TSB_ITEM_ITERATION:
        return !search->keeps_steps || keep_iteration(search, item->iteration);
    case TSB_ITEM_EVENTS:
        for (size_t i = 0; i < item->batch->count; i++)
            if (!add_event(search, item->batch, i))
                return false;
        return true;
    case TSB_ITEM_SOLUTION:
        return add_solution(search, item->solution) && make_room_for_states(search);
    case TSB_ITEM_RESULT:
        drop_idle_iteration(search);
        node_store_free(&search->ancestors);
        search->visits = search->keeps_steps ? search->visits : item->result->visits;
        return true;
    default:
        return true;
    }
}

/* ---- Replay ---- */

static bool find_tour(struct exploration *search, size_t step)
{
    struct node_list *tour = &search->tour;
    size_t length = search->place.count + 1;
    bool done = true;
    tour->count = 0;
    if (search->whole_tours.count == search->step_count * length) {
        for (size_t i = 0; done && i < length; i++)
            done = node_list_add(tour, search->whole_tours.nodes[step * length + i]);
        return done;
    }
    for (; done && step != NO_STEP; step = search->steps[step].parent_step)
        done = search->steps[step].node == NOWHERE || node_list_add(tour, search->steps[step].node);
    return done;
}

/* A trial shows only its own walk, but the best tour stands until there is a better one. */
static const struct found_route *route_at(const struct exploration *search, uint64_t visit)
{
    size_t count = search->route_count;
    if (visit == search->last_visit)
        return count && (search->routes[count - 1].visit <= visit) ? &search->routes[count - 1]
                                                                   : NULL;
    while (count && search->routes[count - 1].visit > visit)
        count--;
    const struct found_route *route = count ? &search->routes[count - 1] : NULL;
    return route && (search->place.kind == PLACE_TOUR ||
                     route->visit >= search->iteration->first_visit)
               ? route
               : NULL;
}

bool exploration_replay(struct exploration *search, uint64_t visits)
{
    visits = visits < search->visits ? visits : search->visits;
    if (search->iteration && visits == search->replayed)
        return true;
    const struct kept_iteration *iteration = search->iterations;
    while (iteration->visits_before + iteration->visits < visits)
        iteration++;
    if (iteration != search->iteration || visits < search->replayed) {
        memset(search->marks, 0, search->mark_count * sizeof *search->marks);
        search->reached = 0;
        search->iteration = iteration;
        search->next_step = iteration->first_step;
        search->replayed = iteration->visits_before;
    }
    size_t end = iteration + 1 < search->iterations + search->iteration_count
                     ? iteration[1].first_step
                     : search->step_count;
    size_t latest = search->next_step;
    for (; search->next_step < end; search->next_step++) {
        const struct kept_step *step = &search->steps[search->next_step];
        if (tsb_is_visit(step->outcome)) {
            if (search->replayed == visits)
                break;
            search->replayed++;
            latest = search->next_step;
        }
        apply_step(search, step);
    }
    search->current = search->steps[latest].node;
    search->route = route_at(search, search->steps[latest].visit);
    return search->place.kind != PLACE_TOUR || find_tour(search, latest);
}

void exploration_free(struct exploration *search)
{
    place_free(&search->place);
    free(search->marks);
    free(search->tour.nodes);
    free(search->iterations);
    free(search->steps);
    free(search->whole_tours.nodes);
    for (size_t i = 0; i < search->route_capacity; i++)
        free(search->routes[i].nodes.nodes);
    free(search->routes);
    node_store_free(&search->ancestors);
    free(search->path.nodes);
}
