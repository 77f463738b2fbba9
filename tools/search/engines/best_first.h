/* Best-first search. Breadth-first, uniform-cost, greedy and every form of A* differ only in
 * how their frontier is set up. */
#ifndef SEARCH_BEST_FIRST_H
#define SEARCH_BEST_FIRST_H

#include "search/queues/frontier.h"

enum { NO_PARENT = -1, SMALL_STATE = 32 };

/* What is kept of each visit, in an array by number: enough to spell out a path to it. */
struct parent_link {
    uint32_t parent, move;
    uint64_t state[]; /* only where the rules need a node's parent */
};

/* The node being visited. */
struct current {
    struct open_node node;
    void *state, *child;
    const void *previous; /* for next_successor */
    uint64_t cursor;
    uint32_t visit;
};

/* What a node that leaves the queue is to the closed set. A stale one has been overtaken. */
enum standing { FIRST_VISIT, REVISIT, STALE, NO_ROOM };

/* For a frontier that lists paths. The first lists a new node's path unless a known one beats it,
 * and says which in `fate`; false stops the run. The second is for a node that leaves the queue. */
MUST_CHECK bool list_path(struct run *run, struct frontier *frontier, const void *state, double g,
                          uint32_t depth, tsb_outcome *fate);
enum standing close_path(struct run *run, struct frontier *frontier, const void *state, double g,
                         uint32_t depth);

/* Deals with the goal that was visited last. False ends the search. */
bool frontier_reach_goal(struct run *run, double cost, uint32_t depth);

ALWAYS_INLINE bool links_hold_states(const struct rules *rules)
{
    return rules->undo_by_state || rules->action;
}

ALWAYS_INLINE size_t link_size(const struct rules *rules, const struct run *run)
{
    return links_hold_states(rules) ? size_with_state(rules, run, sizeof(struct parent_link))
                                    : sizeof(struct parent_link);
}

ALWAYS_INLINE struct parent_link *link_of(const struct rules *rules, const struct run *run,
                                          size_t visit)
{
    return (void *)(run->workspace->regions[REGION_LINKS].bytes + visit * link_size(rules, run));
}

ALWAYS_INLINE bool add_link(const struct rules *rules, struct run *run, struct current *current)
{
    if (RARELY(run->result.visits == (uint32_t)NO_PARENT))
        return run_exceed_memory(run);
    current->visit = (uint32_t)run->result.visits;
    if (!run_reserve(run, REGION_LINKS, (run->result.visits + 1) * link_size(rules, run)))
        return false;
    struct parent_link *link = link_of(rules, run, current->visit);
    link->parent = current->node.parent;
    link->move = current->node.move;
    if (links_hold_states(rules))
        memcpy(link->state, current->state, state_size_of(rules, run));
    return true;
}

/* Visits the node, and says in `descend` whether to expand it. */
ALWAYS_INLINE bool visit_current(const struct rules *rules, struct run *run,
                                 struct current *current, bool *descend)
{
    const struct open_node *node = &current->node;
    if (!run_may_visit(run) || !add_link(rules, run, current))
        return false;
    struct node_event seen = {current->state, node->g, node->h, 0, TSB_NO_ACTION, TSB_NO_VISIT};
    current->previous = NULL;
    if (node->depth > 0) {
        const void *parent = link_of(rules, run, node->parent)->state;
        seen.depth = node->depth;
        seen.parent = node->parent;
        seen.action = action_of(rules, run->space, parent, node->move);
        current->previous = run->settings->allow_undo ? NULL : parent;
    }
    current->cursor =
        rules->moves(run->space, current->state, run->settings->allow_undo ? NO_MOVE : node->move);
    *descend = has_successor(rules, run, current->state, current->previous, current->cursor,
                             current->child);
    bool at_limit = RARELY(node->depth == run->depth_limit);
    if (RARELY(rules->is_goal(run->space, current->state, node->h))) {
        run_visit(run, seen, TSB_GOAL);
        *descend = !at_limit;
        return frontier_reach_goal(run, node->g, node->depth);
    }
    run_visit(run, seen, at_limit ? TSB_CUTOFF : *descend ? TSB_EXPANDED : TSB_LEAF);
    if (at_limit && *descend) {
        *descend = false;
        return run_cut_by_depth(run);
    }
    return true;
}

/* Queues a successor, unless a path at least as cheap is known or it is a dead end. */
ALWAYS_INLINE bool offer_successor(const struct rules *rules, struct run *run,
                                   struct frontier *frontier, const struct current *current,
                                   const struct successor *next)
{
    struct open_node child = {.g = current->node.g + next->cost,
                              .parent = current->visit,
                              .depth = current->node.depth + 1,
                              .move = next->move};
    tsb_outcome fate = TSB_QUEUED;
    if (frontier->closed_set && !(suits_buckets(rules) && frontier->checks_late)) {
        uint64_t *mark = find_mark(rules, run, &frontier->marks, next->state), old = *mark;
        if (!beats_mark(frontier, child.g, old)) {
            if (!RARELY(run->settings->record_generated))
                return true;
            fate = TSB_REJECTED;
        } else if (set_mark(rules, run, &frontier->marks, next->state, mark,
                            mark_of_cost(frontier, child.g) | (old & MARK_VISITED))) {
            fate = old ? TSB_IMPROVED : TSB_QUEUED;
        } else {
            return false;
        }
    } else if (!rules->unit_costs && RARELY(frontier->lists_paths)) {
        tsb_outcome listed;
        if (!list_path(run, frontier, next->state, child.g, child.depth, &listed))
            return false;
        fate = listed;
    }
    child.h =
        estimate_child(rules, run->space, current->state, current->node.h, next->move, next->state);
    if (!rules->unit_costs && RARELY(child.h == INFINITY) && frontier->queue.ordering.h_weight > 0)
        fate = TSB_REJECTED;
    if (RARELY(run->settings->record_generated)) {
        uint32_t action = action_of(rules, run->space, current->state, next->move);
        struct node_event seen = {next->state, child.g, child.h, child.depth, action, child.parent};
        if (!run_note(run, seen, fate))
            return false;
    }
    return fate == TSB_REJECTED || frontier_put(rules, run, frontier, &child, next->state);
}

ALWAYS_INLINE bool expand_current(const struct rules *rules, struct run *run,
                                  struct frontier *frontier, struct current *current)
{
    struct successor next = {.state = current->child};
    while (next_successor(rules, run, current->state, current->previous, &current->cursor, &next)) {
        run->result.generated++;
        if (!offer_successor(rules, run, frontier, current, &next))
            return false;
        /* Where states are as large as the problem, one expansion may take long. */
        if (!rules->state_size && run->result.generated % 64 == 0 && !run_may_continue(run))
            return false;
    }
    return true;
}

/* Enters the node in the closed set, unless a better path to its state has overtaken it. */
ALWAYS_INLINE enum standing close_current(const struct rules *rules, struct run *run,
                                          struct frontier *frontier, const struct current *current)
{
    if (!frontier->closed_set)
        return !rules->unit_costs && RARELY(frontier->lists_paths)
                   ? close_path(run, frontier, current->state, current->node.g, current->node.depth)
                   : FIRST_VISIT;
    uint64_t *mark = find_mark(rules, run, &frontier->marks, current->state), old = *mark;
    uint64_t own = mark_of_cost(frontier, current->node.g) | MARK_VISITED;
    if (suits_buckets(rules) && frontier->checks_late
            ? own <= old
            : is_overtaken(frontier, current->node.g, old))
        return STALE;
    if (!set_mark(rules, run, &frontier->marks, current->state, mark,
                  frontier->reopens ? own : UINT64_MAX))
        return NO_ROOM;
    return old & MARK_VISITED ? REVISIT : FIRST_VISIT;
}

/* True if it emptied the frontier. */
ALWAYS_INLINE bool best_first_search(const struct rules *rules, struct run *run,
                                     struct frontier *frontier)
{
    /* Small states can then live in registers. */
    _Alignas(uint64_t) char state[SMALL_STATE], child[SMALL_STATE];
    struct current current = {.state = state, .child = child};
    if (!rules->state_size || rules->state_size > SMALL_STATE) {
        current.state = run_reserve(run, REGION_STATES, 2 * run->state_size);
        if (!current.state)
            return false;
        current.child = (char *)current.state + run->state_size;
    }
    for (;;) {
        enum taking taking = frontier_take(rules, run, frontier, &current.node, current.state);
        if (taking != TAKEN)
            return taking == NONE_LEFT;
        enum standing standing = close_current(rules, run, frontier, &current);
        if (standing == STALE)
            continue;
        bool descend;
        if (standing == NO_ROOM || !visit_current(rules, run, &current, &descend))
            return false;
        run->result.reexpanded += descend && standing == REVISIT;
        if (descend && !expand_current(rules, run, frontier, &current))
            return false;
    }
}

#endif
