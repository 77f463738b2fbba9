#include "filter/visit_set.h"

#include "base/memory.h"

#include <stdlib.h>

bool visit_set_add(struct visit_set *set, uint64_t visit)
{
    if (set->count && visit - set->ranges[set->count - 1].last <= 1) {
        set->ranges[set->count - 1].last = visit;
        return true;
    }
    if (!RESERVE(set->ranges, set->capacity, set->count + 1))
        return false;
    set->ranges[set->count++] = (struct visit_range){visit, visit};
    return true;
}

bool visit_set_has(const struct visit_set *set, uint64_t visit)
{
    if (!set->count || visit < set->ranges[0].first || visit > set->ranges[set->count - 1].last)
        return false;
    const struct visit_range *range = set->ranges;
    for (size_t count = set->count; count > 1; count -= count / 2)
        range += range[count / 2].first <= visit ? count / 2 : 0;
    return visit <= range->last;
}

void visit_set_free(struct visit_set *set)
{
    free(set->ranges);
    *set = (struct visit_set){0};
}
