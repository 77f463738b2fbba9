/* Records a depth-first search: every way to place six queens.
 *
 *     cc depth_first.c $(pkg-config --cflags --libs tsb) -o queens
 *     ./queens - | ts-branch
 */
#include <tsb.h>

enum { QUEENS = 6, ALL_SQUARES = (1 << QUEENS) - 1 };

static tsb_recorder *trace;

/* The masks hold the squares of this row that earlier queens attack. Returns the solutions. */
/* NOLINTNEXTLINE(misc-no-recursion) */
static unsigned search(unsigned down, unsigned left, unsigned right)
{
    unsigned found = down == ALL_SQUARES;
    if (found)
        tsb_mark(trace, TSB_GOAL);
    for (unsigned safe = ALL_SQUARES & ~(down | left | right); safe; safe &= safe - 1) {
        unsigned queen = safe & -safe;
        TSB_ENTER(trace);
        tsb_set(trace, "action", __builtin_ctz(queen));
        found += search(down | queen, (left | queen) << 1, (right | queen) >> 1);
    }
    /* This is known only on the way back. */
    tsb_set(trace, "solutions", found);
    return found;
}

/* The argument names the trace. Without one, nothing is recorded. */
int main(int argc, char **argv)
{
    trace = tsb_record(argc > 1 ? argv[1] : NULL, "dfs");
    tsb_enter(trace);
    fprintf(stderr, "%u solutions\n", search(0, 0, 0));
    tsb_leave(trace);
    return tsb_close(trace) != TSB_OK;
}
