#include "domains/tiles/sample.h"

#include "base/memory.h"

#include <stdlib.h>

static void swap_cells(struct board *board, unsigned one, unsigned other)
{
    uint8_t tile = board->tiles[one];
    board->tiles[one] = board->tiles[other];
    board->tiles[other] = tile;
}

struct board shuffled_board(const struct board *goal, struct random *random)
{
    struct board board = *goal;
    for (unsigned count = cell_count(goal->size); count > 1; count--)
        swap_cells(&board, count - 1, (unsigned)random_below(random, count));
    /* Swapping two tiles pairs each unsolvable board with one solvable board. */
    if (!boards_connect(&board, goal)) {
        unsigned first = board_blank(&board) < 2 ? 2 : 0;
        swap_cells(&board, first, first + 1);
    }
    return board;
}

struct board walked_board(const struct board *goal, uint64_t slides, struct random *random)
{
    struct board board = *goal;
    unsigned blank = board_blank(goal), undo = SLIDE_COUNT;
    for (; slides; slides--) {
        unsigned open = open_slides(goal->size, blank) & ~(1U << undo), slide;
        do
            slide = (unsigned)random_below(random, SLIDE_COUNT);
        while (!(open >> slide & 1));
        unsigned target = blank + (unsigned)slide_step(goal->size, slide);
        swap_cells(&board, blank, target);
        blank = target;
        undo = SLIDE_DOWN - slide;
    }
    return board;
}

/* Returns whether the board was unmarked. */
static bool mark(uint8_t *seen, struct size size, uint64_t packed)
{
    struct board board = unpack_board(size, packed);
    uint32_t rank = order_rank(board.tiles, cell_count(size));
    bool fresh = !(seen[rank / 8] >> rank % 8 & 1);
    seen[rank / 8] |= (uint8_t)(1 << rank % 8);
    return fresh;
}

static void search_outward(struct board_list *list, const struct board *goal, uint8_t *seen)
{
    struct puzzle puzzle;
    describe_puzzle(&puzzle, goal, CHARGE_NOTHING, false);
    list->boards[0] = (uint64_t)pack_board(goal);
    size_t count = mark(seen, goal->size, list->boards[0]);
    for (unsigned distance = 0; distance <= MAX_LISTED_DISTANCE; distance++) {
        list->first[distance + 1] = count;
        for (size_t i = list->first[distance]; i < list->first[distance + 1]; i++) {
            uint64_t board = list->boards[i];
            for (unsigned open = puzzle.slides[blank_of(board, false)]; open; open &= open - 1) {
                unsigned slide = (unsigned)__builtin_ctz(open);
                uint64_t next = (uint64_t)slide_board(&puzzle, board, slide, false);
                if (mark(seen, goal->size, next))
                    list->boards[count++] = next;
            }
        }
    }
}

bool list_boards(struct board_list *list, const struct board *goal)
{
    unsigned cells = cell_count(goal->size);
    if (cells > MAX_LISTED_CELLS)
        return fail("--distance and --all list every board, so they stop at 3x3 and 2x5; "
                    "for larger boards use --walk");
    *list = (struct board_list){.boards = allocate(order_count(cells) / 2, sizeof *list->boards)};
    uint8_t *seen = allocate(order_count(cells) / 8, 1);
    bool ready = list->boards && seen;
    if (ready)
        search_outward(list, goal, seen);
    free(seen);
    return ready;
}
