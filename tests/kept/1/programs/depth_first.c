/* Records a depth-first search: every way to place six queens.
 *
 *     cc depth_first.c $(pkg-config --cflags --libs tsb) -o queens
 *     ./queens | ts-branch
 */
#include <tsb.h>

enum { QUEENS = 6, ALL_SQUARES = (1 << QUEENS) - 1 };

/* The masks hold the squares of this row that earlier queens attack. Returns the solutions. */
/* NOLINTNEXTLINE(misc-no-recursion) */
static unsigned search(tsb_writer *trace, uint32_t row, unsigned down, unsigned left,
                       unsigned right)
{
    unsigned safe = ALL_SQUARES & ~(down | left | right), found = row == QUEENS;

    /* In depth-first order, a depth says who the parent is. */
    tsb_outcome outcome = found ? TSB_GOAL : safe ? TSB_EXPANDED : TSB_LEAF;
    tsb_write_event(trace, &(tsb_event){.depth = row, .outcome = outcome});

    for (; safe; safe &= safe - 1) {
        unsigned queen = safe & -safe;
        found += search(trace, row + 1, down | queen, (left | queen) << 1, (right | queen) >> 1);
    }
    return found;
}

int main(void)
{
    tsb_writer *trace = tsb_writer_new(stdout, TSB_TRACES);
    if (!trace)
        return 1;
    tsb_begin_run(trace, &(tsb_run){.label = "queens", .search = TSB_SEARCH_TREE});
    unsigned found = search(trace, 0, 0, 0, 0);
    tsb_end_run(trace, &(tsb_result){.ending = found ? TSB_SOLVED : TSB_EXHAUSTED});

    /* A failure sticks, so this one check covers every call. */
    bool whole = tsb_finish(trace) == TSB_OK;
    if (!whole)
        fprintf(stderr, "cannot record: %s\n", tsb_writer_error(trace));
    tsb_writer_free(trace);
    return whole ? 0 : 1;
}
