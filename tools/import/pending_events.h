/* The part of an imported run that is not yet written. A run must declare its columns before
 * its first event, and an outcome can hang on a later line, so events wait here for a while. */
#ifndef IMPORT_PENDING_EVENTS_H
#define IMPORT_PENDING_EVENTS_H

#include "base/dictionary.h"
#include "cli/tool.h"
#include "convert/steps.h"

/* The time, and the user's own numbers. */
enum { MOST_SERIES = TSB_MAX_EXTRAS + 1 };

struct series {
    double *values; /* for the waiting events, up to the last that has one */
    size_t count, capacity;
    bool withdrawn;
};

/* What stands between events. */
struct mark {
    size_t position; /* how many of the waiting events come before it */
    enum { MARK_ITERATION, MARK_COST, MARK_PATH } type;
    tsb_iteration iteration;
    double cost;
    struct step goal; /* its state is kept with `others` */
};

/* Start from {0}, with `tool` and `run` set. run.columns gathers the columns seen so far. */
struct backlog {
    struct tool *tool;
    tsb_writer *writer; /* once the run is declared */
    tsb_run run;
    unsigned declared;

    struct steps visits; /* they outlast their writing, as parents */
    struct steps others; /* events that are no visits */
    size_t visits_written, waiting;
    struct mark *marks;
    size_t mark_count, mark_capacity;

    struct dictionary actions, series_names;
    size_t actions_written;
    struct series series[MOST_SERIES];
};

/* NULL on failure. The mark stands after the events that are waiting now. */
MUST_CHECK struct mark *backlog_mark(struct backlog *backlog);

/* Gives the latest event a value in a series. */
MUST_CHECK bool backlog_set(struct backlog *backlog, size_t series, double value);

/* Writes all that waits. If that declares the run, it declares the columns `to_come` too. */
MUST_CHECK bool backlog_write(struct backlog *backlog, unsigned to_come);

void backlog_free(struct backlog *backlog);

#endif
