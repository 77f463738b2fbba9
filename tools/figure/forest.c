#include "figure/forest.h"

#include "base/memory.h"
#include "figure/label.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

struct stored_visit {
    struct tree_node node;
    size_t index; /* in the forest */
};

struct forest *forest_new(size_t most_nodes)
{
    struct forest *forest = allocate(1, sizeof *forest);
    if (forest)
        forest->most_nodes = most_nodes;
    return forest;
}

void forest_free(struct forest *forest)
{
    if (!forest)
        return;
    free(forest->nodes);
    free(forest->trees);
    free(forest->solution_actions);
    dictionary_free(&forest->texts);
    node_store_free(&forest->visits);
    free(forest);
}

bool is_evaluation(const tsb_run *run)
{
    return strcmp(run->problem.domain, "expr") == 0;
}

static size_t find_visit(struct forest *forest, uint64_t visit)
{
    const struct stored_visit *stored = node_store_find(&forest->visits, visit);
    return stored ? stored->index : NO_NODE;
}

/* The parent column names only visits, so in a skipped subtree, depth tells the rest. */
static size_t find_parent(struct forest *forest, const struct iteration_tree *tree,
                          const struct forest_node *node, uint64_t parent_visit)
{
    if (node->outcome == TSB_SKIPPED && tree->count) {
        size_t above = forest->node_count - 1;
        while (above != NO_NODE && forest->nodes[above].outcome == TSB_SKIPPED) {
            if (forest->nodes[above].depth + 1 == node->depth)
                return above;
            above = forest->nodes[above].parent;
        }
    }
    size_t parent = find_visit(forest, parent_visit);
    return parent >= tree->first ? parent : NO_NODE;
}

static bool add_tree(struct forest *forest, const tsb_item *item)
{
    if (!RESERVE(forest->trees, forest->tree_capacity, forest->tree_count + 1))
        return false;
    forest->trees[forest->tree_count++] =
        (struct iteration_tree){.first = forest->node_count,
                                .iteration = item->iteration->index,
                                .threshold = item->iteration->threshold,
                                .is_expression = is_evaluation(item->run)};
    forest->starts_tree = false;
    return true;
}

static double extra(const tsb_item *item, size_t event, const char *name)
{
    for (size_t i = 0; item->batch->extras && i < item->run->extras.count; i++)
        if (strcmp(item->run->extras.items[i], name) == 0)
            return item->batch->extras[i][event];
    return NAN;
}

/* A value at or beyond the edge of its window is only a bound. This is all that can be said where
 * children may be missing; label_game_values replaces it in a whole run. */
static bool describe_evaluation(struct forest *forest, struct forest_node *node,
                                const tsb_item *item, size_t event)
{
    char numbers[48] = "", edge[32] = "";
    double value = extra(item, event, "value"), bound = extra(item, event, "bound");
    bool at_most = bound < 0 || (bound == 0 && value <= extra(item, event, "low"));
    bool at_least = bound > 0 || value >= extra(item, event, "high");
    if (!isnan(value) && node->outcome != TSB_LEAF)
        snprintf(numbers, sizeof numbers, "%s %.6g",
                 at_most    ? "at most"
                 : at_least ? "at least"
                            : "=",
                 value + 0.0);
    node->probability = extra(item, event, "probability");
    if (!isnan(node->probability))
        snprintf(edge, sizeof edge, "p=%.3g", node->probability);
    return dictionary_add(&forest->texts, numbers, &node->numbers) &&
           dictionary_add(&forest->texts, edge, &node->edge);
}

static bool describe_search(struct forest *forest, struct forest_node *node, const tsb_item *item,
                            size_t event)
{
    char numbers[80] = "";
    double g = item->batch->g ? item->batch->g[event] : NAN;
    double h = item->batch->h ? item->batch->h[event] : NAN;
    if (!isnan(h) && tsb_field_value(item->run->settings, "costs"))
        snprintf(numbers, sizeof numbers, "f=%.6g", h); /* a solver's bound, with no real g */
    else if (!isnan(g + h))
        snprintf(numbers, sizeof numbers, "%.6g+%.6g=%.6g", g, h, g + h);
    else if (!isnan(g) || !isnan(h))
        snprintf(numbers, sizeof numbers, "%c=%.6g", isnan(h) ? 'g' : 'h', isnan(h) ? g : h);
    tsb_names actions = item->run->actions;
    return dictionary_add(&forest->texts, numbers, &node->numbers) &&
           dictionary_add(&forest->texts,
                          node->action < actions.count ? actions.items[node->action] : "",
                          &node->edge);
}

static void adopt(struct forest *forest, size_t child)
{
    struct forest_node *parent = &forest->nodes[forest->nodes[child].parent];
    if (parent->first_child == NO_NODE)
        parent->first_child = child;
    else
        forest->nodes[parent->last_child].next_sibling = child;
    parent->last_child = child;
}

static bool add_node(struct forest *forest, const tsb_item *item, size_t event)
{
    if (forest->node_count == forest->most_nodes)
        return fail("more than %zu nodes are too many to draw as a tree; cut the trace down with "
                    "ts-filter (--depth 0:3, --iteration, --visits or --subtree)",
                    forest->most_nodes);
    if ((forest->starts_tree && !add_tree(forest, item)) ||
        !RESERVE(forest->nodes, forest->node_capacity, forest->node_count + 1))
        return false;
    const tsb_batch *batch = item->batch;
    struct iteration_tree *tree = &forest->trees[forest->tree_count - 1];
    struct forest_node *node = &forest->nodes[forest->node_count];
    *node = (struct forest_node){.first_child = NO_NODE,
                                 .next_sibling = NO_NODE,
                                 .visit = batch->visit[event],
                                 .depth = batch->depth[event],
                                 .action = batch->action ? batch->action[event] : TSB_NO_ACTION,
                                 .outcome = batch->outcome[event]};
    node->parent = find_parent(forest, tree, node, batch->parent[event]);
    if (!dictionary_add(&forest->texts, batch->state ? batch->state[event] : "", &node->state) ||
        !(tree->is_expression ? describe_evaluation : describe_search)(forest, node, item, event))
        return false;
    if (tsb_is_visit(node->outcome)) {
        struct stored_visit *stored =
            node_store_add(&forest->visits, node->visit, batch->parent[event], node->depth, NULL);
        if (!stored)
            return false;
        stored->index = forest->node_count;
    }
    if (node->parent != NO_NODE)
        adopt(forest, forest->node_count);
    forest->node_count++;
    tree->count++;
    return true;
}

static bool add_events(struct forest *forest, const tsb_item *item)
{
    for (size_t i = 0; i < item->batch->count; i++) {
        unsigned outcome = item->batch->outcome[i];
        if ((tsb_is_visit(outcome) || outcome == TSB_SKIPPED) && !add_node(forest, item, i))
            return false;
    }
    return true;
}

static bool keep_solution(struct forest *forest, const tsb_solution *solution)
{
    size_t count = solution->path ? solution->count : 0;
    if (!RESERVE(forest->solution_actions, forest->solution_capacity, count))
        return false;
    for (size_t i = 0; i < count; i++)
        forest->solution_actions[i] = solution->path[i].action;
    forest->solution_count = count;
    forest->solution_visit = solution->visit;
    return true;
}

/* Where the goal was filtered away, the solution's actions still lead part of the way to it. But
 * an iteration found nothing if its threshold is too low, or it cut off a node of the path. */
static void follow_actions(struct forest *forest, const tsb_item *item)
{
    const struct iteration_tree *tree = &forest->trees[forest->tree_count - 1];
    bool limits_depth = strcmp(item->run->algorithm, "ids") == 0;
    double needed = limits_depth ? (double)item->result->length : item->result->cost;
    bool found_nothing = tree->threshold < needed - 1e-9 * fabs(needed);
    for (size_t i = tree->first; i < forest->node_count; i++) {
        struct forest_node *node = &forest->nodes[i];
        if (node->depth >= forest->solution_count)
            continue;
        node->on_path = node->parent == NO_NODE
                            ? node->depth == 0
                            : forest->nodes[node->parent].on_path &&
                                  node->action != TSB_NO_ACTION &&
                                  node->action == forest->solution_actions[node->depth];
        found_nothing |= node->on_path && node->outcome == TSB_CUTOFF;
    }
    for (size_t i = tree->first; found_nothing && i < forest->node_count; i++)
        forest->nodes[i].on_path = false;
}

static bool set_heading(struct forest *forest, struct iteration_tree *tree, const char *name)
{
    struct buffer heading = {0};
    buffer_append_text(&heading, name);
    if (tree->iteration || !isnan(tree->threshold))
        buffer_printf(&heading, ", iteration %" PRIu64, tree->iteration);
    if (!isnan(tree->threshold))
        buffer_printf(&heading, ", threshold %g", tree->threshold);
    bool done =
        dictionary_add(&forest->texts, buffer_text(&heading), &tree->heading) && !heading.failed;
    buffer_free(&heading);
    return done;
}

static bool end_run(struct forest *forest, const tsb_item *item)
{
    size_t node = find_visit(forest, forest->solution_visit);
    if (node == NO_NODE && forest->tree_count > forest->run_first_tree)
        follow_actions(forest, item);
    for (; node != NO_NODE; node = forest->nodes[node].parent)
        forest->nodes[node].on_path = true;

    struct run_status status = status_of_run(item->run, item->result);
    bool is_whole = !status.filtered && !status_cut_short(&status);
    char *name = name_with_status(item->run->label, &status);
    bool done = name && !forest->visits.failed;
    for (size_t i = forest->run_first_tree; done && i < forest->tree_count; i++) {
        struct iteration_tree *tree = &forest->trees[i];
        done = set_heading(forest, tree, name) &&
               (!tree->is_expression || !is_whole || label_game_values(forest, tree, item->run));
    }
    free(name);
    return done;
}

bool forest_add(struct forest *forest, const tsb_item *item)
{
    switch (item->type) {
    case TSB_ITEM_RUN:
        node_store_begin(&forest->visits, sizeof(struct stored_visit), false);
        forest->run_first_tree = forest->tree_count;
        forest->solution_visit = TSB_NO_VISIT;
        forest->solution_count = 0;
        return true;
    case TSB_ITEM_ITERATION:
        forest->starts_tree = true;
        return true;
    case TSB_ITEM_EVENTS:
        return add_events(forest, item);
    case TSB_ITEM_SOLUTION:
        return is_evaluation(item->run) || keep_solution(forest, item->solution);
    case TSB_ITEM_RESULT:
        return end_run(forest, item);
    default:
        return true;
    }
}
