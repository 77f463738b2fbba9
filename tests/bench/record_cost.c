/* Prints the nanoseconds of the calling thread's CPU time that tsb_write_event takes for a
 * visit, by recording again the start of the trace on standard input. */
#include <stdlib.h>
#include <time.h>
#include <tsb.h>

enum { VISITS = 4000000, ROUNDS = 5 };

/* Small, so that fetching it costs as little as a search's own variables would. */
struct visit {
    uint8_t depth, outcome, h, action;
};

static size_t load(struct visit *visits)
{
    tsb_reader *reader = tsb_reader_new(stdin);
    tsb_item item;
    size_t count = 0;
    while (reader && count < VISITS && tsb_read(reader, &item) == TSB_OK &&
           item.type != TSB_ITEM_END) {
        const tsb_batch *batch = item.type == TSB_ITEM_EVENTS ? item.batch : &(tsb_batch){0};
        for (size_t i = 0; i < batch->count && count < VISITS; i++)
            visits[count++] = (struct visit){(uint8_t)batch->depth[i], batch->outcome[i],
                                             (uint8_t)batch->h[i], (uint8_t)batch->action[i]};
    }
    tsb_reader_free(reader);
    return count;
}

static double thread_nanoseconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return (double)now.tv_sec * 1e9 + (double)now.tv_nsec;
}

static bool record(tsb_writer *writer, const struct visit *visits, size_t count)
{
    for (int round = 0; round < ROUNDS; round++) {
        tsb_begin_run(writer, &(tsb_run){.columns = TSB_G | TSB_H | TSB_ACTION});
        for (const struct visit *at = visits; at < visits + count; at++)
            tsb_write_event(writer, &(tsb_event){at->depth, at->outcome, at->depth, at->h,
                                                 .action = at->depth ? at->action : TSB_NO_ACTION});
        tsb_end_run(writer, &(tsb_result){0});
    }
    return tsb_finish(writer) == TSB_OK;
}

int main(void)
{
    static struct visit visits[VISITS];
    size_t count = load(visits);
    FILE *file = tmpfile();
    tsb_writer *writer = file ? tsb_writer_new(file, TSB_TRACES) : NULL;
    double began = thread_nanoseconds();
    bool ok = count > 0 && writer && record(writer, visits, count);
    if (ok)
        printf("%f\n", (thread_nanoseconds() - began) / ROUNDS / (double)count);
    tsb_writer_free(writer);
    if (file)
        fclose(file);
    return ok ? EXIT_SUCCESS : EXIT_FAILURE;
}
