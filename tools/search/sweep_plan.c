#include "search/sweep_plan.h"

#include "base/memory.h"

#include <stdlib.h>

bool tabulate_modes(struct sweep_plan *plan, bool allow_undo)
{
    const struct space *space = plan->space;
    const struct rules *rules = space->engines->rules;
    /* A state in each mode found, and room to try another. */
    char *states = allocate(MODE_COUNT + 1, rules->state_size);
    if (!states)
        return false;
    memset(&plan->modes, 0, sizeof plan->modes);
    memset(plan->trace_modes, 0, sizeof plan->trace_modes);
    memcpy(states, space->start, rules->state_size);
    uint8_t found[MODE_COUNT] = {ROOT_MODE};
    size_t count = 1;
    for (size_t i = 0; i < count; i++) {
        const void *state = states + i * rules->state_size;
        uint32_t move, last = i == 0 || allow_undo ? NO_MOVE : found[i] % MODE_MOVES;
        tsb_mode *traced = &plan->trace_modes[found[i]];
        traced->action = found[i] % MODE_MOVES;
        uint64_t cursor = rules->moves(space, state, last);
        while (rules->next_move(space, state, &cursor, &move)) {
            void *child = states + count * rules->state_size;
            rules->apply(space, state, move, child);
            uint8_t mode = (uint8_t)(rules->place(space, child) * MODE_MOVES + move);
            plan->modes.moves[found[i]] |= (uint8_t)(1 << move);
            plan->modes.next[found[i]][move] = traced->next[traced->moves++] = mode;
            if (!memchr(found, mode, count))
                found[count++] = mode;
        }
    }
    free(states);
    return true;
}
