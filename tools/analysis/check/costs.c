/* The rules on edges and on the solution's path, and the words that all rules share. */
#include "analysis/check/checker.h"

#include "base/memory.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

static struct buffer *add_case(struct finding *finding, uint64_t *count, uint64_t visit)
{
    bool is_first = !finding->count && !finding->count_generated;

    ++*count;
    if (!is_first)
        return NULL;
    finding->first_visit = visit;
    return &finding->detail;
}

struct buffer *count_case(struct checker *checker, enum check check, uint64_t visit)
{
    return add_case(&checker->findings[check], &checker->findings[check].count, visit);
}

bool is_excess(struct checker *checker, enum check check, double above, double below, double size)
{
    enum excess excess = precision_compare(&checker->precision, above, below, size);

    checker->findings[check].doubtful += excess == EXCESS_DOUBTFUL;
    return excess == EXCESS_CLEAR;
}

void describe_event(struct buffer *text, const char *before, const struct checked_event *node)
{
    buffer_append_text(text, before);
    if (node->visit == TSB_NO_VISIT || !tsb_is_visit(node->outcome))
        buffer_append_text(text, "node");
    else
        buffer_printf(text, "visit %" PRIu64, node->visit);
    if (*node->state)
        buffer_printf(text, " [%s]", node->state);
    if (!isnan(node->g))
        buffer_printf(text, isnan(node->h) ? " (g %.12g)" : " (g %.12g, h %.12g)", node->g,
                      node->h);
}

struct checked_event event_of_node(const struct checker *checker, const struct node_store *store,
                                   const struct checked_node *node)
{
    bool was_packed = store == &checker->nodes && is_packed(&checker->packed, node->node.visit);
    const char *state = node->state_key
                            ? dictionary_text(&checker->states.names, node->state_key - 1)
                        : was_packed ? ""
                                     : node_store_state(store, node);
    return (struct checked_event){
        .visit = node->node.visit, .g = node->g, .h = node->h, .state = state};
}

/* An edge to a node that was only generated is placed at its parent's visit. */
static struct buffer *count_edge(struct checker *checker, enum check check,
                                 const struct checked_event *child)
{
    struct finding *finding = &checker->findings[check];
    return tsb_is_visit(child->outcome)
               ? add_case(finding, &finding->count, child->visit)
               : add_case(finding, &finding->count_generated, child->parent);
}

static void describe_edge(const struct checker *checker, struct buffer *text,
                          const struct checked_node *parent, const struct checked_event *child)
{
    struct checked_event from = event_of_node(checker, &checker->nodes, parent);
    describe_event(text, ": from ", &from);
    describe_event(text, tsb_is_visit(child->outcome) ? " to " : " to the generated ", child);
}

void judge_edge(struct checker *checker, const struct checked_node *parent,
                const struct checked_event *child)
{
    double before = parent->g + parent->h, after = child->g + child->h;
    struct buffer *text;

    /* Every node of a pruned subtree names the last ancestor that was visited. */
    bool is_descendant = child->outcome == TSB_SKIPPED && child->depth > parent->depth;
    if (!checker->nodes.by_depth && parent->depth + 1 != child->depth && !is_descendant &&
        (text = count_edge(checker, CHECK_WRONG_DEPTH, child))) {
        buffer_printf(text, "the depth goes from %u to %u along an edge", parent->depth,
                      child->depth);
        describe_edge(checker, text, parent, child);
    }
    checker->findings[CHECK_FALLING_G].unknown += isnan(parent->g) || isnan(child->g);
    checker->findings[CHECK_INCONSISTENT].unknown += isnan(before) || isnan(after);
    if (!(parent->g > child->g || before > after))
        return;

    precision_study(&checker->precision, parent->g, parent->h);
    if (is_excess(checker, CHECK_FALLING_G, parent->g, child->g, parent->g)) {
        /* The edge's cost is then unknown, and says nothing about h. */
        if ((text = count_edge(checker, CHECK_FALLING_G, child))) {
            buffer_printf(text, "g falls by %.9g along an edge", parent->g - child->g);
            describe_edge(checker, text, parent, child);
        }
    } else if (is_excess(checker, CHECK_INCONSISTENT, before, after,
                         fmax(fabs(parent->g), fabs(before))) &&
               (text = count_edge(checker, CHECK_INCONSISTENT, child))) {
        buffer_printf(text, "h falls by %.9g along an edge of cost %.9g", parent->h - child->h,
                      child->g - parent->g);
        describe_edge(checker, text, parent, child);
    }
}

void judge_orphan(struct checker *checker, const struct checked_event *node)
{
    struct buffer *text = count_case(checker, CHECK_MISSING_PARENT, node->visit);

    if (text) {
        describe_event(text, "", node);
        buffer_printf(text, " is at depth %u, but its parent is not among the earlier visits",
                      node->depth);
        if (!checker->visits && node->depth == 1)
            buffer_append_text(text, "; if it is the root, count depths from 0");
    }
}

void judge_goal(struct checker *checker, const struct checked_event *goal)
{
    double size = fmax(fabs(goal->g), isinf(checker->root_f) ? 0 : checker->root_f);
    struct buffer *text;

    checker->findings[CHECK_GOAL_H].unknown += isnan(goal->h) != 0;
    /* Printing fewer digits never turns 0 into something else, so there is no doubt. */
    if (precision_compare(&checker->precision, fabs(goal->h), 0, size) != EXCESS_NONE &&
        (text = count_case(checker, CHECK_GOAL_H, goal->visit))) {
        buffer_printf(text, "h is %.12g, not 0, at a goal", goal->h);
        describe_event(text, ": ", goal);
    }
}

static void judge_waypoint(struct checker *checker, const struct checked_event *node, double cost)
{
    double remaining = cost - node->g;
    struct buffer *text;

    checker->findings[CHECK_INADMISSIBLE].unknown += isnan(remaining) || isnan(node->h);
    /* Where g falls, it no longer measures what remains. */
    if (remaining >= 0 && is_excess(checker, CHECK_INADMISSIBLE, node->h, remaining, cost) &&
        (text = count_case(checker, CHECK_INADMISSIBLE, node->visit))) {
        buffer_printf(text, "h is %.12g where the solution needs only %.12g more", node->h,
                      remaining);
        describe_event(text, ": at ", node);
    }
}

/* The cheapest goal, and then its ancestors as far as they are known. */
struct ancestors {
    struct checked_event *nodes;
    size_t count, capacity;
};

static bool add_ancestor(struct ancestors *ancestors, struct checked_event node)
{
    if (!RESERVE_UNCLEARED(ancestors->nodes, ancestors->capacity, ancestors->count + 1))
        return false;
    ancestors->nodes[ancestors->count++] = node;
    return true;
}

static bool find_ancestors(struct checker *checker, struct ancestors *ancestors)
{
    const uint64_t goal = checker->cheapest_goal.visit;
    struct node_store *store = &checker->to_goal;
    struct node_path path = {0};
    struct checked_node room;

    if (checker->nodes.by_depth) {
        bool done = node_store_path(store, node_store_find(store, goal), &path);
        while (done && path.count)
            done = add_ancestor(ancestors, event_of_node(checker, store, path.nodes[--path.count]));
        free(path.nodes);
        return done;
    }
    for (const struct checked_node *node = find_visit(checker, goal, TSB_NO_VISIT, &room); node;
         node = find_visit(checker, node->node.parent, node->node.visit, &room))
        if (!add_ancestor(ancestors, event_of_node(checker, &checker->nodes, node)))
            return false;
    return !has_lost_visits(checker);
}

/* Counting from the earliest. NULL if there are too few. */
static const struct checked_event *ancestor_at(const struct ancestors *ancestors, size_t i)
{
    return i < ancestors->count ? &ancestors->nodes[ancestors->count - 1 - i] : NULL;
}

/* A reported path has no visit numbers, but is most often the ancestors of the cheapest goal. */
static struct checked_event reported_waypoint(const struct checker *checker,
                                              const struct ancestors *ancestors, size_t i)
{
    const struct checked_node *steps = checker->solution.levels;
    const struct checked_event *ancestor = ancestor_at(ancestors, i);
    struct checked_event node = event_of_node(checker, &checker->solution, &steps[i]);

    node.visit = ancestor && ancestor->g == node.g && ancestor->h == node.h
                     ? ancestor->visit
                     : visit_of_state(checker, node.state, node.g);
    return node;
}

bool judge_solution(struct checker *checker, uint64_t *in_last_layer)
{
    const struct checked_node *steps = checker->solution.levels;
    struct ancestors ancestors = {0};
    bool done = find_ancestors(checker, &ancestors);
    size_t reported = checker->solution_count, count = reported ? reported : ancestors.count;
    double cost = reported ? steps[count - 1].g : checker->cheapest_goal.f;

    /* A path whose end was never visited as a goal may stop short of it. */
    if (reported && !checker->goals && steps[count - 1].h > 0)
        cost += steps[count - 1].h;
    for (size_t i = 0; i < reported; i++)
        precision_study(&checker->precision, steps[i].g, steps[i].h);
    for (size_t i = 0; done && i + 1 < count; i++) {
        struct checked_event node =
            reported ? reported_waypoint(checker, &ancestors, i) : *ancestor_at(&ancestors, i);
        judge_waypoint(checker, &node, cost);
        *in_last_layer +=
            priority_of_node(checker, node.g, node.h) >= checker->expansions.layer_least;
    }
    free(ancestors.nodes);
    return done;
}
