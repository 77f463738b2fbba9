/* SIGINT and SIGTERM. By default they end a tool at once, and remove its unfinished file. */
#ifndef CLI_INTERRUPT_H
#define CLI_INTERRUPT_H

#include <stdbool.h>

/* From now on the first such signal only sets `interrupted`, so that the tool can end its
 * stream whole. tool_finish then dies of that signal, as shells and make expect. */
void defer_interrupts(void);

/* Any thread. */
bool interrupted(void);

#endif
