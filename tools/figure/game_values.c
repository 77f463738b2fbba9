#include "figure/game_values.h"

#include "base/memory.h"
#include "base/number.h"
#include "base/text.h"
#include "domains/expr.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#define NAMES(...) ((const char *const[]){__VA_ARGS__, NULL})
#define SCORE_NAMES NAMES("score", "value", "best_score", "best_value", "result", "eval")

/* ---- What is recorded ---- */

/* The position of the first of these names that is a column of numbers, or the count of extras. */
static size_t find_extra(const tsb_run *run, const char *const *names)
{
    for (; *names; names++)
        for (size_t i = 0; i < run->extras.count; i++)
            if (strcasecmp(run->extras.items[i], *names) == 0 && tsb_extra_type(run, i) != TSB_TEXT)
                return i;
    return run->extras.count;
}

double named_extra(const tsb_item *item, size_t event, const char *const *names)
{
    size_t extra = find_extra(item->run, names);
    return item->batch->extras && extra < item->run->extras.count
               ? item->batch->extras[extra][event]
               : NAN;
}

enum tree_kind tree_kind_of(const tsb_run *run)
{
    if (strcmp(run->problem.domain, TREE_DOMAIN) == 0)
        return TREE_EXPRESSION;
    size_t none = run->extras.count;
    bool has_window =
        find_extra(run, NAMES("alpha")) < none && find_extra(run, NAMES("beta")) < none;
    bool is_named = is_among(run->algorithm, NAMES("minimax", "negamax", "alphabeta", "alpha-beta",
                                                   "alpha_beta", "alpha beta"));
    return has_window || (is_named && find_extra(run, SCORE_NAMES) < none) ? TREE_ENGINE
                                                                           : TREE_SEARCH;
}

struct game_facts game_facts_of(const tsb_item *item, size_t event)
{
    bool is_ours = strcmp(item->run->problem.domain, TREE_DOMAIN) == 0;
    struct game_facts game = {.alpha = named_extra(item, event, NAMES(is_ours ? "low" : "alpha")),
                              .beta = named_extra(item, event, NAMES(is_ours ? "high" : "beta")),
                              .score = named_extra(item, event, SCORE_NAMES),
                              .probability = named_extra(item, event, NAMES("probability")),
                              .least = NAN,
                              .most = NAN};
    if (!is_ours)
        return game;
    /* A value at or beyond the edge of its window is only a bound. This is all that can be said
     * where children may be missing. */
    double bound = named_extra(item, event, NAMES("bound"));
    bool is_leaf = item->batch->outcome[event] == TSB_LEAF;
    bool at_most = !is_leaf && (bound < 0 || (bound == 0 && game.score <= game.alpha));
    bool at_least = !is_leaf && !at_most && (bound > 0 || game.score >= game.beta);
    game.least = at_most ? NAN : game.score;
    game.most = at_least ? NAN : game.score;
    return game;
}

/* ---- What an evaluation proved ----
 *
 * A leaf that was read has its value, one that was skipped may have any in its range, and each
 * operator's bounds follow from its children's. */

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
        double weight = isnan(forest->games[at].probability) ? 1 : forest->games[at].probability;
        child = weight > 0 ? (struct interval){weight * child.low, weight * child.high}
                           : (struct interval){0, 0};
        value = at == node->first_child ? child : combine(forest, node, value, child);
    }
    return is_operator(forest, node, "sum") ? (struct interval){sign(value.low), sign(value.high)}
                                            : value;
}

static bool prove_values(struct forest *forest, const struct iteration_tree *tree,
                         const tsb_run *run)
{
    struct knowledge *known = allocate(tree->count, sizeof *known);
    if (!known)
        return false;
    const struct forest_node *nodes = forest->nodes + tree->first;
    struct knowledge top = {.range = range_of_tree(forest, tree, run)};
    for (size_t i = 0; i < tree->count; i++)
        known[i] = inherit(forest, &nodes[i],
                           nodes[i].parent == NO_NODE ? top : known[nodes[i].parent - tree->first]);
    for (size_t i = tree->count; i-- > 0;) {
        struct interval value = known[i].value =
            value_of(forest, tree->first + i, tree->first, known);
        struct game_facts *game = &forest->games[tree->first + i];
        if (nodes[i].fate != FATE_VISITED)
            continue;
        game->least = value.low == value.high || value.low > known[i].range.low ? value.low : NAN;
        game->most = value.low == value.high || value.high < known[i].range.high ? value.high : NAN;
    }
    free(known);
    return true;
}

bool interpret_evaluation(struct forest *forest, struct iteration_tree *tree, const tsb_run *run,
                          bool is_whole)
{
    for (size_t i = tree->first; i < tree->first + tree->count; i++) {
        const char *name = forest_text(forest, forest->nodes[i].state);
        enum operation op = find_operator(name, strlen(name));
        forest->games[i].player = op == OP_MAX   ? PLAYER_MAX
                                  : op == OP_MIN ? PLAYER_MIN
                                                 : PLAYER_NONE;
    }
    tree->hides_windows = strcmp(run->algorithm, "none") == 0;
    if (is_whole && !prove_values(forest, tree, run))
        return false;
    mark_best_play(forest, tree, is_whole);
    return true;
}

struct game_facts game_facts_at(const struct forest *forest, size_t index, uint32_t step)
{
    struct game_facts game = forest->games[index];
    if (step >= forest->nodes[index].left)
        return game;
    game.least = game.most = NAN;
    for (size_t at = forest->nodes[index].first_child; at != NO_NODE;
         at = forest->nodes[at].next_sibling) {
        if (step < forest->nodes[at].left)
            break;
        if (game.player == PLAYER_MAX)
            game.least = fmax(game.least, forest->games[at].least);
        else if (game.player == PLAYER_MIN)
            game.most = fmin(game.most, forest->games[at].most);
    }
    return game;
}

/* ---- Best play ---- */

/* A later move that only ties may hide a worse value behind its bound, so the first one counts.
 * Where moves may be missing, or one was searched again, only an exact value shows the choice. */
static size_t best_move(const struct forest *forest, size_t index, bool may_be_bound)
{
    size_t bounded = NO_NODE;
    double value = forest->games[index].score;
    for (size_t at = forest->nodes[index].first_child; at != NO_NODE;
         at = forest->nodes[at].next_sibling) {
        const struct game_facts *child = &forest->games[at];
        if (child->least == value && child->most == value)
            return at;
        if (child->score == value && bounded == NO_NODE)
            bounded = at;
    }
    return may_be_bound ? bounded : NO_NODE;
}

void mark_best_play(struct forest *forest, const struct iteration_tree *tree, bool is_whole)
{
    for (size_t at = tree->first, next; forest->games[at].player != PLAYER_NONE; at = next) {
        const struct game_facts *game = &forest->games[at];
        bool is_root = at == tree->first && forest->nodes[at].depth == 0;
        bool is_decided = game->least == game->most || (is_root && game->cuts_off);
        if ((!is_decided && !(is_root && tree->kind == TREE_EXPRESSION)) ||
            (next = best_move(forest, at, is_whole && is_root)) == NO_NODE)
            break;
        forest->nodes[at].on_path = forest->nodes[next].on_path = true;
    }
}
