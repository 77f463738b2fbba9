/* The file, pipe or device under a tool's output (output.h). A regular file is written under a
 * temporary name, and takes its own only at sink_commit, so it appears whole or not at all. */
#ifndef CLI_SINK_H
#define CLI_SINK_H

#include "base/source.h"

#include <stddef.h>
#include <sys/stat.h>

struct sink {
    const char *name;
    int descriptor;
    bool is_terminal, is_pipe;
    bool appends; /* to a file that holds something already */
    _Atomic bool written;
    char *target, *partial; /* the final path and the temporary one, if they differ */
};

/* A NULL path is standard output. Call sink_close even after a failure. */
MUST_CHECK bool sink_open(struct sink *sink, const char *path);

/* Sets errno, and records no failure. */
MUST_CHECK bool sink_write(struct sink *sink, const void *bytes, size_t size);

/* Closes it, and renames a file into place. Fails if either cannot be done. */
MUST_CHECK bool sink_commit(struct sink *sink);

/* Removes a file that was not committed. */
void sink_close(struct sink *sink);

#endif
