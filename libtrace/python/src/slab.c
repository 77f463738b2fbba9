#include "slab.h"

#include <stdatomic.h>
#include <stdbool.h>
#include <stdlib.h>
#include <sys/mman.h>

enum { FIRST_SIZE = 16 << 10, LARGEST_SIZE = 16 << 20 };

struct slab {
    atomic_size_t references;
    size_t size, used; /* both count this header */
};

/* Freed slabs of the largest size, since clearing new pages takes a third of a load. The system may
 * take their pages back whenever it wants them. */
enum { MOST_SPARES = 64 };
static struct slab *_Atomic spares[MOST_SPARES];

static struct slab *take_spare(void)
{
    struct slab *slab = NULL;
    for (size_t i = 0; !slab && i < MOST_SPARES; i++)
        slab = atomic_exchange(&spares[i], NULL);
    return slab;
}

static bool keep_spare(struct slab *slab)
{
    if (slab->size != LARGEST_SIZE || madvise(slab, LARGEST_SIZE, MADV_FREE) != 0)
        return false;
    for (size_t i = 0; i < MOST_SPARES; i++)
        if (atomic_compare_exchange_strong(&spares[i], &(struct slab *){NULL}, slab))
            return true;
    return false;
}

void *allocate_huge(size_t size)
{
    void *memory = aligned_alloc(HUGE_PAGE, size);
    if (memory)
        madvise(memory, size, MADV_HUGEPAGE);
    return memory;
}

static struct slab *new_slab(size_t size)
{
    size_t alignment = size < HUGE_PAGE ? padded(1) : HUGE_PAGE;
    size = (size + alignment - 1) & ~(alignment - 1);
    struct slab *slab = size == LARGEST_SIZE ? take_spare() : NULL;
    if (!slab && !(slab = size < HUGE_PAGE ? aligned_alloc(alignment, size) : allocate_huge(size)))
        return NULL;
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
    if (slab)
        atomic_fetch_add(&slab->references, 1);
    return slab;
}

void slab_release(struct slab *slab)
{
    if (slab && atomic_fetch_sub(&slab->references, 1) == 1 && !keep_spare(slab))
        free(slab);
}
