#include "search/reachability.h"

#include "base/memory.h"

#include <stdlib.h>

bool find_any_goal(const struct rules *rules, const struct space *space, bool *found)
{
    bool *seen = allocate(space->state_count, sizeof *seen);
    uint32_t *stack = seen ? allocate(space->state_count, sizeof *stack) : NULL;
    if (!stack) {
        free(seen);
        return false;
    }
    stack[0] = *(const uint32_t *)space->start;
    seen[stack[0]] = true;
    *found = false;
    for (size_t count = 1; count > 0 && !*found;) {
        uint32_t state = stack[--count], move, child;
        *found = rules->is_goal(space, &state, rules->estimate(space, &state));
        uint64_t cursor = rules->moves(space, &state, NO_MOVE);
        while (rules->next_move(space, &state, &cursor, &move)) {
            rules->apply(space, &state, move, &child);
            if (!seen[child])
                stack[count++] = child;
            seen[child] = true;
        }
    }
    free(stack);
    free(seen);
    return true;
}
