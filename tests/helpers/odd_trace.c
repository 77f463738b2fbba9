/* Writes a trace of the values that text formats most easily lose. With an argument, the
 * second run has a column that the first lacks. */
#include "base/memory.h"

#include <float.h>
#include <math.h>
#include <tsb.h>

static const char *const texts[] = {
    "plain", "NA",      "",     " padded ", "tab\there", "two\nlines", "\"quoted\"", "=1+1",
    "a,b;c", "C:\\new", "#tag", "null",     "Zürich",    "-",          "depth",      "\r\x01"};
static const double reals[] = {0.1,     1.0 / 3, 1e-300,   DBL_MAX,   5e-324, -2.5,
                               1234567, NAN,     INFINITY, -INFINITY, 0x1p53, 1.234};

static void write_run(tsb_writer *writer, const char *label, tsb_names extras)
{
    tsb_begin_run(writer, &(tsb_run){label, .columns = TSB_ALL_COLUMNS, .extras = extras,
                                     .actions = {texts, COUNT_OF(texts)}});
    uint64_t visit = UINT64_C(1) << 60;
    for (uint32_t i = 0; i < 3 * COUNT_OF(texts); i++, visit += 2) {
        if (i % 20 == 0)
            tsb_begin_iteration(writer, &(tsb_iteration){NAN, UINT64_C(100) * i, visit});
        double numbers[] = {reals[i * 5 % COUNT_OF(reals)], i, NAN, i / 8.0};
        tsb_write_event(writer,
                        &(tsb_event){i * i * i, i % TSB_OUTCOME_COUNT, reals[i % COUNT_OF(reals)],
                                     reals[i / 2 % COUNT_OF(reals)], i % 20,
                                     i % 7 ? visit - 2 : TSB_NO_VISIT, texts[i % COUNT_OF(texts)],
                                     i * 1e-7, numbers, .visit = visit});
    }
    tsb_end_run(writer, &(tsb_result){0});
}

int main(int argc, char **argv)
{
    (void)argv;
    static const char *const extras[] = {"open size", "Depth", "type", "later"};
    tsb_writer *writer = tsb_writer_new(stdout, TSB_TRACES);
    if (!writer)
        return 1;
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        write_run(writer, texts[i], (tsb_names){extras, i == 1 && argc > 1 ? 4 : i == 2 ? 1 : 3});
    tsb_status status = tsb_finish(writer);
    tsb_writer_free(writer);
    return status != TSB_OK;
}
