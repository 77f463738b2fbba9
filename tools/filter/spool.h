/* Lets a tool read its input more than once, by copying whatever comes from a pipe to a
 * temporary file. Start from {0}. */
#ifndef FILTER_SPOOL_H
#define FILTER_SPOOL_H

#include "cli/input.h"

#include <sys/types.h>

struct spool {
    struct tool reader; /* the tool, with copies in place of pipes among its operands */
    char *const *names; /* the operands as they were given */
    struct copy {
        FILE *file;
        char path[32];
    } * copies;
    off_t standard_start; /* where standard input stood, or -1 if it is not read */
};

/* Reads every pipe among the tool's inputs to its end. Call spool_free even if it fails. */
MUST_CHECK bool spool_input(struct spool *spool, const struct tool *tool);

/* From the beginning. Close one before opening the next. NULL on failure. */
MUST_CHECK struct input *spool_open(struct spool *spool, struct input_request request);

void spool_free(struct spool *spool);

#endif
