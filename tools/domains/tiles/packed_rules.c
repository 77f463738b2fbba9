/* The rules on packed boards, compiled for each width, with and without linear conflicts. */
#include "domains/tiles/rules.h"

#include "domains/tiles/conflicts.h"
#include "domains/tiles/vectors.h"
#include "search/engines.h"

static inline uint64_t moves(const struct space *space, const void *state, uint32_t last, bool wide)
{
    return onward_slides(&tiles_of(space)->puzzle, blank_of(load_board(state, wide), wide), last);
}

ALWAYS_INLINE double apply(const struct space *space, const void *state, uint32_t move, void *child,
                           bool wide)
{
    store_board(child, slide_board(&tiles_of(space)->puzzle, load_board(state, wide), move, wide),
                wide);
    return 1;
}

static double estimate(const struct space *space, const void *state)
{
    const struct tiles *tiles = tiles_of(space);
    struct size size = tiles->puzzle.goal.size;
    bool wide = is_wide(size);
    packed_board board = load_board(state, wide);
    int sum = 0;
    for (unsigned cell = 0; cell < cell_count(size); cell++)
        sum += tiles->puzzle.cost[tile_at(board, cell, wide)][cell];
    for (unsigned line = 0; tiles->conflicts && line < tiles->conflicts->line_count; line++)
        sum += tiles->conflicts->penalty[line_key(&tiles->conflicts->lines[line], board, wide)];
    return sum;
}

ALWAYS_INLINE int change(const struct space *space, const void *state, uint32_t move, bool wide,
                         bool conflicts)
{
    const struct tiles *tiles = tiles_of(space);
    packed_board board = load_board(state, wide);
    unsigned blank = blank_of(board, wide);
    unsigned tile = tile_at(board, slide_target(&tiles->puzzle, blank, move), wide);
    int sum = (int)tiles->puzzle.change[blank][move][tile];
    if (!conflicts)
        return sum;
    /* Most slides cross no line, but finding that out would cost a mispredicted branch. */
    struct crossing crossing = tiles->conflicts->crossings[blank][move][tile];
    const uint8_t *penalty =
        tiles->conflicts->penalty + line_key(&tiles->conflicts->lines[crossing.line], board, wide);
    return sum + penalty[crossing.key_change] - *penalty;
}

static void describe(const struct space *space, const void *state, struct buffer *text)
{
    struct size size = tiles_of(space)->puzzle.goal.size;
    struct board board;
    unpack_board_into(&board, size, load_board(state, is_wide(size)));
    append_board_text(text, &board);
}

#define DEFINE_PACKED_RULES(name, wide, conflicts)                                                 \
    static inline uint64_t name##_moves(const struct space *space, const void *state,              \
                                        uint32_t last)                                             \
    {                                                                                              \
        return moves(space, state, last, wide);                                                    \
    }                                                                                              \
    static inline double name##_apply(const struct space *space, const void *state, uint32_t move, \
                                      void *child)                                                 \
    {                                                                                              \
        return apply(space, state, move, child, wide);                                             \
    }                                                                                              \
    static inline double name##_estimate_move(const struct space *space, const void *state,        \
                                              double h, uint32_t move)                             \
    {                                                                                              \
        return h + change(space, state, move, wide, conflicts);                                    \
    }                                                                                              \
    static inline bool name##_is_goal(const struct space *space, const void *state, double h)      \
    {                                                                                              \
        (void)h;                                                                                   \
        return load_board(state, wide) == load_board(tiles_of(space)->goal, wide);                 \
    }                                                                                              \
    static unsigned name##_place(const struct space *space, const void *state)                     \
    {                                                                                              \
        (void)space;                                                                               \
        return blank_of(load_board(state, wide), wide);                                            \
    }                                                                                              \
    static const struct rules name##_rules = {                                                     \
        .state_size = (wide) ? sizeof(packed_board) : sizeof(uint64_t),                            \
        .shape = SHAPE_PUZZLE,                                                                     \
        .unit_costs = true,                                                                        \
        .small_moves = true,                                                                       \
        .moves = name##_moves,                                                                     \
        .next_move = next_move_in_mask,                                                            \
        .apply = name##_apply,                                                                     \
        .estimate = estimate,                                                                      \
        .estimate_move = name##_estimate_move,                                                     \
        .is_goal = name##_is_goal,                                                                 \
        .place = name##_place,                                                                     \
        .describe = describe,                                                                      \
    }

DEFINE_PACKED_RULES(narrow, false, false);
DEFINE_PACKED_RULES(wide, true, false);
DEFINE_PACKED_RULES(narrow_conflict, false, true);
DEFINE_PACKED_RULES(wide_conflict, true, true);

DEFINE_ENGINES(narrow_engines, narrow_rules);
DEFINE_ENGINES(wide_engines, wide_rules);
DEFINE_ENGINES(narrow_conflict_engines, narrow_conflict_rules);
DEFINE_ENGINES(wide_conflict_engines, wide_conflict_rules);

void use_packed_rules(struct tiles *tiles, const struct board *start)
{
    bool wide = is_wide(start->size);
    if (tiles->conflicts)
        tiles->space.engines = wide ? &wide_conflict_engines : &narrow_conflict_engines;
    else
        tiles->space.engines = wide ? &wide_engines : &narrow_engines;
    use_vector_expansion(tiles);
    store_board(tiles->start, pack_board(start), wide);
    store_board(tiles->goal, pack_board(&tiles->puzzle.goal), wide);
}
