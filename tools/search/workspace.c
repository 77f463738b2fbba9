#include "search/workspace.h"

#include <sys/mman.h>

enum { SMALL_PAGE = 4096, LEAST_MAPPING = 64 << 10 };

static size_t round_up(size_t size, size_t unit)
{
    return (size + unit - 1) / unit * unit;
}

static void unmap(struct region *region)
{
    if (region->bytes)
        munmap(region->bytes, region->mapped);
    *region = (struct region){0};
}

/* Remapping grows an array without copying it, so it never needs twice its memory. */
static bool map(struct region *region, size_t size)
{
    size = round_up(size, size < HUGE_PAGE / 2 ? LEAST_MAPPING : HUGE_PAGE);
    void *bytes = grow_pages(region->bytes, region->mapped, size);
    if (!bytes)
        return false;
    region->bytes = bytes;
    region->mapped = size;
    return true;
}

bool region_grow(struct workspace *workspace, struct region *region, size_t size)
{
    if (size <= region->size)
        return true;
    uint64_t allowed = workspace->budget - (workspace->charged - region->size);
    if (size > allowed || size > SIZE_MAX / 2)
        return false;
    size = round_up(size + region->size / 8, SMALL_PAGE);
    if (size > allowed)
        size = allowed;
    if (workspace->job && workspace->charged + size - region->size > workspace->share &&
        !job_await_turn(workspace->job))
        return false;
    if (size > region->mapped && !map(region, size))
        return false;
    workspace->charged += size - region->size;
    region->size = size;
    return true;
}

void region_drop(struct workspace *workspace, struct region *region)
{
    workspace->charged -= region->size;
    region->size = 0;
    if (region->mapped > HUGE_PAGE)
        unmap(region);
}

void workspace_trim(struct workspace *workspace)
{
    uint64_t mapped = 0;
    for (size_t i = 0; i < REGION_COUNT; i++)
        mapped += workspace->regions[i].mapped;
    if (mapped > workspace->share)
        workspace_free(workspace);
}

void workspace_begin_run(struct workspace *workspace, uint64_t budget)
{
    workspace_trim(workspace);
    for (size_t i = 0; i < REGION_COUNT; i++)
        workspace->regions[i].size = 0;
    workspace->budget = budget;
    workspace->charged = 0;
}

void workspace_free(struct workspace *workspace)
{
    for (size_t i = 0; i < REGION_COUNT; i++)
        unmap(&workspace->regions[i]);
}
