#include "tree/solution.h"

#include "base/memory.h"

#include <stdlib.h>
#include <string.h>

struct detailed_node {
    struct tree_node node;
    double g, h;
    uint64_t action; /* a whole word, so that there is no padding to pack */
};

bool has_command(const char *commands, const char *tool)
{
    for (const char *at = commands; (at = strstr(at, tool)); at++)
        if ((at == commands || at[-1] == '\n') && strchr(" \n", at[strlen(tool)]))
            return true;
    return false;
}

bool is_own_search(const char *commands)
{
    return has_command(commands, "ts-solve") || has_command(commands, "ts-evaltree");
}

bool solution_may_be_found(const tsb_run *run, const char *commands, tsb_solution reported)
{
    if (run->totals_only)
        return false;
    if (reported.visit != TSB_NO_VISIT || !isnan(reported.cost))
        return true;
    return !run->filtered && !is_own_search(commands);
}

unsigned solution_search_begin(struct solution_search *search, const tsb_run *run,
                               tsb_solution reported, unsigned options)
{
    const char *costs = tsb_field_value(run->settings, "costs");
    bool by_depth = options & SOLUTION_BY_DEPTH;
    search->found = NO_SOLUTION;
    search->reported = reported;
    search->is_done = false;
    search->has_waypoints = options & SOLUTION_WAYPOINTS;
    search->may_infer = !run->filtered;
    search->costs_are_bounds = costs && strcmp(costs, "f") == 0;
    search->link_count = search->roots.count = 0;
    search->visits = search->goals = search->root_depth = 0;
    node_store_begin(
        &search->store,
        search->has_waypoints ? sizeof(struct detailed_node) : sizeof(struct tree_node), by_depth);
    search->store.is_seldom_read = true;
    return TSB_DEPTH | TSB_VISIT | (by_depth ? run->columns & TSB_PARENT : TSB_PARENT) |
           (reported.visit == TSB_NO_VISIT ? TSB_OUTCOME | TSB_G | TSB_H : 0U) |
           (search->has_waypoints ? TSB_G | TSB_H | TSB_ACTION | TSB_STATE : 0);
}

static bool copy_waypoints(struct solution_search *search)
{
    size_t count = search->path.count;
    if (!RESERVE(search->waypoints, search->waypoint_capacity, count))
        return false;
    search->states.size = 0;
    for (size_t i = 0; i < count; i++) {
        const char *state = node_store_state(&search->store, search->path.nodes[i]);
        buffer_append(&search->states, state, strlen(state) + 1);
    }
    const char *state = search->states.bytes;
    for (size_t i = 0; i < count && !search->states.failed; i++, state += strlen(state) + 1) {
        const struct detailed_node *node = search->path.nodes[i];
        search->waypoints[i] = (tsb_waypoint){node->g, node->h, (uint32_t)node->action, state};
    }
    search->found.path = search->waypoints;
    return !search->states.failed;
}

static bool copy_path(struct solution_search *search)
{
    struct node_path *path = &search->path;
    if (!node_store_path(&search->store, node_store_find(&search->store, search->found.visit),
                         path) ||
        !RESERVE(search->links, search->link_capacity, path->count))
        return false;
    struct tree_node *links = search->links;
    size_t count = 0;
    for (size_t i = 0; i < path->count; i++) {
        const struct tree_node *node = path->nodes[i];
        /* By depth, the visit above need not be the parent that the run states. */
        if (count && node->parent != links[count - 1].visit)
            count = 0;
        links[count++] = *node;
    }
    search->link_count = count;
    bool is_whole = count && count == path->count && visit_set_has(&search->roots, links->visit);
    search->found.count = is_whole ? path->count : 0;
    return !search->has_waypoints || copy_waypoints(search);
}

static bool is_better(const struct solution_search *search, double cost, uint32_t depth)
{
    double best = search->found.cost;
    if (search->found.visit == TSB_NO_VISIT)
        return true;
    return isnan(best) ? !isnan(cost) || depth < search->found_depth : cost < best;
}

/* By depth, later visits replace a goal's ancestors, so its path is copied at once. */
static bool meet_goal(struct solution_search *search, const tsb_batch *visits, size_t i)
{
    const double *costs = search->costs_are_bounds ? visits->h : visits->g;
    double cost = costs ? costs[i] : NAN, wanted = search->reported.cost;
    search->goals++;
    search->is_done = visits->visit[i] == search->reported.visit || cost == wanted;
    if (!search->is_done && !(search->may_infer && (isnan(wanted) || isnan(cost)) &&
                              is_better(search, cost, visits->depth[i])))
        return true;
    search->found.visit = visits->visit[i];
    search->found.cost = isnan(wanted) ? cost : wanted;
    search->found_depth = visits->depth[i];
    return !search->store.by_depth || copy_path(search);
}

static bool is_sought(const tsb_batch *visits, size_t i, uint64_t target)
{
    return target == TSB_NO_VISIT ? visits->outcome[i] == TSB_GOAL : visits->visit[i] == target;
}

/* The hot loop, by depth and without waypoints. It stops at a visit that needs more than a place:
 * a root, a new depth or the one that is sought. */
static size_t add_routine_visits(struct solution_search *search, const tsb_batch in, size_t i)
{
    struct tree_node *levels = search->store.levels;
    const size_t level_count = search->store.level_count, root_depth = search->root_depth;
    const uint64_t target = search->reported.visit;
    for (; i < in.count; i++) {
        size_t depth = in.depth[i];
        if (depth <= root_depth || depth >= level_count || is_sought(&in, i, target))
            break;
        levels[depth] =
            (struct tree_node){in.visit[i], in.parent ? in.parent[i] : levels[depth - 1].visit};
    }
    return i;
}

bool solution_search_add(struct solution_search *search, const tsb_batch *visits)
{
    const tsb_batch in = *visits;
    const bool is_plain = search->store.by_depth && !search->has_waypoints;
    /* Some logs count depths from 1, and visits too. */
    bool starts_run = !search->visits && in.count && in.visit[0] <= (search->may_infer ? 1U : 0U);
    if (starts_run && in.depth[0] == 1)
        search->root_depth = 1;
    search->visits += in.count;
    for (size_t i = 0; i < in.count && !search->is_done; i++) {
        if (is_plain && (i = add_routine_visits(search, in, i)) == in.count)
            break;
        struct tree_node *node =
            node_store_add(&search->store, in.visit[i], in.parent ? in.parent[i] : TSB_NO_VISIT,
                           in.depth[i], in.state ? in.state[i] : NULL);
        if (!node)
            return false;
        if (in.parent)
            node->parent = in.parent[i];
        if (search->has_waypoints)
            *(struct detailed_node *)node =
                (struct detailed_node){*node, in.g ? in.g[i] : NAN, in.h ? in.h[i] : NAN,
                                       in.action ? in.action[i] : TSB_NO_ACTION};
        if (node->parent == TSB_NO_VISIT && in.depth[i] <= search->root_depth &&
            !visit_set_add(&search->roots, in.visit[i]))
            return false;
        if (is_sought(&in, i, search->reported.visit) && !meet_goal(search, visits, i))
            return false;
    }
    return true;
}

bool solution_search_end(struct solution_search *search)
{
    /* Without costs of their own, nothing tells which of several goals had the reported one. */
    if (!search->is_done && !isnan(search->reported.cost) && search->goals > 1) {
        search->found = NO_SOLUTION;
        search->link_count = 0;
    }
    return search->store.by_depth || copy_path(search);
}

void solution_search_free(struct solution_search *search)
{
    node_store_free(&search->store);
    visit_set_free(&search->roots);
    free(search->path.nodes);
    free(search->links);
    free(search->waypoints);
    buffer_free(&search->states);
}
