#include "read_plan.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

struct plan_allocation {
    struct plan_allocation *previous;
    max_align_t bytes[];
};

struct read_plan *plan_new(void)
{
    struct read_plan *plan = calloc(1, sizeof *plan);
    if (plan)
        atomic_init(&plan->references, 1);
    return plan;
}

void *plan_keep(struct read_plan *plan, const void *bytes, size_t size)
{
    struct plan_allocation *allocation = calloc(1, sizeof *allocation + size + 1);
    if (!allocation)
        return NULL;
    allocation->previous = plan->allocations;
    plan->allocations = allocation;
    return bytes ? memcpy(allocation->bytes, bytes, size) : allocation->bytes;
}

struct read_plan *plan_retain(struct read_plan *plan)
{
    atomic_fetch_add(&plan->references, 1);
    return plan;
}

void plan_release(struct read_plan *plan)
{
    if (!plan || atomic_fetch_sub(&plan->references, 1) > 1)
        return;
    for (struct plan_allocation *at = plan->allocations, *previous; at; at = previous) {
        previous = at->previous;
        free(at);
    }
    free(plan);
}

FILE *open_input(const struct plan_input *input, struct file_stamp *stamp)
{
    *stamp = (struct file_stamp){0};
    if (!input->path)
        return fmemopen((void *)input->bytes, input->size, "r");
    FILE *file = fopen(input->path, "rbe");
    struct stat status;
    if (file && fstat(fileno(file), &status) == 0)
        *stamp =
            (struct file_stamp){status.st_ino, (uint64_t)status.st_size,
                                (uint64_t)status.st_mtim.tv_sec, (uint64_t)status.st_mtim.tv_nsec};
    return file;
}
