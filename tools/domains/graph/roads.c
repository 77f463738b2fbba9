#include "domains/graph/roads.h"

#include "base/memory.h"
#include "domains/fields.h"
#include "search/engines.h"

#include <stdlib.h>

enum { ZERO, ESTIMATES, STRAIGHT_LINE };

static const struct heuristic heuristics[] = {
    [ZERO] = {"zero", "no guidance; the default when the problem has none of the others"},
    [ESTIMATES] = {BY_ESTIMATES, "those of ts-gen graph --estimates"},
    [STRAIGHT_LINE] = {BY_STRAIGHT_LINE, "from coordinates, or Romania's table"},
    {0},
};

/* A state is a node, and a move is an arc. */
struct journey {
    struct space space;
    struct network network; /* a copy that owns nothing; its guide is the one in use */
    uint32_t start, goal;
};

static inline const struct network *network_in(const struct space *space)
{
    return &((const struct journey *)space)->network;
}

static inline uint32_t goal_in(const struct space *space)
{
    return ((const struct journey *)space)->goal;
}

static inline uint32_t node_of(const void *state)
{
    return *(const uint32_t *)state;
}

static inline uint64_t moves(const struct space *space, const void *state, uint32_t last)
{
    const uint32_t *first = network_in(space)->first_arcs + node_of(state);
    (void)last;
    return move_range(le32toh(first[0]), le32toh(first[1]));
}

static inline double apply(const struct space *space, const void *state, uint32_t move, void *child)
{
    (void)state;
    *(uint32_t *)child = le32toh(network_in(space)->heads[move]);
    return stored_real(network_in(space)->costs[move]);
}

static inline double estimate(const struct space *space, const void *state)
{
    return network_estimate(network_in(space), node_of(state), goal_in(space));
}

static inline bool is_goal(const struct space *space, const void *state, double h)
{
    (void)h;
    return node_of(state) == goal_in(space);
}

static void describe(const struct space *space, const void *state, struct buffer *text)
{
    describe_node(&network_in(space)->nodes, node_of(state), text);
}

/* Which of the node's arcs was taken, from 0. */
static inline uint32_t action(const struct space *space, const void *state, uint32_t move)
{
    return move - le32toh(network_in(space)->first_arcs[node_of(state)]);
}

static const struct rules rules = {
    .state_size = sizeof(uint32_t),
    .shape = SHAPE_GRAPH,
    .numbered = true,
    .undo_by_state = true,
    .ranged_moves = true,
    .moves = moves,
    .next_move = next_move_in_range,
    .apply = apply,
    .estimate = estimate,
    .is_goal = is_goal,
    .describe = describe,
    .action = action,
};

DEFINE_ENGINES(engines, rules);

static void release(void *network)
{
    network_free(network);
    free(network);
}

static void *prepare(const struct request *request)
{
    struct network *network = allocate(1, sizeof *network);

    if (!network || network_of(&request->problem->asset, network))
        return network;
    release(network);
    return NULL;
}

static const char *default_heuristic(const tsb_problem *problem, bool local)
{
    const char *name = tsb_field_value(problem->fields, "heuristic");
    (void)local;
    return name ? name : heuristics[ZERO].name;
}

static bool check_heuristic(const struct request *request)
{
    const char *name = heuristics[request->heuristic].name;

    return request->heuristic == ZERO ||
           strcmp(name, default_heuristic(request->problem, false)) == 0 ||
           fail("this problem has no '%s' heuristic; give ts-gen graph %s FILE", name,
                request->heuristic == ESTIMATES ? "--estimates" : "--coordinates");
}

static bool read_end(const tsb_problem *problem, const struct network *network, const char *role,
                     uint32_t *node)
{
    return find_node(&network->nodes, problem_text(problem, role), node) ||
           fail("the problem's %s is not in its graph", role);
}

static struct space *open_journey(const struct request *request, const void *shared)
{
    const struct network *network = shared;
    uint32_t start, goal;

    if (!check_heuristic(request) || !read_end(request->problem, network, "start", &start) ||
        !read_end(request->problem, network, "goal", &goal))
        return NULL;
    struct journey *journey = allocate(1, sizeof *journey);
    if (!journey)
        return NULL;
    *journey = (struct journey){.space = {.engines = &engines,
                                          .start = &journey->start,
                                          .state_count = network->nodes.count,
                                          .exact_costs = network->whole,
                                          .cost_bound = network->longest_path + 1},
                                .network = *network,
                                .start = start,
                                .goal = goal};
    if (request->heuristic == ZERO)
        journey->network.guide = GUIDE_NONE;
    return &journey->space;
}

const struct domain graph_domain = {
    .name = "graph",
    .heuristics = heuristics,
    .default_heuristic = default_heuristic,
    .prepare = prepare,
    .release = release,
    .open = open_journey,
};

static bool emit_journey(struct generator *generator, const struct draft *draft,
                         struct journeys journeys, size_t index, tsb_asset asset)
{
    struct buffer start = {0}, goal = {0};

    describe_node(&draft->nodes, journeys.ends[index].from, &start);
    describe_node(&draft->nodes, journeys.ends[index].to, &goal);

    const tsb_field fields[] = {{"start", buffer_text(&start)},
                                {"goal", buffer_text(&goal)},
                                {"heuristic", journeys.heuristic}};
    tsb_problem problem = {graph_domain.name,
                           journeys.name,
                           {fields, COUNT_OF(fields) - (draft->guide == GUIDE_NONE)},
                           asset};
    bool done = !has_failed() &&
                (journeys.count > 1 ? generator_emit_numbered(generator, problem.name, problem)
                                    : generator_emit(generator, &problem));
    buffer_free(&start);
    buffer_free(&goal);
    return done;
}

bool emit_journeys(struct generator *generator, const struct draft *draft, struct journeys journeys)
{
    size_t size;
    void *bytes = draft_pack(draft, &size);
    if (!bytes)
        return false;

    tsb_asset asset = tsb_asset_of(bytes, size);
    bool done = true;
    for (size_t i = 0; done && i < journeys.count; i++)
        done = emit_journey(generator, draft, journeys, i, asset);
    free(bytes);
    return done;
}
