/* A state as a board of cells: sliding tiles, queens or tic-tac-toe.
 *
 * For a built-in puzzle, board_rules_of names the kind. board_parse then reads a recorded state,
 * and where none was recorded, board_at_root and a board_move for each action on the path replay
 * it. A user's own states may only look like boards, as a tour looks like tiles. Read those with
 * board_guess, and believe them only if board_follows holds from each parent to its child.
 *
 * Nothing here leaves a failure recorded, or needs freeing. */
#ifndef FIGURE_STATE_BOARD_H
#define FIGURE_STATE_BOARD_H

#include "base/buffer.h"

#include <tsb.h>

enum board_kind { BOARD_NONE, BOARD_TILES, BOARD_QUEENS, BOARD_TICTACTOE };

enum { MOST_BOARD_SIDE = 32 }; /* more queens than this have no board */

enum { CELL_EMPTY, CELL_QUEEN = 1, CELL_X = 1, CELL_O };

struct state_board {
    enum board_kind kind;
    unsigned rows, columns;
    uint8_t cells[MOST_BOARD_SIDE * MOST_BOARD_SIDE]; /* in reading order: a tile, or a CELL_ */
};

struct board_rules {
    struct state_board start; /* BOARD_NONE unless the run is of a built-in puzzle */
    bool replays;             /* the run's actions are the puzzle's moves */
    bool restarts_at_random;
};

/* `commands` are those that made the run. */
struct board_rules board_rules_of(const tsb_run *run, const char *commands);

/* Reads a state of the same kind and size as `like`. False if the text is no such state. */
bool board_parse(const struct state_board *like, const char *text, struct state_board *board);

/* The board at depth 0 of that iteration. False if only a recorded state could tell. */
bool board_at_root(const struct board_rules *rules, uint64_t iteration, struct state_board *board);

/* Makes the move that a built-in puzzle records as `action`. False if it is not legal. */
bool board_move(struct state_board *board, uint32_t action);

/* Reads tiles in any notation that ts-gen takes, or nine cells of tic-tac-toe. */
bool board_guess(const char *text, struct state_board *board);

/* Whether one move leads from `before` to `after`. */
bool board_follows(const struct state_board *before, const struct state_board *after);

/* Appends the state as ts-solve records it, or for tic-tac-toe as "XO./.X./..O". */
void board_append_text(const struct state_board *board, struct buffer *text);

#endif
