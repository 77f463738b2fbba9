/* What an evaluation proved of each node. A leaf that was read has its value, one that was skipped
 * may have any in its range, and each operator's bounds follow from its children's. */
#include "figure/forest.h"

#include "base/memory.h"
#include "base/number.h"
#include "domains/expr.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

struct interval {
    double low, high;
};

struct knowledge {
    struct interval range; /* known before any leaf is read */
    struct interval value;
    bool is_boolean;
};

static bool is_operator(const struct forest *forest, const struct forest_node *node,
                        const char *name)
{
    return strcmp(forest_text(forest, node->state), name) == 0;
}

/* The user's range, or else the one that the leaves were drawn from, is recorded as LOW:HIGH.
 * Without either, only a tree of wins, draws and losses has a range. */
static struct interval range_of_tree(const struct forest *forest, const struct iteration_tree *tree,
                                     const tsb_run *run)
{
    const char *text = tsb_field_value(run->settings, "range");
    text = text ? text : tsb_field_value(run->problem.fields, LEAF_RANGE_FIELD);
    if (text && strchr(text, ':'))
        return (struct interval){strtod(text, NULL), strtod(strchr(text, ':') + 1, NULL)};
    for (size_t i = tree->first; i < tree->first + tree->count; i++) {
        double leaf = 0;
        if (is_operator(forest, &forest->nodes[i], "chance") ||
            (parse_real(forest_text(forest, forest->nodes[i].state), &leaf) && leaf != 0 &&
             fabs(leaf) != 1))
            return (struct interval){-HUGE_VAL, HUGE_VAL};
    }
    return (struct interval){-1, 1};
}

/* Logic has only 0 and 1 below it, and arithmetic only -1, 0 and 1. */
static struct knowledge inherit(const struct forest *forest, const struct forest_node *node,
                                struct knowledge above)
{
    if (above.is_boolean || is_operator(forest, node, "and") || is_operator(forest, node, "or"))
        return (struct knowledge){.range = {0, 1}, .is_boolean = true};
    if (is_operator(forest, node, "sum") || is_operator(forest, node, "mul"))
        return (struct knowledge){.range = {-1, 1}};
    return (struct knowledge){.range = above.range};
}

static struct interval combine(const struct forest *forest, const struct forest_node *node,
                               struct interval a, struct interval b)
{
    if (is_operator(forest, node, "max") || is_operator(forest, node, "or"))
        return (struct interval){fmax(a.low, b.low), fmax(a.high, b.high)};
    if (is_operator(forest, node, "min") || is_operator(forest, node, "and"))
        return (struct interval){fmin(a.low, b.low), fmin(a.high, b.high)};
    if (!is_operator(forest, node, "mul"))
        return (struct interval){a.low + b.low, a.high + b.high};
    double w = a.low * b.low, x = a.low * b.high, y = a.high * b.low, z = a.high * b.high;
    return (struct interval){fmin(fmin(w, x), fmin(y, z)), fmax(fmax(w, x), fmax(y, z))};
}

static double sign(double number)
{
    return (number > 0) - (number < 0);
}

/* `known` is indexed from the tree's first node, and holds the children's values already. */
static struct interval value_of(const struct forest *forest, size_t index, size_t first,
                                const struct knowledge *known)
{
    const struct forest_node *node = &forest->nodes[index];
    struct interval value = known[index - first].range;
    double leaf;
    if (node->outcome == TSB_LEAF && parse_real(forest_text(forest, node->state), &leaf))
        return (struct interval){leaf, leaf};
    for (size_t at = node->first_child; at != NO_NODE; at = forest->nodes[at].next_sibling) {
        struct interval child = known[at - first].value;
        double weight = isnan(forest->nodes[at].probability) ? 1 : forest->nodes[at].probability;
        child = weight > 0 ? (struct interval){weight * child.low, weight * child.high}
                           : (struct interval){0, 0};
        value = at == node->first_child ? child : combine(forest, node, value, child);
    }
    return is_operator(forest, node, "sum") ? (struct interval){sign(value.low), sign(value.high)}
                                            : value;
}

static bool set_label(struct forest *forest, struct forest_node *node, struct knowledge known)
{
    double low = known.value.low + 0.0, high = known.value.high + 0.0;
    char text[80] = "unknown";
    if (low == high)
        snprintf(text, sizeof text, "= %.6g", low);
    else if (low > known.range.low && high < known.range.high)
        snprintf(text, sizeof text, "at least %.6g, at most %.6g", low, high);
    else if (low > known.range.low)
        snprintf(text, sizeof text, "at least %.6g", low);
    else if (high < known.range.high)
        snprintf(text, sizeof text, "at most %.6g", high);
    return dictionary_add(&forest->texts, text, &node->numbers);
}

bool label_game_values(struct forest *forest, const struct iteration_tree *tree, const tsb_run *run)
{
    struct knowledge *known = allocate(tree->count, sizeof *known);
    struct forest_node *nodes = forest->nodes + tree->first;
    struct knowledge top = {.range = range_of_tree(forest, tree, run)};
    bool done = known;
    for (size_t i = 0; done && i < tree->count; i++)
        known[i] = inherit(forest, &nodes[i],
                           nodes[i].parent == NO_NODE ? top : known[nodes[i].parent - tree->first]);
    for (size_t i = tree->count; done && i-- > 0;) {
        known[i].value = value_of(forest, tree->first + i, tree->first, known);
        if (nodes[i].outcome != TSB_LEAF && nodes[i].outcome != TSB_SKIPPED)
            done = set_label(forest, &nodes[i], known[i]);
    }
    free(known);
    return done;
}
