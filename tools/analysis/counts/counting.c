#include "analysis/counts/counting.h"

#include "base/memory.h"

#include <stdlib.h>

void *counting_new(size_t size, const struct analysis_kind *kind, unsigned select)
{
    struct counting *counting = allocate(1, size);
    if (counting)
        counting->analysis = (struct analysis){.kind = kind, .select = select};
    return counting;
}

void counting_free(struct analysis *analysis)
{
    groups_free(&group_by_of(analysis)->groups);
    free(analysis);
}

bool counting_absorb(struct analysis *analysis, struct analysis *other)
{
    struct group_by *from = group_by_of(other);
    group_by_flush(from);
    bool done = !from->failed && groups_add_all(&group_by_of(analysis)->groups, from->groups.items,
                                                from->groups.count);
    groups_clear(&from->groups);
    return done;
}

static bool write_part(struct report *report, struct row_source from, uint64_t part,
                       const struct group *items, size_t count, row_function *make_row)
{
    for (size_t i = 0; i < count; i++) {
        tsb_value row[REPORT_MAX_COLUMNS];
        from.group = &items[i];
        from.next = i + 1 < count ? &items[i + 1] : NULL;
        make_row(row, from);
        if (!report_row(report, part, row))
            return false;
    }
    return true;
}

/* A snapshot's own groups hold only what came after the one before. */
static bool accumulate(struct groups *sum, const struct group *items, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        struct group group = items[i];
        group.part = 0;
        if (!groups_add(sum, &group))
            return false;
    }
    if (!groups_sort(sum))
        return false;
    groups_index(sum);
    return true;
}

bool report_groups(struct analysis *analysis, struct report *report, struct groups *groups,
                   row_function *make_row)
{
    struct groups sum = {0};
    bool done = groups_sort(groups) && report_begin(report);
    for (size_t first = 0, end = 0; done && first < groups->count; first = end) {
        const struct group *items = &groups->items[first];
        while (end < groups->count && groups->items[end].part == items->part)
            end++;
        struct row_source from = {analysis, report, .in_last_part = end == groups->count};
        if (report->split == SPLIT_SNAPSHOTS)
            done = accumulate(&sum, items, end - first) &&
                   write_part(report, from, items->part, sum.items, sum.count, make_row);
        else
            done = write_part(report, from, items->part, items, end - first, make_row);
    }
    groups_free(&sum);
    groups_clear(groups);
    return done;
}

bool report_counts(struct analysis *analysis, struct report *report, row_function *make_row)
{
    struct group_by *by = group_by_of(analysis);
    group_by_flush(by);
    return !by->failed && report_groups(analysis, report, &by->groups, make_row);
}

bool merge_group(struct groups *groups, uint64_t part, tsb_value depth, double value,
                 tsb_value count, tsb_value marked)
{
    struct group group = {.part = part, .value = value};
    uint64_t level;
    if (!value_count(depth, TSB_MAX_DEPTH, &level) ||
        !value_count(count, INT64_MAX, &group.count) ||
        (!marked.missing && !value_count(marked, group.count, &group.marked)))
        return false;
    group.depth = (uint32_t)level;
    return groups_add(groups, &group);
}
