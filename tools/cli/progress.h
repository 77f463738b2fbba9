/* A progress line on a terminal's standard error, once work has lasted two seconds.
 * Only the first working stage of a pipeline shows one. */
#ifndef CLI_PROGRESS_H
#define CLI_PROGRESS_H

#include "base/error.h"

/* Cheap enough to call for each batch. Any thread. */
void progress(const char *format, ...) PRINTF_LIKE(1, 2);

/* Erases the line, if one is showing. */
void progress_clear(void);

#endif
