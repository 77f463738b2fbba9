/* A few lines that a terminal is shown in place of a binary stream. The tool writes its stream as
 * usual, but into a pipe, and a thread reads it from there and describes it. */
#ifndef CLI_SUMMARY_H
#define CLI_SUMMARY_H

#include "base/buffer.h"

#include <stdio.h>

struct summary;

/* NULL on failure. Otherwise *stream is where to write, and the caller's to close. */
MUST_CHECK struct summary *summary_start(FILE **stream);

/* Once the stream is closed: appends the summary to `text`, and frees it. */
void summary_finish(struct summary *summary, struct buffer *text);

#endif
