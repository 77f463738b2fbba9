/* A run's method and status: the two facts that keep a comparison of runs honest.
 *
 * The method is what a run has in common with the same search of another problem, such as
 * "astar/manhattan/weight=2". Runs of different methods must never be added or averaged.
 *
 * The status says how the runs behind a row ended, and whether any of their data is missing. It
 * travels as one word: "solved", "limit+filtered", or for a pool "solved=80+limit=20+partial". */
#ifndef SCAN_METHOD_H
#define SCAN_METHOD_H

#include "base/buffer.h"

#include <tsb.h>

/* Replaces the contents of `text` by the run's method, and returns it: "" if the run names no
 * algorithm, heuristic or setting, and NULL when out of memory. `commands` are those that made
 * the run, or NULL; they are the only record of a --label given to release 1.0.0. */
MUST_CHECK const char *run_method(const tsb_run *run, const char *commands, struct buffer *text);

/* Counts the runs that had not ended when a row was written. It follows the tsb_endings. */
enum { STILL_RUNNING = TSB_ENDING_COUNT };

/* Start from {0}. */
struct run_status {
    uint64_t runs[STILL_RUNNING + 1]; /* by ending */
    bool filtered;                    /* events were removed afterwards */
    bool partial;                     /* shards are missing from a merge */
};

enum { STATUS_ROOM = 320 };

/* Of one run. `result` is NULL while the run goes on. */
struct run_status status_of_run(const tsb_run *run, const tsb_result *result);

/* Adds `more` to `sum`. Fails if a count would pass what a table can hold. */
MUST_CHECK bool status_add(struct run_status *sum, const struct run_status *more);

/* How many runs it covers, and how many of them a limit or a signal stopped. */
uint64_t status_runs(const struct run_status *status);
uint64_t status_cut_short(const struct run_status *status);

/* Writes the status into `text`, and returns that. */
const char *status_text(const struct run_status *status, char text[STATUS_ROOM]);

/* Reads what status_text wrote. False for any other text, with no failure recorded. */
MUST_CHECK bool status_parse(const char *text, struct run_status *status);

#endif
