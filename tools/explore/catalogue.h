/* The runs of the tool's input, any of which can be read again at any time and on any thread.
 *
 *     catalogue_read(&catalogue, tool);
 *     cursor = cursor_open(&catalogue, run);         stands on that run's RUN item
 *     cursor_close(cursor);
 *     catalogue_is_sound(&catalogue);                before anything that was read is shown
 *
 * A pipe or a gzipped file is first copied to a temporary file. Whatever fails records why. */
#ifndef EXPLORE_CATALOGUE_H
#define EXPLORE_CATALOGUE_H

#include "base/dictionary.h"
#include "base/platform.h"
#include "cli/tool.h"

#include <pthread.h>
#include <tsb.h>

struct trace_file {
    const char *operand; /* as it was typed; "-" for standard input */
    const char *name;    /* for messages */
    bool is_stream;      /* so no other command can read it by that name */
    FILE *copy;          /* or NULL, if the file itself is read */
    struct stat stamp;   /* of the file itself, when it was listed */
    size_t first_run, run_count;
};

// clang-format off
enum run_text {
    RUN_LABEL, RUN_ALGORITHM, RUN_HEURISTIC, RUN_METHOD, RUN_DOMAIN, RUN_PROBLEM, RUN_REASON,
    RUN_TEXTS
};
// clang-format on

struct listed_run {
    size_t file;
    size_t texts[RUN_TEXTS]; /* for listed_text */
    tsb_result result;       /* without its reason */
    unsigned columns;
    bool filtered, totals_only;
};

enum { MOST_IDLE_CURSORS = 32 };

struct catalogue {
    struct trace_file *files;
    size_t file_count;
    struct listed_run *runs;
    size_t run_count, run_capacity;
    struct dictionary texts;

    pthread_mutex_t lock; /* of all that follows */
    struct failure fault; /* the damage or change that was found first */
    struct run_cursor *idle[MOST_IDLE_CURSORS];
    size_t idle_count;
};

/* Lists the runs of the operands, or of standard input. Fails if a file is not a whole trace, or if
 * there are no runs. Free the catalogue either way. */
MUST_CHECK bool catalogue_read(struct catalogue *catalogue, const struct tool *tool);

/* No cursor may still be open. */
void catalogue_free(struct catalogue *catalogue);

const char *listed_text(const struct catalogue *catalogue, size_t run, enum run_text which);

/* Fails once a cursor has met damage, or a file is no longer as it was listed, and ever after. That
 * cause takes the place of any that is recorded. */
MUST_CHECK bool catalogue_is_sound(struct catalogue *catalogue);

/* A reader of one run, for one thread at a time. */
struct run_cursor {
    tsb_reader *reader;
    tsb_item item; /* the latest */
    tsb_run run;   /* with its unique label, its final extras and all its actions */
    const tsb_outline *outline;
    const char *name; /* of the file */
    size_t number;    /* of the run, in the catalogue */

    struct catalogue *catalogue;
    FILE *file;
};

/* The run's asset has been read. Choose the rest with tsb_reader_select. NULL on failure. */
MUST_CHECK struct run_cursor *cursor_open(struct catalogue *catalogue, size_t run);

/* Reads the next item, up to the run's RESULT. */
MUST_CHECK bool cursor_next(struct run_cursor *cursor);

/* Takes the status of a call on the cursor's reader, and fails in its words unless it is TSB_OK. */
MUST_CHECK bool cursor_check(struct run_cursor *cursor, tsb_status status);

/* Tells the catalogue if the reader has failed in a call whose status was not seen. */
void cursor_report_damage(struct run_cursor *cursor);

/* The same for damage that its reader has not seen. */
void cursor_blame_trace(struct run_cursor *cursor, const char *cause);

/* Accepts NULL. */
void cursor_close(struct run_cursor *cursor);

#endif
