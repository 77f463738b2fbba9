#include "domains/tiles/puzzle.h"

static void tabulate_costs(struct puzzle *puzzle, enum tile_charge charge, bool blank_counts)
{
    struct size size = puzzle->goal.size;
    for (unsigned tile = blank_counts ? 0 : 1; tile < cell_count(size); tile++)
        for (unsigned cell = 0; cell < cell_count(size); cell++) {
            unsigned distance = cell_distance(size, cell, puzzle->home[tile]);
            if (charge != CHARGE_NOTHING)
                puzzle->cost[tile][cell] =
                    (uint8_t)(charge == CHARGE_ONE ? distance > 0 : distance);
        }
}

static void tabulate_changes(struct puzzle *puzzle, unsigned blank, unsigned slide)
{
    unsigned target = slide_target(puzzle, blank, slide);
    for (unsigned tile = 1; tile < cell_count(puzzle->goal.size); tile++)
        puzzle->change[blank][slide][tile] =
            (int8_t)(puzzle->cost[tile][blank] - puzzle->cost[tile][target] +
                     puzzle->cost[0][target] - puzzle->cost[0][blank]);
}

static void tabulate_for_vectors(struct puzzle *puzzle)
{
    struct vector_tables *tables = &puzzle->vectors;
    struct size size = puzzle->goal.size;
    for (unsigned slide = 0; slide < SLIDE_COUNT; slide++)
        tables->step[slide] = (int8_t)puzzle->step[slide];
    for (unsigned cell = 0; cell < cell_count(size); cell++) {
        tables->row[cell] = (uint8_t)(cell / size.columns);
        tables->column[cell] = (uint8_t)(cell % size.columns);
        tables->blank_cost[cell] = puzzle->cost[0][cell];
        tables->home[puzzle->goal.tiles[cell]] = (uint8_t)cell;
        for (unsigned tile = 0; tile < cell_count(size); tile++)
            if (puzzle->cost[tile][cell] > tables->most_cost)
                tables->most_cost = puzzle->cost[tile][cell];
    }
}

void describe_puzzle(struct puzzle *puzzle, const struct board *goal, enum tile_charge charge,
                     bool blank_counts)
{
    *puzzle = (struct puzzle){.goal = *goal};
    for (unsigned slide = 0; slide < SLIDE_COUNT; slide++)
        puzzle->step[slide] = slide_step(goal->size, slide);
    for (unsigned cell = 0; cell < cell_count(goal->size); cell++) {
        puzzle->home[goal->tiles[cell]] = (uint8_t)cell;
        puzzle->slides[cell] = (uint8_t)open_slides(goal->size, cell);
    }
    tabulate_costs(puzzle, charge, blank_counts);
    for (unsigned cell = 0; cell < cell_count(goal->size); cell++)
        for (unsigned slide = 0; slide < SLIDE_COUNT; slide++)
            if (puzzle->slides[cell] >> slide & 1)
                tabulate_changes(puzzle, cell, slide);
    tabulate_for_vectors(puzzle);
}

packed_board pack_board(const struct board *board)
{
    packed_board packed = 0;
    for (unsigned cell = 0; cell < cell_count(board->size); cell++)
        packed |= placed_tile(board->tiles[cell], cell, is_wide(board->size));
    return packed;
}

void unpack_board_into(struct board *board, struct size size, packed_board packed)
{
    board->size = size;
    if (is_wide(size))
        for (unsigned cell = 0; cell < cell_count(size); cell++)
            board->tiles[cell] = (uint8_t)tile_at(packed, cell, true);
    else /* All that the word can hold, since the rest are 0 and a fixed count is quicker. */
#pragma GCC unroll 16
        for (unsigned cell = 0; cell < 64 / NARROW_BITS; cell++)
            board->tiles[cell] = (uint8_t)tile_at(packed, cell, false);
}

struct board unpack_board(struct size size, packed_board packed)
{
    struct board board = {0};
    unpack_board_into(&board, size, packed);
    return board;
}
