/* Reads a trace as batches of the chosen columns, passing over unwanted blocks and decoding ahead
 * on other threads. The items are those of tsb_read, in the same order, on any number of threads.
 *
 *     scan = scan_new(reader, threads);
 *     while (scan_read(scan, &item) == TSB_OK && item.type != TSB_ITEM_END)
 *         if (item.type == TSB_ITEM_RUN)
 *             scan_select(scan, &item, &(struct scan_request){TSB_DEPTH | TSB_H});
 *         else if (item.type == TSB_ITEM_EVENTS)
 *             use(item.batch);
 *     scan_free(scan);
 *
 * A tool calls input_scan (cli/input.h) instead. event_expressions.h finds columns by name. */
#ifndef SCAN_SCAN_H
#define SCAN_SCAN_H

#include "base/error.h"

#include <tsb.h>

struct scan_request {
    unsigned select; /* as for tsb_reader_select, but without TSB_BLOCKS or TSB_SEEK */
    uint64_t extras; /* with TSB_EXTRAS: a bit for each that is wanted, or 0 for all */

    /* Optional. It is shown each BLOCK item, perhaps before earlier batches have been delivered.
     * A block that it refuses gives no batches and, in a file with an index, is not even read.
     * The parents in other blocks stay right. */
    bool (*wants_block)(void *context, const tsb_item *item);
    /* Optional, for a caller that can take batches in any order. Some batches of a large run then
     * go to this function, which is called on the numbered thread. In their place scan_read gives
     * a batch with their total count and no columns, and only after that any later item. On
     * failure the function records the cause, and returns false. */
    bool (*takes_batch)(void *context, unsigned thread, const tsb_item *item);
    void *context;
};

enum { MOST_SCAN_THREADS = 8 };
#define EVERY_CORE UINT64_MAX

struct scan;

/* The reader stays the caller's, and must outlast the scan. NULL when out of memory.
 *
 * With `threads` above 1, or EVERY_CORE, up to that many start once a run proves large, and either
 * slow to decode or open to any order. A pipe gets none, since its items must not wait for later
 * ones, and nor does a scan that selects parents. */
MUST_CHECK struct scan *scan_new(tsb_reader *reader, uint64_t threads);

/* Call it with each RUN item. */
void scan_select(struct scan *scan, const tsb_item *run, const struct scan_request *request);

/* As tsb_read, but it gives no BLOCK items. A failure comes after all the batches before it. */
tsb_status scan_read(struct scan *scan, tsb_item *item);

/* As tsb_reader_error. */
const char *scan_error(const struct scan *scan);

/* Waits for its threads. Accepts NULL. */
void scan_free(struct scan *scan);

#endif
