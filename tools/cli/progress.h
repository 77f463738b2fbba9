/* A progress line on a terminal's standard error, once work has lasted two seconds.
 * Only the first working stage of a pipeline shows one. */
#ifndef CLI_PROGRESS_H
#define CLI_PROGRESS_H

#include "base/error.h"

/* Cheap enough to call for each batch. Any thread. */
void progress(const char *format, ...) PRINTF_LIKE(1, 2);

/* Whether `progress` might show a line now, for a caller whose text takes work. Any thread. */
bool progress_is_due(void);

/* Erases the line, if one is showing. */
void progress_clear(void);

/* ---- For the rest of cli/ ---- */

/* Allows progress to be shown, under this name. The text stays the caller's. */
void progress_start(const char *tool_name);

/* For a stage that reads a pipe: whether it has waited long enough to show progress itself. The
 * wait lets an earlier stage, which knows more, take the line first. */
bool progress_may_fall_to_reader(void);

#endif
