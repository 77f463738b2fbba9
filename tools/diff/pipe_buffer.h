/* Takes in whatever a pipe's writer sends while its reader is busy elsewhere. One `tee` that feeds
 * both inputs of ts-diff would otherwise wait on the one, while ts-diff waits on the other. */
#ifndef DIFF_PIPE_BUFFER_H
#define DIFF_PIPE_BUFFER_H

#include "base/source.h"

struct pipe_buffer;

/* Whether the operand, which may be "-", is a pipe. */
bool names_pipe(const char *path);

/* Opens the pipe without waiting for its writer, and returns a source of its bytes, or NULL on
 * failure. Close the source, then free `*buffer`, which may be set even on failure. If the pipe
 * cannot be read later, the cause is recorded and the source ends. */
MUST_CHECK struct source *pipe_buffer_open(const char *path, struct pipe_buffer **buffer);

/* Accepts NULL. */
void pipe_buffer_free(struct pipe_buffer *buffer);

#endif
