/* The sliding-tile puzzle as tables, and boards packed into words. */
#ifndef DOMAINS_TILES_PUZZLE_H
#define DOMAINS_TILES_PUZZLE_H

#include "domains/tiles/board.h"
#include "search/domain.h"

#include <string.h>

/* A packed board holds the tile of cell n in its nth field, from the low end; unused fields
 * are 0. A narrow board is a uint64_t of 4-bit fields, a wide one 128 bits of 5-bit fields. */
enum { NARROW_CELLS = 16, NARROW_BITS = 4, WIDE_BITS = 5, VECTOR_CELLS = 1 << WIDE_BITS };
typedef __uint128_t packed_board;

/* What a heuristic that is a sum over tiles charges for a tile away from home. */
enum tile_charge { CHARGE_NOTHING, CHARGE_ONE, CHARGE_DISTANCE };

struct puzzle {
    struct board goal;
    uint8_t home[MAX_CELLS];   /* by tile: its cell in the goal */
    uint8_t slides[MAX_CELLS]; /* by the blank's cell: the open slides, as a bit mask */
    int step[SLIDE_COUNT];     /* what a slide adds to the blank's cell */
    /* By tile and cell. Row 0 is zeros unless the blank counts. */
    uint8_t cost[MAX_CELLS][MAX_CELLS];
    /* By the blank's cell, the slide and the tile that it moves: the change in the sum. */
    int8_t change[MAX_CELLS][SLIDE_COUNT][32];
    /* The same, laid out for lookups within vectors: every charge is the distance from home, up
     * to some most. */
    struct vector_tables {
        uint8_t row[VECTOR_CELLS], column[VECTOR_CELLS], blank_cost[VECTOR_CELLS]; /* by cell */
        uint8_t home[VECTOR_CELLS];                                                /* by tile */
        int8_t step[SLIDE_COUNT];
        uint8_t most_cost;
    } vectors;
};

void describe_puzzle(struct puzzle *puzzle, const struct board *goal, enum tile_charge charge,
                     bool blank_counts);

/* One board to solve. */
struct tiles {
    struct space space;
    struct puzzle puzzle;
    const struct conflicts *conflicts; /* under linear-conflict */
    const struct patterns *patterns;   /* under a pattern database */
    uint64_t start[5], goal[5];        /* states, as the rules in use lay them out */
};

static inline const struct tiles *tiles_of(const struct space *space)
{
    return (const struct tiles *)space;
}

/* The slides open to the blank, without the one that undoes `last`. */
static inline unsigned onward_slides(const struct puzzle *puzzle, unsigned blank, uint32_t last)
{
    return puzzle->slides[blank] & ~(last == NO_MOVE ? 0 : 1U << SLIDE_DOWN >> last);
}

static inline unsigned slide_target(const struct puzzle *puzzle, unsigned blank, unsigned slide)
{
    return blank + (unsigned)puzzle->step[slide];
}

/* Below, `wide` is a constant wherever speed matters, and narrow boards then cost no more
 * than a uint64_t. */

static inline bool is_wide(struct size size)
{
    return cell_count(size) > NARROW_CELLS;
}

static inline packed_board load_board(const void *state, bool wide)
{
    uint64_t words[2] = {0};
    memcpy(words, state, wide ? sizeof words : sizeof *words);
    return (packed_board)words[1] << 64 | words[0];
}

static inline void store_board(void *state, packed_board board, bool wide)
{
    uint64_t words[2] = {(uint64_t)board, (uint64_t)(board >> 64)};
    memcpy(state, words, wide ? sizeof words : sizeof *words);
}

static inline unsigned tile_at(packed_board board, unsigned cell, bool wide)
{
    uint64_t low = (uint64_t)board, high = (uint64_t)(board >> 64);
    if (!wide)
        return (unsigned)(low >> NARROW_BITS * cell) & 15;
    /* By words, since a shift of 128 bits takes several times as long. The high word's lowest
     * bits reach the field only where it straddles the two. */
    unsigned bit = WIDE_BITS * cell;
    uint64_t word = low ^ ((low ^ high) & -(uint64_t)(bit >= 64));
    return (unsigned)(word >> bit % 64 | high << 1 << (63 - bit % 64)) & 31;
}

static inline packed_board placed_tile(unsigned tile, unsigned cell, bool wide)
{
    return wide ? (packed_board)tile << WIDE_BITS * cell : (uint64_t)tile << NARROW_BITS * cell;
}

/* Taking 1 from every field first borrows at the lowest one that is 0. */
static inline unsigned blank_of(packed_board board, bool wide)
{
    if (!wide) {
        const uint64_t ones = UINT64_MAX / 15, word = (uint64_t)board;
        return (unsigned)__builtin_ctzll((word - ones) & ~word & ones << 3) / NARROW_BITS;
    }
    const packed_board ones = (((packed_board)1 << WIDE_BITS * MAX_CELLS) - 1) / 31;
    packed_board zeros = (board - ones) & ~board & ones << 4;
    int bit = (uint64_t)zeros ? __builtin_ctzll((uint64_t)zeros)
                              : 64 + __builtin_ctzll((uint64_t)(zeros >> 64));
    return (unsigned)bit / WIDE_BITS;
}

static inline packed_board slide_board(const struct puzzle *puzzle, packed_board board,
                                       unsigned slide, bool wide)
{
    unsigned blank = blank_of(board, wide), target = slide_target(puzzle, blank, slide);
    unsigned tile = tile_at(board, target, wide);
    return board ^ placed_tile(tile, target, wide) ^ placed_tile(tile, blank, wide);
}

packed_board pack_board(const struct board *board);
struct board unpack_board(struct size size, packed_board packed);
/* For hot loops: copying a board that was just written a byte at a time stalls the processor. */
void unpack_board_into(struct board *board, struct size size, packed_board packed);

#endif
