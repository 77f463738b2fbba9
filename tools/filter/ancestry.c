#include "filter/ancestry.h"

#include "base/memory.h"
#include "base/scratch.h"

#include <stdlib.h>

enum { PAGE_LINKS = 1 << 16 };

static bool append(struct paths *paths, struct link link)
{
    if (!RESERVE(paths->links, paths->capacity, paths->count + 1))
        return false;
    paths->links[paths->count++] = link;
    return true;
}

size_t links_before(const struct link *links, size_t count, uint64_t visit)
{
    size_t low = 0;
    while (low < count) {
        size_t middle = low + (count - low) / 2;
        if (links[middle].visit < visit)
            low = middle + 1;
        else
            count = middle;
    }
    return low;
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
        if (!append(paths, frontier->links[depth]))
            return false;
    return true;
}

static bool seek_page(struct link_log *log, uint64_t page)
{
    return fseeko(log->file, (off_t)(page * PAGE_LINKS * sizeof(struct link)), SEEK_SET) == 0;
}

static bool file_page(struct link_log *log)
{
    if (!log->file && !(log->file = scratch_open()))
        return false;
    log->count = 0;
    return (seek_page(log, log->filed_pages++) &&
            fwrite(log->page, sizeof *log->page, PAGE_LINKS, log->file) == PAGE_LINKS) ||
           scratch_failed();
}

static bool fetch_page(struct link_log *log)
{
    log->count = PAGE_LINKS;
    return (seek_page(log, --log->filed_pages) &&
            fread(log->page, sizeof *log->page, PAGE_LINKS, log->file) == PAGE_LINKS) ||
           scratch_failed();
}

bool link_log_add(struct link_log *log, const tsb_batch *visits)
{
    if (!log->page && !(log->page = allocate(PAGE_LINKS, sizeof *log->page)))
        return false;
    for (size_t first = 0, count; first < visits->count; first += count) {
        if (log->count == PAGE_LINKS && !file_page(log))
            return false;
        size_t room = PAGE_LINKS - log->count;
        count = visits->count - first < room ? visits->count - first : room;
        struct link *restrict links = log->page + log->count;
        for (size_t i = 0; i < count; i++)
            links[i] = (struct link){visits->visit[first + i], visits->parent[first + i]};
        log->count += count;
    }
    return true;
}

static void reverse_from(struct paths *paths, size_t first)
{
    for (size_t end = paths->count; first + 1 < end; first++, end--) {
        struct link link = paths->links[first];
        paths->links[first] = paths->links[end - 1];
        paths->links[end - 1] = link;
    }
}

bool link_log_path(struct link_log *log, uint64_t visit, struct paths *paths)
{
    size_t first = paths->count;
    while (visit != TSB_NO_VISIT && (log->count || log->filed_pages)) {
        if (!log->count && !fetch_page(log))
            return false;
        log->count = links_before(log->page, log->count, visit + 1);
        if (!log->count)
            continue;
        struct link link = log->page[--log->count];
        if (link.visit != visit)
            break;
        if (!append(paths, link))
            return false;
        visit = link.parent;
    }
    reverse_from(paths, first);
    log->filed_pages = log->count = 0;
    return true;
}

void link_log_free(struct link_log *log)
{
    if (log->file)
        fclose(log->file);
    free(log->page);
}
