/* outside_othello VISITS SEED: principal variation search in a random Othello position, recorded to
 * standard output with the eight columns that an engine's author might keep. It deepens until it
 * has made that many visits. */
#include "base/random.h"

#include <stdlib.h>
#include <tsb.h>

enum { SQUARES = 64, DIRECTIONS = 8, OPENING_MOVES = 16, PASS = SQUARES, INFINITE = 30000 };

/* A bit for each disc of the player to move, and of the other. */
struct position {
    uint64_t mine, theirs;
};

static tsb_recorder *trace;
static long long visits_left;
static unsigned history[2][SQUARES]; /* of cutoffs, by side and move */

static uint64_t shift(uint64_t discs, int direction)
{
    static const int steps[DIRECTIONS / 2] = {1, 9, 8, 7};
    const uint64_t no_a = 0xfefefefefefefefeU, no_h = 0x7f7f7f7f7f7f7f7fU;
    const uint64_t lands[DIRECTIONS] = {no_a, no_a, UINT64_MAX, no_h, no_h, no_h, UINT64_MAX, no_a};
    int step = steps[direction % 4];
    return (direction < 4 ? discs << step : discs >> step) & lands[direction];
}

/* The opposing discs in an unbroken line from any of these. */
static uint64_t line_from(uint64_t discs, uint64_t theirs, int direction)
{
    uint64_t line = shift(discs, direction) & theirs;
    for (int i = 0; i < 5; i++)
        line |= shift(line, direction) & theirs;
    return line;
}

static uint64_t legal_moves(struct position at)
{
    uint64_t moves = 0;
    for (int direction = 0; direction < DIRECTIONS; direction++)
        moves |= shift(line_from(at.mine, at.theirs, direction), direction);
    return moves & ~(at.mine | at.theirs);
}

static struct position play(struct position at, int square)
{
    uint64_t disc = square == PASS ? 0 : (uint64_t)1 << square, flipped = 0;
    for (int direction = 0; direction < DIRECTIONS; direction++) {
        uint64_t line = line_from(disc, at.theirs, direction);
        flipped |= shift(line, direction) & at.mine ? line : 0;
    }
    return (struct position){at.theirs ^ flipped, at.mine | flipped | disc};
}

static int worth(struct position at)
{
    const uint64_t corners = 0x8100000000000081U, edges = 0xff818181818181ffU;
    return 17 * __builtin_popcountll(legal_moves(at)) +
           150 * __builtin_popcountll(at.mine & corners) +
           11 * __builtin_popcountll(at.mine & edges) - 2 * __builtin_popcountll(at.mine);
}

static int best_by_history(uint64_t moves, const unsigned *cutoffs)
{
    int best = __builtin_ctzll(moves);
    for (; moves; moves &= moves - 1)
        best = cutoffs[__builtin_ctzll(moves)] > cutoffs[best] ? __builtin_ctzll(moves) : best;
    return best;
}

static int give(int score, const char *reason)
{
    tsb_set(trace, "score", score);
    tsb_set(trace, "reason", reason);
    return score;
}

/* NOLINTNEXTLINE(misc-no-recursion) */
static int search(struct position at, int move, int side, int draft, int alpha, int beta)
{
    const char name[] = {(char)('a' + move % 8), (char)('1' + move / 8), '\0'};
    int eval = worth(at) - worth(play(at, PASS)), best = -INFINITE, tried = 0;
    uint64_t moves = legal_moves(at);
    TSB_ENTER(trace);
    tsb_set(trace, "action", move == PASS ? NULL : name);
    tsb_set(trace, "draft", draft);
    tsb_set(trace, "alpha", alpha);
    tsb_set(trace, "beta", beta);
    tsb_set(trace, "eval", eval);
    tsb_set(trace, "moves", __builtin_popcountll(moves));
    if (--visits_left <= 0 || draft == 0 || !moves)
        return give(eval, "horizon");
    if (draft <= 2 && beta == alpha + 1 && eval - 80 * draft >= beta)
        return give(eval, "futility");
    for (; moves && best < beta && visits_left > 0; tried++) {
        int square = best_by_history(moves, history[side]);
        struct position next = play(at, square);
        moves ^= (uint64_t)1 << square;
        int score = tried ? -search(next, square, !side, draft - 1, -alpha - 1, -alpha) : 0;
        if (!tried || (alpha < score && score < beta && visits_left > 0))
            score = -search(next, square, !side, draft - 1, -beta, -alpha);
        best = score > best ? score : best;
        alpha = score > alpha ? score : alpha;
        history[side][square] += score >= beta ? (unsigned)(draft * draft) : 0;
    }
    tsb_set(trace, "tried", tried);
    return give(best, best >= beta ? "beta" : "all");
}

int main(int argc, char **argv)
{
    if (argc != 3) {
        fputs("usage: outside_othello VISITS SEED\n", stderr);
        return 2;
    }
    visits_left = strtoll(argv[1], NULL, 10);
    struct random random = random_from(strtoull(argv[2], NULL, 10), 0);
    struct position at = {0x810000000U, 0x1008000000U};
    for (int ply = 0; ply < OPENING_MOVES && legal_moves(at); ply++) {
        uint64_t moves = legal_moves(at);
        for (uint64_t n = random_below(&random, (uint64_t)__builtin_popcountll(moves)); n; n--)
            moves &= moves - 1;
        at = play(at, __builtin_ctzll(moves));
    }
    trace = tsb_record("-", "alphabeta");
    for (int draft = 1; visits_left > 0; draft++) {
        tsb_iterate(trace, draft);
        search(at, PASS, 0, draft, -INFINITE, INFINITE);
    }
    tsb_end(trace, TSB_LIMIT, NULL);
    return tsb_close(trace) != TSB_OK;
}
