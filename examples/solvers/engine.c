/* An engine for four in a row: alpha-beta with iterative deepening. It tries the columns from the
 * left, or from the centre. The lines that mention `trace` are all that recording takes.
 *
 *     cc engine.c $(pkg-config --cflags --libs tsb) -o engine
 *     ./engine left|centre [TRACE]
 */
#include <tsb.h>

#include <stdio.h>
#include <string.h>

enum { COLUMNS = 7, ROWS = 6, DEPTH = 7, WIN = 1000 };

static int board[COLUMNS][ROWS], height[COLUMNS]; /* a cell holds 1, -1 or 0 */
static const char *const names[COLUMNS] = {"a", "b", "c", "d", "e", "f", "g"};
static const char *order;
static long nodes, cutoffs, first_move_cutoffs;
static tsb_recorder *trace;

static int run_length(int column, int row, int across, int up, int side)
{
    int length = 0;
    while ((column += across) >= 0 && column < COLUMNS && (row += up) >= 0 && row < ROWS &&
           board[column][row] == side)
        length++;
    return length;
}

/* What the top piece of a column is worth: more near the centre, and more in a long line. */
static int worth(int column)
{
    static const int steps[][2] = {{1, 0}, {0, 1}, {1, 1}, {1, -1}};
    int row = height[column] - 1, side = board[column][row];
    int total = column < COLUMNS / 2 ? column : COLUMNS - 1 - column;
    for (int i = 0; i < 4; i++) {
        int others = run_length(column, row, steps[i][0], steps[i][1], side) +
                     run_length(column, row, -steps[i][0], -steps[i][1], side);
        if (others >= 3)
            return WIN;
        total += others * others;
    }
    return total;
}

/* `balance` is the worth of this side's pieces less the other's. `last` led here. */
/* NOLINTNEXTLINE(misc-no-recursion) */
static int search(int side, int depth, int alpha, int beta, int balance, const char *last)
{
    TSB_ENTER(trace);
    tsb_set(trace, "action", last);
    nodes++;
    if (depth == 0 || balance < -WIN / 2)
        return balance;
    int tried = 0;
    for (const char *move = order; *move; move++) {
        int column = *move - 'a';
        if (height[column] == ROWS)
            continue;
        board[column][height[column]++] = side;
        int score =
            -search(-side, depth - 1, -beta, -alpha, -balance - worth(column), names[column]);
        board[column][--height[column]] = 0;
        tried++;
        if (score >= beta) {
            cutoffs++;
            first_move_cutoffs += tried == 1;
            tsb_set(trace, "reason", "beta");
            tsb_set(trace, "tried", tried);
            return beta;
        }
        alpha = score > alpha ? score : alpha;
    }
    return alpha;
}

int main(int argc, char **argv)
{
    bool from_centre = argc > 1 && strcmp(argv[1], "centre") == 0;
    order = from_centre ? "dcebfag" : "abcdefg";
    trace = tsb_record(argc > 2 ? argv[2] : NULL, "alphabeta");
    tsb_describe(trace, "order", from_centre ? "centre" : "left");
    for (int depth = 1; depth <= DEPTH; depth++) {
        tsb_iterate(trace, depth);
        search(1, depth, -2 * WIN, 2 * WIN, 0, NULL);
    }
    printf("nodes %ld, cutoffs %ld, by the first move %ld\n", nodes, cutoffs, first_move_cutoffs);
    return tsb_close(trace) != TSB_OK;
}
