#include "tree/visits.h"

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
    size_t at = visits_before(set->ranges, set->count, sizeof *set->ranges, visit);
    return at < set->count && set->ranges[at].first <= visit;
}

void visit_set_free(struct visit_set *set)
{
    free(set->ranges);
    *set = (struct visit_set){0};
}
