/* recorder_cost SHAPE NODES FILE: records a made-up search that does next to no work of its own.
 * Prints the nanoseconds a node: of the calling thread's CPU time, of all threads', and elapsed. */
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <tsb.h>

static tsb_recorder *recorder;
static uint64_t nodes, limit, seed = 1;

static uint32_t next_random(void)
{
    seed = seed * 6364136223846793005U + 1442695040888963407U;
    return (uint32_t)(seed >> 40);
}

/* NOLINTNEXTLINE(misc-no-recursion) */
static void descend(unsigned left)
{
    tsb_enter(recorder);
    nodes++;
    for (unsigned child = 0; left && child < 3 && nodes < limit; child++)
        descend(left - 1 - (child == 2 && left > 1));
    tsb_leave(recorder);
}

/* NOLINTNEXTLINE(misc-no-recursion) */
static int negamax(unsigned left, int alpha, int beta)
{
    TSB_ENTER(recorder);
    int best = left ? -100 : (int)(next_random() % 64) - 32, tried = 0;
    nodes++;
    for (; left && tried < 4 && best < beta && nodes < limit; tried++) {
        int score = -negamax(left - 1, -beta, -(best > alpha ? best : alpha));
        best = score > best ? score : best;
    }
    tsb_set(recorder, "score", best);
    tsb_set(recorder, "tried", tried);
    return best;
}

/* As in a best-first search, a parent is one of the latest few thousand visits. */
static void visit_by_id(void)
{
    enum { RECENT = 4096 };
    static uint16_t costs[RECENT];
    tsb_visit(recorder, 0, TSB_NO_ID, 0, 40);
    for (nodes = 1; nodes < limit; nodes++) {
        const uint32_t random = next_random();
        const uint64_t parent = nodes - 1 - random % (nodes < RECENT ? nodes : RECENT);
        costs[nodes % RECENT] = (uint16_t)(costs[parent % RECENT] + 1);
        tsb_visit(recorder, nodes, parent, costs[nodes % RECENT], 30 + (random >> 20));
    }
}

static double nanoseconds(clockid_t clock)
{
    struct timespec now;
    clock_gettime(clock, &now);
    return (double)now.tv_sec * 1e9 + (double)now.tv_nsec;
}

int main(int argc, char **argv)
{
    if (argc != 4)
        return 2;
    const clockid_t clocks[] = {CLOCK_THREAD_CPUTIME_ID, CLOCK_PROCESS_CPUTIME_ID, CLOCK_MONOTONIC};
    double began[3];
    limit = strtoull(argv[2], NULL, 10);
    for (int i = 0; i < 3; i++)
        began[i] = nanoseconds(clocks[i]);
    recorder = tsb_record(argv[3], argv[1]);
    if (strcmp(argv[1], "enter") == 0)
        descend(30);
    else if (strcmp(argv[1], "values") == 0)
        negamax(30, -100, 100);
    else
        visit_by_id();
    if (tsb_close(recorder) != TSB_OK || nodes != limit)
        return 1;
    for (int i = 0; i < 3; i++)
        printf("%f\n", (nanoseconds(clocks[i]) - began[i]) / (double)nodes);
    return 0;
}
