/* The memory of Arrow arrays, which consumers free in any order and from any thread.
 *
 * Arrays are cut one after another from slabs, and a slab is freed with the last of its arrays.
 * Large slabs lie on huge pages: on ordinary ones, page faults cost more than decoding does. */
#ifndef PYTHON_SLAB_H
#define PYTHON_SLAB_H

#include <stddef.h>

enum { HUGE_PAGE = 2 << 20 };

/* Whole huge pages, to be released with free. NULL when out of memory. */
void *allocate_huge(size_t size);

struct slab;

/* Cuts `size` bytes from *current, which starts as NULL and is replaced when it is full. They last
 * while a reference to that slab is held; *current itself is one. NULL when out of memory. */
void *slab_allocate(struct slab **current, size_t size);

/* Adds a reference, and returns the slab. Accepts NULL. */
struct slab *slab_retain(struct slab *slab);

/* Drops a reference. Accepts NULL. */
void slab_release(struct slab *slab);

/* Rounds up to the alignment that Arrow recommends, which slab_allocate keeps. */
static inline size_t padded(size_t size)
{
    return (size + 63) & ~(size_t)63;
}

#endif
