/* The file, pipe or device that output goes to. */
#ifndef CLI_SINK_H
#define CLI_SINK_H

#include "base/error.h"

#include <stddef.h>
#include <sys/stat.h>

struct sink {
    const char *name;
    int descriptor;
    bool is_terminal, is_pipe;
    bool appends; /* to a file that holds something already */
    _Atomic bool written;
    char *target, *partial; /* for a file that is written beside its place, then renamed */
};

/* A NULL path is standard output. Call sink_close even after a failure. */
MUST_CHECK bool sink_open(struct sink *sink, const char *path);

/* Sets errno, and records no failure. */
MUST_CHECK bool sink_write(struct sink *sink, const void *bytes, size_t size);

MUST_CHECK bool sink_commit(struct sink *sink);

/* Removes a file that was not committed. */
void sink_close(struct sink *sink);

/* Fails if this file, which is about to be read, is the one being written. */
MUST_CHECK bool check_not_output(const char *name, const struct stat *input);

static inline bool is_pipe(const struct stat *status)
{
    return S_ISFIFO(status->st_mode) || S_ISSOCK(status->st_mode);
}

static inline bool is_same_file(const struct stat *a, const struct stat *b)
{
    return a->st_dev == b->st_dev && a->st_ino == b->st_ino;
}

#endif
