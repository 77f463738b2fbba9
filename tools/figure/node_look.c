#include "figure/node_look.h"

#include "base/number.h"
#include "figure/label.h"

#include <inttypes.h>
#include <math.h>

const struct look_style LOOK_STYLES[LOOK_COUNT] = {
    [LOOK_EXPANDED] = {"expanded", "expanded", "#cfe6f5", "#0072b2", "#dcdcdc", "solid", true,
                       false},
    [LOOK_CUTOFF] = {"cutoff", "cutoff", "#fbe3b0", "#e69f00", "#ffffff", "dashed", false, false},
    [LOOK_LEAF] = {"leaf", "leaf", "#ffffff", "#777777", "#ffffff", "solid", true, false},
    [LOOK_DUPLICATE] = {"duplicate", "duplicate", "#f0d3e4", "#cc79a7", "#c8c8c8", "dotted", false,
                        false},
    [LOOK_GOAL] = {"goal", "goal", "#7fd6bd", "#009e73", "#a8a8a8", "solid", true, false},
    [LOOK_WAITING] = {"waiting", "waiting", "#fcf6b1", "#d9cb1a", "#ffffff", "solid", false, false},
    [LOOK_REPLACED] = {"replaced", "replaced by a cheaper path", "#fefce6", "#ebe49a", "#ffffff",
                       "solid", false, true},
    [LOOK_REJECTED] = {"rejected", "rejected", "#f4f4f4", "#b8b8b8", "#f4f4f4", "dashed", false,
                       true},
    [LOOK_REDUNDANT] = {"no cheaper", "queued, but no cheaper", "#fefce6", "#ddd5c0", "#ffffff",
                        "dotted", false, true},
    [LOOK_BETTER] = {"better", "better, but not chosen", "#fcf6b1", "#d9cb1a", "#ffffff", "solid",
                     false, false},
    [LOOK_NO_BETTER] = {"no better", "no better", "#f4f4f4", "#b8b8b8", "#f4f4f4", "dashed", false,
                        true},
    [LOOK_SKIPPED] = {"skipped", "skipped", "#f4f4f4", "#d0d0d0", "#f4f4f4", "dashed", true, true},
    [LOOK_CUTS_OFF] = {"cuts off", "cut off at α or β", "#dccff2", "#8a5fd0", "#b0b0b0", "solid",
                       true, false},
};

enum look look_at(const struct forest *forest, const struct iteration_tree *tree, size_t index,
                  uint32_t step)
{
    static const enum look by_fate[] = {[FATE_WAITING] = LOOK_WAITING,
                                        [FATE_REPLACED] = LOOK_REPLACED,
                                        [FATE_REJECTED] = LOOK_REJECTED,
                                        [FATE_REDUNDANT] = LOOK_REDUNDANT,
                                        [FATE_SKIPPED] = LOOK_SKIPPED};
    const struct forest_node *node = &forest->nodes[index];
    enum fate fate = fate_at(node, step);
    if (tree->is_local && (fate == FATE_WAITING || fate == FATE_REJECTED))
        return fate == FATE_WAITING ? LOOK_BETTER : LOOK_NO_BETTER;
    if (fate != FATE_VISITED)
        return by_fate[fate];
    bool cuts_off =
        tree->kind == TREE_ENGINE && forest->games[index].cuts_off && step >= node->left;
    return cuts_off ? LOOK_CUTS_OFF : (enum look)node->outcome;
}

bool shows_improvement(const struct forest *forest, const struct iteration_tree *tree, size_t index,
                       uint32_t step)
{
    enum fate fate = fate_at(&forest->nodes[index], step);
    return forest->nodes[index].improves && !tree->is_local &&
           (fate == FATE_VISITED || fate == FATE_WAITING);
}

static void append_choice(struct buffer *text, const struct forest *forest,
                          const struct iteration_tree *tree)
{
    size_t at = forest->nodes[tree->first].first_child;
    while (at != NO_NODE && !forest->nodes[at].on_path)
        at = forest->nodes[at].next_sibling;
    if (at != NO_NODE && forest->nodes[at].action_name != NO_TEXT)
        buffer_printf(text, ": chooses %s", forest_text(forest, forest->nodes[at].action_name));
}

void append_tree_heading(struct buffer *text, const struct forest *forest,
                         const struct iteration_tree *tree, uint32_t step)
{
    bool has_next = tree + 1 < forest->trees + forest->tree_count && tree[1].name == tree->name;
    buffer_append_text(text, forest_text(forest, tree->name));
    if (tree->iteration || !isnan(tree->threshold) || has_next)
        buffer_printf(text, ", %s %" PRIu64, tree->iteration_word, tree->iteration);
    if (!isnan(tree->threshold))
        buffer_printf(text, ", threshold %g", tree->threshold);
    if (tree->kind != TREE_SEARCH && step >= tree->solved)
        append_choice(text, forest, tree);
}

void append_number(struct buffer *text, double number)
{
    char digits[NUMBER_ROOM];
    if (isinf(number))
        buffer_append_text(text, number < 0 ? "-∞" : "∞");
    else if (number == floor(number) && fabs(number) < 1e12)
        buffer_append(text, digits, (size_t)(put_integer(digits, (int64_t)number) - digits));
    else
        buffer_printf(text, "%.6g", number);
}

void append_costs(struct buffer *text, const struct iteration_tree *tree,
                  const struct forest_node *node, uint32_t step, bool briefly)
{
    double g = step < node->settled ? node->queued_g : node->g;
    double h = step < node->settled ? node->queued_h : node->h;
    if (briefly && !isnan(g + h)) {
        g = tree->ignores_g ? NAN : g;
        h = tree->ignores_h && !tree->is_local ? NAN : h;
    }
    if (isnan(g) && isnan(h))
        return;
    if (isnan(g + h) || tree->only_bounds || tree->is_local) {
        buffer_append_text(text, isnan(h) ? "g=" : tree->only_bounds ? "f=" : "h=");
        append_number(text, isnan(h) ? g : h);
        return;
    }
    if (!briefly) {
        append_number(text, g);
        buffer_append_text(text, h < 0 ? "" : "+");
        append_number(text, h);
        buffer_append_char(text, '=');
    }
    append_number(text, g + h);
}

double move_cost(const struct forest *forest, const struct iteration_tree *tree,
                 const struct forest_node *node)
{
    if (node->parent == NO_NODE || tree->kind != TREE_SEARCH || tree->only_bounds || tree->is_local)
        return NAN;
    return node->g - forest->nodes[node->parent].g;
}

void append_move(struct buffer *text, const struct forest *forest,
                 const struct iteration_tree *tree, size_t index)
{
    const struct forest_node *node = &forest->nodes[index];
    buffer_append_text(text, forest_text(forest, node->action_name));
    if (tree->kind == TREE_ENGINE && node->action_name == NO_TEXT && node->action != TSB_NO_ACTION)
        buffer_printf(text, "%" PRIu32, node->action);
    if (tree->kind == TREE_EXPRESSION && !isnan(forest->games[index].probability))
        buffer_printf(text, "p=%.3g", forest->games[index].probability);
}

void append_value(struct buffer *text, const struct game_facts *game, bool briefly)
{
    if (game->least == game->most) {
        buffer_append_text(text, briefly ? "" : "= ");
        append_number(text, game->least);
        return;
    }
    if (!isnan(game->least)) {
        buffer_append_text(text, briefly ? "≥" : "at least ");
        append_number(text, game->least);
    }
    if (!isnan(game->most)) {
        buffer_append_text(text, isnan(game->least) ? "" : ", ");
        buffer_append_text(text, briefly ? "≤" : "at most ");
        append_number(text, game->most);
    }
}

bool shows_window(const struct forest *forest, const struct iteration_tree *tree, size_t index)
{
    const struct forest_node *node = &forest->nodes[index];
    return tree->kind != TREE_SEARCH && !tree->hides_windows && node->fate == FATE_VISITED &&
           node->first_child != NO_NODE && !isnan(forest->games[index].alpha) &&
           !isnan(forest->games[index].beta);
}

void append_window(struct buffer *text, const struct game_facts *game, const char *separator)
{
    buffer_append_text(text, "α=");
    append_number(text, game->alpha);
    buffer_printf(text, "%sβ=", separator);
    append_number(text, game->beta);
}

/* Moves what `part` holds to the end of the text, as one row that is fit to show. */
static void move_part(struct buffer *text, char separator, struct buffer *part)
{
    enum { MOST_COLUMNS = 80 };
    if (part->size) {
        buffer_append_char(text, separator);
        buffer_append_text(text, label_fit(buffer_text(part), MOST_COLUMNS, 1).text);
    }
    text->failed |= part->failed;
    part->size = 0;
}

void append_description(struct buffer *text, const struct forest *forest,
                        const struct iteration_tree *tree, size_t index, char separator,
                        bool briefly)
{
    const struct forest_node *node = &forest->nodes[index];
    struct buffer part = {0};
    append_move(&part, forest, tree, index);
    move_part(text, separator, &part);
    buffer_append_text(&part, forest_text(forest, node->state));
    move_part(text, separator, &part);
    if (tree->kind == TREE_ENGINE && node->first_child != NO_NODE && forest->games[index].player)
        buffer_printf(text, "%c%s", separator,
                      forest->games[index].player == PLAYER_MAX ? "max" : "min");
    if (tree->kind == TREE_SEARCH)
        append_costs(&part, tree, node, AT_THE_END, briefly);
    else if (tree->kind == TREE_ENGINE || node->outcome != TSB_LEAF)
        append_value(&part, &forest->games[index], false);
    move_part(text, separator, &part);
    if (!briefly && shows_window(forest, tree, index))
        append_window(&part, &forest->games[index], " ");
    move_part(text, separator, &part);
    buffer_free(&part);
}
