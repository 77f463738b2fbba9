/* Memory for the code that writes. It comes from malloc, except on a recorder's thread, which maps
 * pages instead. That thread must go on while a signal handler has stopped the program inside
 * malloc, and glibc would reserve 128 MiB of addresses to give it a heap of its own. */
#ifndef TSB_CONTAINER_ALLOCATION_H
#define TSB_CONTAINER_ALLOCATION_H

#include <stdlib.h>

/* Any other kind of thread-local variable may be allocated with malloc at its first use. */
#ifdef __GLIBC__
#define PER_THREAD _Thread_local __attribute__((tls_model("initial-exec")))
#else
#define PER_THREAD _Thread_local
#endif

/* From now on this thread maps its memory. It must release all of it, and no other thread's. */
void tsb_avoid_malloc(void);

/* As calloc for one item, realloc and free. */
void *tsb_allocate(size_t size);
void *tsb_reallocate(void *memory, size_t size);
void tsb_release(void *memory);

#endif
