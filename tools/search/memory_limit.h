/* How much memory a search may take before the system would kill it. */
#ifndef SEARCH_MEMORY_LIMIT_H
#define SEARCH_MEMORY_LIMIT_H

#include <stdint.h>

/* In bytes, leaving room for the rest of the pipeline. */
uint64_t safe_memory_limit(void);

#endif
