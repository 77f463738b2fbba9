/* shaped_trace SHAPE VISITS: a random depth-first run, written event by event as another program
 * would write it. */
#include "base/random.h"

#include <stdlib.h>
#include <string.h>
#include <tsb.h>

struct shape {
    const char *name;
    uint32_t most_depth;
    uint32_t most_children; /* a node has any number up to this, or 1 at least near the root */
    uint64_t iteration;     /* visits, at most */
    bool has_reals;         /* which call for the plain encoding; its h is also a late value */
};

static const struct shape shapes[] = {
    {"bushy", 60, 4, UINT64_MAX, false},     {"game", 9, 30, UINT64_MAX, true},
    {"deep", 1000000, 3, UINT64_MAX, false}, {"wide", 2, 2000000, UINT64_MAX, false},
    {"restarts", 60, 4, 1000, false},
};

static void close_visit(tsb_writer *writer, const struct shape *shape, struct random *random)
{
    if (shape->has_reals)
        tsb_close_visit(writer, &(tsb_event){.h = (double)random_below(random, 200) / 7});
}

/* Returns how many visits it wrote. `left` has room for each depth's unvisited children. */
static uint64_t write_iteration(tsb_writer *writer, const struct shape *shape, uint64_t most,
                                struct random *random, uint32_t *left)
{
    uint64_t count = 0;
    uint32_t depth = 0;
    tsb_begin_iteration(writer, &(tsb_iteration){0});
    do {
        left[depth] = depth == shape->most_depth
                          ? 0
                          : (uint32_t)random_below(random, shape->most_children + 1) + (depth < 4);
        const tsb_event event = {depth, left[depth] ? TSB_EXPANDED : TSB_CUTOFF,
                                 .h = left[depth] % 8};
        if (shape->has_reals)
            tsb_open_visit(writer, &event, TSB_H);
        else
            tsb_write_event(writer, &event);
        for (; depth && !left[depth]; depth--)
            close_visit(writer, shape, random);
    } while (++count < most && left[depth++]--);
    return count;
}

int main(int argc, char **argv)
{
    const struct shape *shape = shapes, *end = shapes + sizeof shapes / sizeof *shapes;
    while (argc == 3 && shape < end && strcmp(shape->name, argv[1]) != 0)
        shape++;
    if (argc != 3 || shape == end) {
        fputs("usage: shaped_trace bushy|game|deep|wide|restarts VISITS\n", stderr);
        return 2;
    }
    uint32_t *left = calloc(shape->most_depth + 1, sizeof *left);
    tsb_writer *writer = tsb_writer_new(stdout, TSB_TRACES);
    struct random random = random_from(1, 0);
    bool done = left && writer &&
                tsb_begin_run(writer, &(tsb_run){.label = shape->name, .columns = TSB_H}) == TSB_OK;
    for (uint64_t visits = strtoull(argv[2], NULL, 10); done && visits;)
        visits -= write_iteration(
            writer, shape, visits < shape->iteration ? visits : shape->iteration, &random, left);
    done = done && tsb_end_run(writer, &(tsb_result){.ending = TSB_EXHAUSTED}) == TSB_OK &&
           tsb_finish(writer) == TSB_OK;
    tsb_writer_free(writer);
    free(left);
    return !done;
}
