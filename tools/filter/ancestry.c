#include "filter/ancestry.h"

#include "base/memory.h"
#include "filter/spool.h"

static bool append(struct paths *paths, uint64_t visit)
{
    if (!RESERVE(paths->visits, paths->capacity, paths->count + 1))
        return false;
    paths->visits[paths->count++] = visit;
    return true;
}

static bool deepen(struct frontier *frontier, size_t count)
{
    if (!RESERVE(frontier->links, frontier->capacity, count))
        return false;
    while (frontier->count < count)
        frontier->links[frontier->count++] = (struct link){TSB_NO_VISIT, TSB_NO_VISIT};
    return true;
}

bool frontier_add(struct frontier *frontier, const tsb_batch *visits)
{
    const tsb_batch in = *visits;
    for (size_t i = 0; i < in.count; i++) {
        if (in.depth[i] >= frontier->count && !deepen(frontier, (size_t)in.depth[i] + 1))
            return false;
        frontier->links[in.depth[i]] = (struct link){in.visit[i], in.parent[i]};
    }
    return true;
}

bool frontier_path(const struct frontier *frontier, uint64_t visit, struct paths *paths)
{
    size_t length = 0;
    for (uint64_t above = TSB_NO_VISIT; above != visit; length++) {
        if (length == frontier->count || frontier->links[length].parent != above ||
            frontier->links[length].visit == TSB_NO_VISIT)
            return true;
        above = frontier->links[length].visit;
    }
    for (size_t depth = 0; depth < length; depth++)
        if (!append(paths, frontier->links[depth].visit))
            return false;
    return true;
}

static bool seek_link(struct link_log *log, uint64_t index)
{
    return fseeko(log->file, (off_t)(index * sizeof(struct link)), SEEK_SET) == 0;
}

bool link_log_add(struct link_log *log, const tsb_batch *visits)
{
    if (!log->file)
        log->file = scratch_open();
    if (!log->file)
        return false;
    struct link links[TSB_BATCH_EVENTS];
    for (size_t i = 0; i < visits->count; i++)
        links[i] = (struct link){visits->visit[i], visits->parent[i]};
    if (!seek_link(log, log->count) ||
        fwrite(links, sizeof *links, visits->count, log->file) != visits->count)
        return scratch_failed();
    log->count += visits->count;
    return true;
}

static void reverse_from(struct paths *paths, size_t first)
{
    for (size_t end = paths->count; first + 1 < end; first++, end--) {
        uint64_t visit = paths->visits[first];
        paths->visits[first] = paths->visits[end - 1];
        paths->visits[end - 1] = visit;
    }
}

bool link_log_path(struct link_log *log, uint64_t visit, struct paths *paths)
{
    size_t first = paths->count;
    while (log->count) {
        struct link links[TSB_BATCH_EVENTS];
        size_t count = log->count < COUNT_OF(links) ? log->count : COUNT_OF(links);
        log->count -= count;
        if (!seek_link(log, log->count) || fread(links, sizeof *links, count, log->file) != count)
            return scratch_failed();
        while (count--) {
            if (links[count].visit != visit)
                continue;
            if (!append(paths, visit))
                return false;
            visit = links[count].parent;
        }
    }
    reverse_from(paths, first);
    return true;
}

void link_log_free(struct link_log *log)
{
    if (log->file)
        fclose(log->file);
}
