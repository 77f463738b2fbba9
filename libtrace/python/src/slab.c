#include "slab.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <sys/mman.h>

enum { FIRST_SIZE = 16 << 10, HUGE_PAGE = 2 << 20, LARGEST_SIZE = 16 << 20 };

struct slab {
    atomic_size_t references;
    size_t size, used; /* both count this header */
};

static struct slab *new_slab(size_t size)
{
    size_t alignment = size < HUGE_PAGE ? padded(1) : HUGE_PAGE;
    size = (size + alignment - 1) & ~(alignment - 1);
    struct slab *slab = aligned_alloc(alignment, size);
    if (!slab)
        return NULL;
    if (alignment == HUGE_PAGE)
        madvise(slab, size, MADV_HUGEPAGE);
    atomic_init(&slab->references, 1);
    slab->size = size;
    slab->used = padded(sizeof *slab);
    return slab;
}

void *slab_allocate(struct slab **current, size_t size)
{
    struct slab *slab = *current;
    size = padded(size);
    if (!slab || size > slab->size - slab->used) {
        size_t usual = !slab                           ? FIRST_SIZE
                       : slab->size < LARGEST_SIZE / 4 ? slab->size * 4
                                                       : LARGEST_SIZE;
        size_t needed = padded(sizeof *slab) + size;
        if (!(slab = new_slab(needed > usual ? needed : usual)))
            return NULL;
        slab_release(*current);
        *current = slab;
    }
    slab->used += size;
    return (char *)slab + slab->used - size;
}

struct slab *slab_retain(struct slab *slab)
{
    atomic_fetch_add(&slab->references, 1);
    return slab;
}

void slab_release(struct slab *slab)
{
    if (slab && atomic_fetch_sub(&slab->references, 1) == 1)
        free(slab);
}
