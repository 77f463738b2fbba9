#include "container/allocation.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <sys/mman.h>

static PER_THREAD bool maps_memory;

struct mapping {
    size_t size; /* with this header */
    max_align_t contents[];
};

static struct mapping *mapping_of(void *memory)
{
    return (void *)((char *)memory - offsetof(struct mapping, contents));
}

static void *remap(void *memory, size_t size)
{
    enum { HUGE_PAGE = 2 << 20 };
    if (size > PTRDIFF_MAX)
        return NULL;
    size += sizeof(struct mapping);
    /* Old pages move onto a new mapping, which unlike mremap alone ThreadSanitizer can follow. */
    struct mapping *mapping =
        mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (mapping == MAP_FAILED)
        return NULL;
    if (memory && mremap(mapping_of(memory), mapping_of(memory)->size, size,
                         MREMAP_MAYMOVE | MREMAP_FIXED, mapping) == MAP_FAILED) {
        munmap(mapping, size);
        return NULL;
    }
    if (size >= 2 * HUGE_PAGE)
        madvise(mapping, size, MADV_HUGEPAGE);
    mapping->size = size;
    return mapping->contents;
}

void tsb_avoid_malloc(void)
{
    maps_memory = true;
}

void *tsb_allocate(size_t size)
{
    return maps_memory ? remap(NULL, size) : calloc(1, size);
}

void *tsb_reallocate(void *memory, size_t size)
{
    return maps_memory ? remap(memory, size) : realloc(memory, size);
}

void tsb_release(void *memory)
{
    if (!maps_memory)
        free(memory);
    else if (memory)
        munmap(mapping_of(memory), mapping_of(memory)->size);
}
