#include "search/sweep_plan.h"

#include "base/memory.h"

#include <stdlib.h>

/* Each mode's moves stand together in the table, in order. */
static void list_moves(struct move_tables *tables, const uint8_t *found, size_t count)
{
    const struct modes *modes = &tables->modes;
    tables->move_count = FIRST_TABLE_MOVE;
    for (size_t i = 0; i < count; i++) {
        tables->first_move[found[i]] = (uint16_t)tables->move_count;
        tables->move_count += (size_t)__builtin_popcount(modes->moves[found[i]]);
    }
    tables->moves[0] = (tsb_move){TSB_NO_ACTION, 0, 0};
    tables->moves[1] = (tsb_move){TSB_NO_ACTION, tables->first_move[ROOT_MODE], 0};
    for (size_t i = 0, entry = FIRST_TABLE_MOVE; i < count; i++)
        for (unsigned left = modes->moves[found[i]]; left; entry++) {
            uint32_t move = (uint32_t)__builtin_ctz(left);
            left &= left - 1;
            tables->moves[entry] = (tsb_move){move, tables->first_move[modes->next[found[i]][move]],
                                              left ? (uint16_t)(entry + 1) : 0};
        }
}

bool tabulate_moves(struct move_tables *tables, const struct space *space, bool allow_undo)
{
    const struct rules *rules = space->engines->rules;
    /* A state in each mode found, and room to try another. */
    char *states = allocate(MODE_COUNT + 1, rules->state_size);
    if (!states)
        return false;
    memcpy(states, space->start, rules->state_size);
    uint8_t found[MODE_COUNT] = {ROOT_MODE};
    size_t count = 1;
    for (size_t i = 0; i < count; i++) {
        const void *state = states + i * rules->state_size;
        uint32_t move, last = i == 0 || allow_undo ? NO_MOVE : found[i] % MODE_MOVES;
        uint64_t cursor = rules->moves(space, state, last);
        while (rules->next_move(space, state, &cursor, &move)) {
            void *child = states + count * rules->state_size;
            rules->apply(space, state, move, child);
            uint8_t mode = (uint8_t)(rules->place(space, child) * MODE_MOVES + move);
            tables->modes.moves[found[i]] |= (uint8_t)(1 << move);
            tables->modes.next[found[i]][move] = mode;
            if (!memchr(found, mode, count))
                found[count++] = mode;
        }
    }
    free(states);
    list_moves(tables, found, count);
    return true;
}

void path_in_table(const struct move_tables *tables, const uint8_t *moves, uint32_t depth,
                   uint16_t *path)
{
    path[0] = 1;
    for (uint32_t level = 0; level < depth; level++) {
        uint16_t entry = tables->moves[path[level]].child;
        while (tables->moves[entry].action != moves[level])
            entry = tables->moves[entry].sibling;
        path[level + 1] = entry;
    }
}
