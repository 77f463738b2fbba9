/* The numbers that a user's game engine recorded. In negamax each node sees them from the side of
 * the player to move, and in minimax all see them from the maximiser's. Nothing in a trace says
 * which, but the way in which windows pass down and scores pass up does. */
#include "figure/game_values.h"

#include <math.h>
#include <string.h>
#include <strings.h>

enum convention { NEGAMAX, MAX_AT_ROOT, MIN_AT_ROOT, CONVENTION_COUNT };

/* Whether the node and its children are as that convention would have them. */
static bool scores_fit(const struct forest *forest, size_t index, enum convention convention)
{
    const struct game_facts *game = &forest->games[index];
    bool maximises = (forest->nodes[index].depth % 2 == 0) == (convention == MAX_AT_ROOT);
    double best = NAN, sign = convention == NEGAMAX ? -1 : 1;
    maximises |= convention == NEGAMAX;
    for (size_t at = forest->nodes[index].first_child; at != NO_NODE;
         at = forest->nodes[at].next_sibling)
        best = (maximises ? fmax : fmin)(best, sign * forest->games[at].score);
    /* A fail-hard search returns the edge of its window in place of what lies beyond. */
    return best == game->score || (game->score == game->beta && best > game->beta) ||
           (game->score == game->alpha && best < game->alpha);
}

/* A row that is printed on return may have one end of its window tightened, but never both. */
static bool windows_fit(const struct forest *forest, size_t index, enum convention convention)
{
    const struct forest_node *node = &forest->nodes[index];
    const struct game_facts *game = &forest->games[index];
    const struct game_facts *first = &forest->games[node->first_child];
    const struct game_facts *last = &forest->games[node->last_child];
    if (convention == NEGAMAX)
        return first->alpha == -game->beta || first->beta == -game->alpha;
    bool maximises = (node->depth % 2 == 0) == (convention == MAX_AT_ROOT);
    return maximises ? last->alpha >= first->alpha &&
                           (last->alpha > first->alpha || first->beta == game->beta)
                     : last->beta <= first->beta &&
                           (last->beta < first->beta || first->alpha == game->alpha);
}

/* Minimax that fits either way round is taken to begin with the maximiser, as is the custom. */
static enum convention find_convention(const struct forest *forest, size_t first,
                                       const tsb_run *run)
{
    size_t votes[CONVENTION_COUNT] = {0}, voters = 0;
    for (size_t i = first; i < forest->node_count; i++) {
        if (forest->nodes[i].first_child == NO_NODE)
            continue;
        voters++;
        for (enum convention c = 0; c < CONVENTION_COUNT; c++)
            votes[c] += (size_t)scores_fit(forest, i, c) + windows_fit(forest, i, c);
    }
    enum convention minimax = votes[MIN_AT_ROOT] > votes[MAX_AT_ROOT] ? MIN_AT_ROOT : MAX_AT_ROOT;
    bool says_negamax = strcasestr(run->algorithm, "nega");
    if (votes[NEGAMAX] == votes[minimax] && !says_negamax && !strcasestr(run->algorithm, "minimax"))
        return CONVENTION_COUNT;
    enum convention best = votes[NEGAMAX] + says_negamax > votes[minimax] ? NEGAMAX : minimax;
    return 2 * votes[best] > voters ? best : CONVENTION_COUNT;
}

/* A score at or beyond the edge of the window that the node was given is only a bound. */
static void bound_value(struct forest *forest, size_t index)
{
    struct game_facts *game = &forest->games[index];
    size_t child = forest->nodes[index].first_child;
    game->least = game->most = game->score;
    if (child == NO_NODE)
        return;
    /* If the row was printed on return, only the first child still has the player's own end. */
    const struct game_facts *first = &forest->games[child];
    double alpha = game->player == PLAYER_MAX ? fmin(game->alpha, first->alpha) : game->alpha;
    double beta = game->player == PLAYER_MIN ? fmax(game->beta, first->beta) : game->beta;
    if (game->score <= alpha && isfinite(alpha))
        game->least = NAN;
    else if (game->score >= beta && isfinite(beta))
        game->most = NAN;
    game->cuts_off = !isnan(game->score) && game->player != PLAYER_NONE &&
                     isnan(game->player == PLAYER_MAX ? game->most : game->least);
}

void interpret_engine(struct forest *forest, size_t first_tree, const tsb_run *run, bool is_whole)
{
    size_t first = forest->trees[first_tree].first;
    enum convention convention = find_convention(forest, first, run);
    for (size_t i = first; convention != CONVENTION_COUNT && i < forest->node_count; i++) {
        struct game_facts *game = &forest->games[i], recorded = *game;
        bool replies = forest->nodes[i].depth % 2;
        game->player = replies == (convention == MIN_AT_ROOT) ? PLAYER_MAX : PLAYER_MIN;
        if (convention == NEGAMAX && replies) {
            game->alpha = -recorded.beta;
            game->beta = -recorded.alpha;
            game->score = -recorded.score;
        }
    }
    for (size_t i = first; i < forest->node_count; i++)
        bound_value(forest, i);
    for (size_t i = first_tree; i < forest->tree_count; i++) {
        forest->trees[i].is_negamax = convention == NEGAMAX;
        mark_best_play(forest, &forest->trees[i], is_whole);
    }
}
