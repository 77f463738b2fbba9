#include "figure/state_board.h"

#include "domains/expr.h"
#include "domains/fields.h"
#include "domains/tiles/notation.h"
#include "scan/history.h"

#include <stdlib.h>
#include <string.h>

enum { TICTACTOE_SIDE = 3, TICTACTOE_CELLS = TICTACTOE_SIDE * TICTACTOE_SIDE };

static unsigned cells_of(const struct state_board *board)
{
    return board->rows * board->columns;
}

/* ---- Text ---- */

/* The parsers of ts-gen explain what they refuse, but here a refusal is only an answer. */
static bool read_tiles(const char *text, struct size size, struct state_board *board)
{
    struct board tiles;
    if (has_failed())
        return false;
    if (!parse_board(text, size, &tiles)) {
        clear_failure();
        return false;
    }
    *board = (struct state_board){BOARD_TILES, tiles.size.rows, .columns = tiles.size.columns};
    memcpy(board->cells, tiles.tiles, cells_of(board));
    return true;
}

/* Each column's row, from 1. */
static bool read_queens(const char *text, unsigned long side, struct state_board *board)
{
    if (side < 1 || side > MOST_BOARD_SIDE)
        return false;
    *board = (struct state_board){BOARD_QUEENS, (unsigned)side, .columns = (unsigned)side};
    for (unsigned column = 0; column < side; column++) {
        char *end;
        unsigned long row = strtoul(text, &end, 10);
        if (row < 1 || row > side)
            return false;
        board->cells[(row - 1) * side + column] = CELL_QUEEN;
        text = end + strspn(end, ", ");
    }
    return !*text;
}

/* A space is an empty cell only in a text that has nothing but the nine. */
static bool read_tictactoe(const char *text, struct state_board *board)
{
    *board = (struct state_board){BOARD_TICTACTOE, TICTACTOE_SIDE, .columns = TICTACTOE_SIDE};
    const char *empty = strlen(text) == TICTACTOE_CELLS ? "._- " : "._-";
    unsigned count = 0;
    for (; *text && count <= TICTACTOE_CELLS; text++) {
        if (strchr("xXoO", *text))
            board->cells[count++] = strchr("xX", *text) ? CELL_X : CELL_O;
        else if (strchr(empty, *text))
            count++;
        else if (!strchr(" \n/|,'\"[]()", *text))
            return false;
    }
    return count == TICTACTOE_CELLS;
}

bool board_parse(const struct state_board *like, const char *text, struct state_board *board)
{
    switch (like->kind) {
    case BOARD_TILES:
        return read_tiles(text, (struct size){like->rows, like->columns}, board);
    case BOARD_QUEENS:
        return read_queens(text, like->rows, board);
    case BOARD_TICTACTOE:
        return read_tictactoe(text, board);
    default:
        return false;
    }
}

bool board_guess(const char *text, struct state_board *board)
{
    return read_tictactoe(text, board) || read_tiles(text, (struct size){0}, board);
}

void board_append_text(const struct state_board *board, struct buffer *text)
{
    if (board->kind == BOARD_TILES) {
        struct board tiles = {.size = {board->rows, board->columns}};
        memcpy(tiles.tiles, board->cells, cells_of(board));
        append_board_text(text, &tiles);
    }
    for (unsigned column = 0; board->kind == BOARD_QUEENS && column < board->columns; column++)
        for (unsigned row = 0; row < board->rows; row++)
            if (board->cells[row * board->columns + column])
                buffer_printf(text, column ? " %u" : "%u", row + 1);
    for (unsigned cell = 0; board->kind == BOARD_TICTACTOE && cell < TICTACTOE_CELLS; cell++) {
        buffer_append_text(text, cell && cell % TICTACTOE_SIDE == 0 ? "/" : "");
        buffer_append_char(text, ".XO"[board->cells[cell]]);
    }
}

/* ---- Moves ---- */

static bool slide_blank(struct state_board *board, uint32_t slide)
{
    struct size size = {board->rows, board->columns};
    uint8_t *blank = memchr(board->cells, CELL_EMPTY, cells_of(board));
    if (slide >= SLIDE_COUNT || !(open_slides(size, (unsigned)(blank - board->cells)) >> slide & 1))
        return false;
    *blank = blank[slide_step(size, slide)];
    blank[slide_step(size, slide)] = CELL_EMPTY;
    return true;
}

/* The squares are numbered down each column in turn. */
static bool move_queen(struct state_board *board, uint32_t square)
{
    if (square >= cells_of(board))
        return false;
    for (unsigned row = 0; row < board->rows; row++)
        board->cells[row * board->columns + square / board->rows] = row == square % board->rows;
    return true;
}

/* The empty cells are numbered from 1, and X moves first. */
static bool mark_cell(struct state_board *board, uint32_t number)
{
    uint8_t *chosen = NULL;
    unsigned empty = 0;
    for (uint8_t *cell = board->cells; cell < board->cells + TICTACTOE_CELLS; cell++)
        if (*cell == CELL_EMPTY && ++empty == number)
            chosen = cell;
    if (chosen)
        *chosen = empty % 2 ? CELL_X : CELL_O;
    return chosen;
}

bool board_move(struct state_board *board, uint32_t action)
{
    return board->kind == BOARD_TILES ? slide_blank(board, action)
           : board->kind == BOARD_QUEENS
               ? move_queen(board, action)
               : board->kind == BOARD_TICTACTOE && mark_cell(board, action);
}

bool board_follows(const struct state_board *before, const struct state_board *after)
{
    if (before->kind != after->kind || before->rows != after->rows ||
        before->columns != after->columns)
        return false;
    unsigned changes = 0, first = 0, last = 0;
    for (unsigned cell = 0; cell < cells_of(before); cell++)
        if (before->cells[cell] != after->cells[cell]) {
            first = changes++ ? first : cell;
            last = cell;
        }
    if (before->kind == BOARD_TICTACTOE)
        return changes == 1 && !before->cells[first];
    return changes == 2 && (!before->cells[first] || !before->cells[last]) &&
           (before->kind == BOARD_QUEENS ||
            cell_distance((struct size){before->rows, before->columns}, first, last) == 1);
}

/* ---- Built-in puzzles ---- */

static bool read_start(const tsb_problem *problem, struct state_board *board)
{
    const char *start = problem_text(problem, "start"), *size = problem_text(problem, "size");
    if (strcmp(problem->domain, "tiles") == 0 && strlen(size) == strlen("3x3"))
        return read_tiles(start, (struct size){(unsigned)size[0] & 0xfU, (unsigned)size[2] & 0xfU},
                          board);
    if (strcmp(problem->domain, "queens") == 0)
        return read_queens(start, strtoul(problem_text(problem, "queens"), NULL, 10), board);
    return strcmp(problem->domain, TREE_DOMAIN) == 0 && strcmp(problem->name, "tictactoe") == 0 &&
           read_tictactoe(*start ? start : ".........", board);
}

struct board_rules board_rules_of(const tsb_run *run, const char *commands)
{
    struct board_rules rules = {.replays = false};
    if (!read_start(&run->problem, &rules.start))
        return (struct board_rules){.replays = false};
    rules.replays = run->columns & TSB_ACTION && is_own_search(commands);
    rules.restarts_at_random = rules.start.kind == BOARD_QUEENS;
    return rules;
}

bool board_at_root(const struct board_rules *rules, uint64_t iteration, struct state_board *board)
{
    *board = rules->start;
    return rules->replays && !(iteration && rules->restarts_at_random);
}
