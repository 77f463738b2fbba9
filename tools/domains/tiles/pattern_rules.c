/* The rules under pattern databases. A state carries its distances, since a slide changes only
 * one in each view. */
#include "domains/tiles/rules.h"

#include "domains/tiles/patterns.h"
#include "search/engines.h"

struct position {
    uint8_t cell[MAX_CELLS]; /* by tile */
    uint8_t distance[MAX_VIEWS][MAX_GROUPS];
    uint8_t sum[MAX_VIEWS];
    uint8_t padding[3];
};

_Static_assert(sizeof(struct position) == sizeof((struct tiles *)0)->start, "room for a state");

static inline void look_up(const struct patterns *patterns, struct position *position,
                           unsigned view_number, unsigned group)
{
    const struct pattern_view *view = &patterns->views[view_number];
    const struct pattern_table *table = &patterns->tables[group];
    uint64_t cells = 0;
#pragma GCC unroll 8
    for (unsigned i = 0; i < MAX_PATTERN_TILES; i++)
        cells |= (uint64_t)view->cell[position->cell[view->tiles[group][i]]] << 8 * i;
    unsigned distance = pattern_distance(table, cells, view->cell[position->cell[0]]);
    uint8_t *known = &position->distance[view_number][group];
    position->sum[view_number] = (uint8_t)(position->sum[view_number] + distance - *known);
    *known = (uint8_t)distance;
}

static inline uint64_t moves(const struct space *space, const void *state, uint32_t last)
{
    const struct position *position = state;
    return onward_slides(&tiles_of(space)->puzzle, position->cell[0], last);
}

static inline double apply(const struct space *space, const void *state, uint32_t move, void *child)
{
    const struct tiles *tiles = tiles_of(space);
    const struct position *position = state;
    struct position *next = child;
    unsigned target = slide_target(&tiles->puzzle, position->cell[0], move);
    const uint8_t *moved = memchr(position->cell, (int)target, MAX_CELLS);
    size_t tile = (size_t)(moved - position->cell);
    *next = *position;
    next->cell[tile] = position->cell[0];
    next->cell[0] = (uint8_t)target;
    for (unsigned view = 0; view < tiles->patterns->view_count; view++)
        look_up(tiles->patterns, next, view, tiles->patterns->views[view].group[tile]);
    return 1;
}

static inline double estimate(const struct space *space, const void *state)
{
    (void)space;
    const struct position *position = state;
    return position->sum[0] > position->sum[1] ? position->sum[0] : position->sum[1];
}

static inline bool is_goal(const struct space *space, const void *state, double h)
{
    return h == 0 && memcmp(state, tiles_of(space)->goal, MAX_CELLS) == 0;
}

static void describe(const struct space *space, const void *state, struct buffer *text)
{
    const struct position *position = state;
    struct board board = {.size = tiles_of(space)->puzzle.goal.size};
    for (unsigned tile = 0; tile < cell_count(board.size); tile++)
        board.tiles[position->cell[tile]] = (uint8_t)tile;
    append_board_text(text, &board);
}

static unsigned place(const struct space *space, const void *state)
{
    (void)space;
    return ((const struct position *)state)->cell[0];
}

static const struct rules rules = {
    .state_size = sizeof(struct position),
    .shape = SHAPE_PUZZLE,
    .unit_costs = true,
    .small_moves = true,
    .moves = moves,
    .next_move = next_move_in_mask,
    .apply = apply,
    .estimate = estimate,
    .is_goal = is_goal,
    .describe = describe,
    .place = place,
};

DEFINE_ENGINES(engines, rules);

static void store_position(void *state, const struct patterns *patterns, const struct board *board)
{
    struct position position = {0};
    for (unsigned cell = 0; cell < cell_count(board->size); cell++)
        position.cell[board->tiles[cell]] = (uint8_t)cell;
    for (unsigned view = 0; view < patterns->view_count; view++)
        for (unsigned group = 0; group < patterns->group_count; group++)
            look_up(patterns, &position, view, group);
    memcpy(state, &position, sizeof position);
}

void use_pattern_rules(struct tiles *tiles, const struct board *start)
{
    tiles->space.engines = &engines;
    store_position(tiles->start, tiles->patterns, start);
    store_position(tiles->goal, tiles->patterns, &tiles->puzzle.goal);
}
