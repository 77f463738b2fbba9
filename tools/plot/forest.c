#include "plot/forest_nodes.h"

#include "base/memory.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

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
    free(forest->groves);
    free(forest->solution_actions);
    dictionary_free(&forest->texts);
    free(forest);
}

size_t forest_size(const struct forest *forest)
{
    return forest->node_count;
}

bool is_evaluation(const tsb_run *run)
{
    return strcmp(run->problem.domain, "expr") == 0;
}

/* Visit numbers rise, and a skipped node comes before the visit whose number it shares. */
static size_t find_visit(const struct forest *forest, size_t first, uint64_t visit)
{
    size_t low = first, high = forest->node_count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (forest->nodes[middle].visit <= visit)
            low = middle + 1;
        else
            high = middle;
    }
    bool found = low > first && forest->nodes[low - 1].visit == visit &&
                 tsb_is_visit(forest->nodes[low - 1].outcome);
    return found ? low - 1 : NO_NODE;
}

/* The parent column names only visits, so in a skipped subtree, depth tells the rest. */
static size_t find_parent(const struct forest *forest, const struct grove *grove,
                          const struct node *node, uint64_t parent_visit)
{
    if (node->outcome == TSB_SKIPPED && grove->count) {
        size_t above = forest->node_count - 1;
        while (above != NO_NODE && forest->nodes[above].outcome == TSB_SKIPPED) {
            if (forest->nodes[above].depth + 1 == node->depth)
                return above;
            above = forest->nodes[above].parent;
        }
    }
    return find_visit(forest, grove->first, parent_visit);
}

static bool add_grove(struct forest *forest, const tsb_item *item)
{
    char iteration[80] = "";
    if (!isnan(item->iteration->threshold))
        snprintf(iteration, sizeof iteration, ", iteration %" PRIu64 ", threshold %g",
                 item->iteration->index, item->iteration->threshold);
    else if (item->iteration->index)
        snprintf(iteration, sizeof iteration, ", iteration %" PRIu64, item->iteration->index);
    struct grove grove = {.first = forest->node_count, .is_expression = is_evaluation(item->run)};
    char *heading = format_text("%s%s", item->run->label, iteration);
    bool done = heading && dictionary_add(&forest->texts, heading, &grove.heading) &&
                RESERVE(forest->groves, forest->grove_capacity, forest->grove_count + 1);
    free(heading);
    if (done)
        forest->groves[forest->grove_count++] = grove;
    forest->starts_grove = false;
    return done;
}

static double extra(const tsb_item *item, size_t event, const char *name)
{
    for (size_t i = 0; item->batch->extras && i < item->run->extras.count; i++)
        if (strcmp(item->run->extras.items[i], name) == 0)
            return item->batch->extras[i][event];
    return NAN;
}

static bool describe_evaluation(struct forest *forest, struct node *node, const tsb_item *item,
                                size_t event)
{
    char numbers[48] = "", edge[32] = "";
    double value = extra(item, event, "value"), bound = extra(item, event, "bound");
    double probability = extra(item, event, "probability");
    if (!isnan(value) && node->outcome != TSB_LEAF)
        snprintf(numbers, sizeof numbers, "%s %.4g",
                 bound < 0   ? "≤"
                 : bound > 0 ? "≥"
                             : "=",
                 value + 0.0);
    if (!isnan(probability))
        snprintf(edge, sizeof edge, "%.3g", probability);
    return dictionary_add(&forest->texts, numbers, &node->numbers) &&
           dictionary_add(&forest->texts, edge, &node->edge);
}

static bool describe_search(struct forest *forest, struct node *node, const tsb_item *item,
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
    struct node *parent = &forest->nodes[forest->nodes[child].parent];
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
    if ((forest->starts_grove && !add_grove(forest, item)) ||
        !RESERVE(forest->nodes, forest->node_capacity, forest->node_count + 1))
        return false;
    const tsb_batch *batch = item->batch;
    struct grove *grove = &forest->groves[forest->grove_count - 1];
    struct node *node = &forest->nodes[forest->node_count];
    *node = (struct node){.first_child = NO_NODE,
                          .next_sibling = NO_NODE,
                          .visit = batch->visit[event],
                          .depth = batch->depth[event],
                          .action = batch->action ? batch->action[event] : TSB_NO_ACTION,
                          .outcome = batch->outcome[event]};
    node->parent = find_parent(forest, grove, node, batch->parent[event]);
    if (!dictionary_add(&forest->texts, batch->state ? batch->state[event] : "", &node->state) ||
        !(grove->is_expression ? describe_evaluation : describe_search)(forest, node, item, event))
        return false;
    if (node->parent != NO_NODE)
        adopt(forest, forest->node_count);
    forest->node_count++;
    grove->count++;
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

/* Where the goal was filtered away, the solution's actions still lead part of the way to it. */
static void follow_actions(struct forest *forest)
{
    for (size_t i = forest->groves[forest->grove_count - 1].first; i < forest->node_count; i++) {
        struct node *node = &forest->nodes[i];
        if (node->depth >= forest->solution_count)
            continue;
        node->on_path = node->parent == NO_NODE
                            ? node->depth == 0
                            : forest->nodes[node->parent].on_path &&
                                  node->action != TSB_NO_ACTION &&
                                  node->action == forest->solution_actions[node->depth];
    }
}

static void mark_solution(struct forest *forest)
{
    size_t node = find_visit(forest, forest->run_first_node, forest->solution_visit);
    if (node == NO_NODE && forest->node_count > forest->run_first_node)
        follow_actions(forest);
    for (; node != NO_NODE; node = forest->nodes[node].parent)
        forest->nodes[node].on_path = true;
}

bool forest_add(struct forest *forest, const tsb_item *item)
{
    switch (item->type) {
    case TSB_ITEM_RUN:
        forest->run_first_node = forest->node_count;
        forest->solution_visit = TSB_NO_VISIT;
        forest->solution_count = 0;
        return true;
    case TSB_ITEM_ITERATION:
        forest->starts_grove = true;
        return true;
    case TSB_ITEM_EVENTS:
        return add_events(forest, item);
    case TSB_ITEM_SOLUTION:
        return is_evaluation(item->run) || keep_solution(forest, item->solution);
    case TSB_ITEM_RESULT:
        mark_solution(forest);
        return true;
    default:
        return true;
    }
}
