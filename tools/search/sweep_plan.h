/* What all the threads of a sweep share. None of it depends on how many there are. */
#ifndef SEARCH_SWEEP_PLAN_H
#define SEARCH_SWEEP_PLAN_H

#include "search/levels.h"

enum { FIRST_TABLE_MOVE = 2, MOST_TABLE_MOVES = FIRST_TABLE_MOVE + MODE_COUNT * MODE_MOVES };

/* A puzzle's modes, and the same as the table from which a trace predicts its actions. */
struct move_tables {
    struct modes modes;
    tsb_move moves[MOST_TABLE_MOVES];
    size_t move_count;
    uint16_t first_move[MODE_COUNT];
};

struct sweep_plan {
    const struct space *space;
    struct move_tables tables;
    bool records;

    double weight, bound;
    uint32_t depth_limit;
    size_t task_count;
};

/* Explores from the start until no new mode turns up. */
MUST_CHECK bool tabulate_moves(struct move_tables *tables, const struct space *space,
                               bool allow_undo);

/* The `path` of a tsb_stretch that begins at the end of these moves. */
void path_in_table(const struct move_tables *tables, const uint8_t *moves, uint32_t depth,
                   uint16_t *path);

#endif
