/* outside_idastar VISITS TILE...: IDA* on the 15-puzzle, recorded to standard output as someone
 * else's solver would record it. It stops at the goal, or after that many visits. */
#include <limits.h>
#include <math.h>
#include <stdlib.h>
#include <tsb.h>

enum { SIDE = 4, CELLS = SIDE * SIDE, MOVES = 4, FOUND = -1 };

static tsb_recorder *trace;
static int board[CELLS];
static long long visits_left;

static int distance(int tile, int cell)
{
    return abs(tile / SIDE - cell / SIDE) + abs(tile % SIDE - cell % SIDE);
}

/* Returns the least f above the bound, or FOUND. */
/* NOLINTNEXTLINE(misc-no-recursion) */
static int search(int blank, int from, const char *move, int g, int h, int bound)
{
    static const int offsets[MOVES] = {-SIDE, -1, 1, SIDE};
    static const char *const names[MOVES] = {"up", "left", "right", "down"};
    TSB_ENTER(trace);
    tsb_set(trace, "g", g);
    tsb_set(trace, "h", h);
    tsb_set(trace, "action", move);
    visits_left--;
    if (g + h > bound) {
        tsb_mark(trace, TSB_CUTOFF);
        return g + h;
    }
    if (h == 0) {
        tsb_solve(trace, NAN);
        return FOUND;
    }
    int least = INT_MAX;
    for (int i = 0; i < MOVES && least != FOUND && visits_left > 0; i++) {
        int to = blank + offsets[i];
        if (to < 0 || to >= CELLS || to == from || distance(blank, to) != 1)
            continue;
        int tile = board[blank] = board[to];
        int f = search(to, blank, names[i], g + 1, h + distance(tile, blank) - distance(tile, to),
                       bound);
        board[to] = tile;
        least = f < least ? f : least;
    }
    return least;
}

int main(int argc, char **argv)
{
    if (argc != 2 + CELLS) {
        fputs("usage: outside_idastar VISITS TILE...\n", stderr);
        return 2;
    }
    visits_left = strtoll(argv[1], NULL, 10);
    int blank = 0, h = 0;
    for (int cell = 0; cell < CELLS; cell++) {
        board[cell] = (int)strtol(argv[2 + cell], NULL, 10);
        blank = board[cell] ? blank : cell;
        h += board[cell] ? distance(board[cell], cell) : 0;
    }
    trace = tsb_record("-", "idastar");
    for (int bound = h; bound != FOUND && visits_left > 0;) {
        tsb_iterate(trace, bound);
        bound = search(blank, -1, NULL, 0, h, bound);
    }
    tsb_end(trace, visits_left > 0 ? TSB_SOLVED : TSB_LIMIT, NULL);
    return tsb_close(trace) != TSB_OK;
}
