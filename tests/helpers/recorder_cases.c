/* recorder_cases CASE PATH [NUMBER]: a solver that uses its recorder well or badly, or is stopped.
 * The exit status is that of tsb_close. */
#include "base/memory.h"

#include <math.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <tsb.h>
#include <unistd.h>

static tsb_recorder *trace;
static const char *path;
static uint64_t number;

/* Records 2^(height + 1) - 1 visits. NOLINTNEXTLINE(misc-no-recursion) */
static void binary_tree(tsb_recorder *recorder, uint64_t height)
{
    TSB_ENTER(recorder);
    for (int child = 0; height > 0 && child < 2; child++)
        binary_tree(recorder, height - 1);
    tsb_set(recorder, "height", height);
}

static void tree(void)
{
    binary_tree(trace, number);
}

/* ---- Being stopped. Each of these has 1 + 1023 visits by then. ---- */

static void begin_search(void)
{
    tsb_enter(trace);
    tsb_set(trace, "note", "root");
    binary_tree(trace, 9);
}

static void killed(void)
{
    begin_search();
    sleep(1);
    raise((int)number);
}

static void exits(void)
{
    begin_search();
    exit(0);
}

static void forks(void)
{
    begin_search();
    for (int closes = 0; closes <= 1; closes++) {
        int status = 0;
        if (fork() == 0) {
            binary_tree(trace, 18);
            exit(closes && tsb_close(trace) != TSB_ERR_USAGE);
        }
        if (wait(&status) < 0 || status != 0)
            abort();
    }
}

static void stop(int signal)
{
    tsb_interrupt("time limit"); /* NOLINT(bugprone-signal-handler,cert-sig30-c): it is safe */
    _exit(signal == SIGALRM ? 0 : 1);
}

/* Most of its time goes to malloc, so that the signal is likely to come while a lock is held. */
static void signalled(void)
{
    signal(SIGALRM, stop);
    setitimer(ITIMER_REAL, &(struct itimerval){.it_value.tv_usec = (long)number}, NULL);
    for (uint64_t id = 0;; id++) {
        tsb_visit(trace, id, id / 2, 0, 0);
        tsb_set(trace, "id", id);
        void *volatile memory = malloc(5000 + id % 5000);
        free(memory);
    }
}

static void goes_on(void)
{
    begin_search();
    tsb_interrupt(NULL);
    binary_tree(trace, 19);
}

/* The root is written before any of its columns is known. */
static void slow(void)
{
    tsb_enter(trace);
    usleep(800000);
    tsb_enter(trace);
    tsb_set(trace, "action", "left");
    tsb_leave(trace);
    tsb_set(trace, "h", 2.5);
    tsb_set(trace, "score", 7);
}

/* ---- Memory and threads ---- */

static void print_peak(const char *name)
{
    char line[200];
    FILE *status = fopen("/proc/self/status", "r");
    while (status && fgets(line, sizeof line, status))
        if (strncmp(line, name, strlen(name)) == 0)
            printf("%ld\n", strtol(line + strlen(name), NULL, 10));
    if (status)
        fclose(status);
}

static void address_space(void)
{
    tree();
    tsb_close(trace);
    trace = NULL;
    print_peak("VmPeak:");
}

static void *search_alone(void *name)
{
    tsb_recorder *own = tsb_record(name, "dfs");
    binary_tree(own, 15);
    return tsb_close(own) == TSB_OK ? name : NULL;
}

static void threads(void)
{
    pthread_t other;
    pthread_create(&other, NULL, search_alone, "other.tsb");
    binary_tree(trace, 15);
    pthread_join(other, NULL);
}

static void *search_shared(void *unused)
{
    binary_tree(trace, 1);
    return unused;
}

static void handed_over(void)
{
    pthread_t other;
    binary_tree(trace, 1);
    if (number)
        tsb_enter(trace);
    pthread_create(&other, NULL, search_shared, NULL);
    pthread_join(other, NULL);
}

static void opened_twice(void)
{
    begin_search();
    if (search_alone((void *)path))
        abort();
}

/* ---- What the calls mean ---- */

static void runs(void)
{
    tsb_describe(trace, "heuristic", "blind");
    tsb_describe(trace, "weight", "2");
    tsb_describe(trace, "problem", "first");
    tsb_visit(trace, 5, UINT32_MAX, 0, NAN);
    tsb_queue(trace, 6, 5, 4, NAN);
    tsb_mark(trace, TSB_GOAL);
    tsb_end(trace, TSB_UNKNOWN, NULL);
    tsb_end(trace, TSB_LIMIT, NULL);
    tsb_describe(trace, "problem", "second");
    tsb_describe(trace, "weight", NULL);
    tsb_end(trace, TSB_UNSOLVABLE, "parity");
    tsb_describe(trace, "problem", "third");
    tsb_describe(trace, "objective", "max");
    tsb_enter(trace);
    for (int i = 0; i < 3; i++) {
        TSB_ENTER(trace);
        tsb_solve(trace, i == 1 ? 9 : i);
    }
}

/* Depth-first, from 0 round a cycle to 0 again, and then on from the first 0. */
static void cycle(void)
{
    tsb_visit(trace, 0, 0, 0, NAN);
    tsb_visit(trace, 1, 0, 1, NAN);
    tsb_visit(trace, 0, 1, 2, NAN);
    tsb_visit(trace, 2, 0, 3, NAN);
    tsb_visit(trace, 2, 0, 1, NAN);
    tsb_visit(trace, 0, 2, NAN, NAN);
    tsb_mark(trace, TSB_DUPLICATE);
    tsb_visit(trace, 1, 2, NAN, NAN);
}

/* A tree search queues one id many times, and pops them cheapest first. */
static void same_id(void)
{
    tsb_pop(trace, 0);
    for (unsigned i = 0; i < 7; i++)
        tsb_queue(trace, 1, 0, 1 + (i * 3 + 4) % 7, 0);
    for (unsigned i = 0; i < 7; i++)
        tsb_pop(trace, 1);
}

static void exact_values(void)
{
    char name[] = "a";
    for (int i = 0; i < 2; i++) {
        TSB_ENTER(trace);
        *name = 'a';
        tsb_set_real(trace, name, i ? 0.5 : (double)NAN);
        *name = 'b';
        if (i)
            tsb_set(trace, name, 0.5);
        else
            tsb_set(trace, name, ((int64_t)1 << 53) + 1);
    }
}

static void long_text(void)
{
    static char text[TSB_MAX_STATE + 2];
    memset(text, 'x', number);
    tsb_enter(trace);
    for (int i = 0; i < 40; i++)
        tsb_set(trace, "state", text);
}

static void misuse(void)
{
    tsb_visit(trace, 0, TSB_NO_ID, 0, 0);
    tsb_visit(trace, 1, 0, 1, 0);
    char name[20];
    switch (number) {
    case 0:
        tsb_visit(trace, 2, 7, 0, 0);
        break;
    case 1:
        tsb_pop(trace, 1);
        break;
    case 2:
        tsb_enter(trace);
        break;
    case 3:
        tsb_leave(trace);
        break;
    case 4:
        tsb_set_integer(trace, "depth", 3);
        break;
    case 5:
        tsb_set_text(trace, "g", "high");
        break;
    case 6:
        tsb_describe(trace, "seed", "1");
        break;
    case 7:
        tsb_mark(trace, TSB_QUEUED);
        break;
    case 8:
        tsb_iterate(trace, 1);
        tsb_set_integer(trace, "score", 1);
        break;
    case 9:
        tsb_end(trace, TSB_UNKNOWN, NULL);
        tsb_describe(trace, "search", "wide");
        break;
    default:
        for (int i = 0; i <= 64; i++) {
            snprintf(name, sizeof name, "c%d", i);
            tsb_set(trace, name, i);
        }
    }
}

int main(int argc, char **argv)
{
    /* clang-format off */
#define CASE(function) {#function, function}
    const struct { const char *name; void (*run)(void); } cases[] = {
        CASE(tree), CASE(killed), CASE(exits), CASE(forks), CASE(signalled), CASE(goes_on), CASE(slow),
        CASE(address_space), CASE(threads), CASE(handed_over), CASE(opened_twice), CASE(runs),
        CASE(cycle), CASE(same_id), CASE(exact_values), CASE(long_text), CASE(misuse)};
    /* clang-format on */
    for (size_t i = 0; argc > 2 && i < COUNT_OF(cases); i++) {
        if (strcmp(argv[1], cases[i].name) != 0)
            continue;
        number = argc > 3 ? strtoull(argv[3], NULL, 10) : 0;
        trace = tsb_record(path = argv[2], "test");
        cases[i].run();
        return (int)tsb_close(trace);
    }
    return 99;
}
