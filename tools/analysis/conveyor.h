/* Carries bytes, in order and in large loads, to a function that runs on another thread. The
 * thread starts with the first full load, so small jobs never pay for it. */
#ifndef ANALYSIS_CONVEYOR_H
#define ANALYSIS_CONVEYOR_H

#include "base/error.h"

#include <stddef.h>

/* Loads are aligned for any type, and end between items whose size is a power of two. */
typedef bool unload_function(void *context, const void *bytes, size_t size);

struct conveyor;

/* Without `threaded`, or if no thread can be had, the caller's thread unloads. NULL on failure. */
MUST_CHECK struct conveyor *conveyor_new(unload_function *unload, void *context, bool threaded);

/* These fail once an unloading has. */
MUST_CHECK bool conveyor_put(struct conveyor *conveyor, const void *bytes, size_t size);
/* Returns when all is unloaded; the context is then the caller's until the next put. */
MUST_CHECK bool conveyor_drain(struct conveyor *conveyor);

/* Accepts NULL. */
void conveyor_free(struct conveyor *conveyor);

#endif
