/* SIGINT and SIGTERM. By default they end a tool at once, and remove its unfinished file. */
#ifndef BASE_INTERRUPT_H
#define BASE_INTERRUPT_H

#include <stdbool.h>

/* From now on the first such signal only sets `interrupted`, so that the tool can end its
 * stream whole. tool_finish then dies of that signal, as shells and make expect. */
void defer_interrupts(void);

/* Whether such a signal has come. Any thread. */
bool interrupted(void);

/* Ctrl-C reaches a whole pipeline, and the search at its head then ends its trace. While this is
 * on, a signal leaves the tool a few seconds to read that end, so the work so far is not lost. */
void await_upstream_on_interrupt(bool on);

/* ---- For the frame of a tool ---- */

/* Installs the handlers. Call it once, before any thread starts. */
void handle_signals(void);

/* Whether a signal came after defer_interrupts. */
bool interrupt_was_deferred(void);

/* The file to remove if a signal ends the tool, or NULL. The text stays the caller's. */
void remove_on_signal(const char *path);

/* If a signal came, ends the process by that signal. */
void die_if_interrupted(void);

#endif
