/* The rules under pattern databases. A state carries its distances, since a slide changes only
 * one in each view. */
#include "domains/tiles/rules.h"

#include "domains/tiles/patterns.h"
#include "search/engines.h"
#include "vectorised.h"

struct position {
    uint8_t cell[MAX_CELLS]; /* by tile */
    uint8_t distance[MAX_VIEWS][MAX_GROUPS];
    uint8_t sum[MAX_VIEWS];
    uint8_t padding[3];
};

_Static_assert(sizeof(struct position) == sizeof((struct tiles *)0)->start, "room for a state");

/* Each of these two has forms for vectors below. */

static inline unsigned tile_in(const struct position *position, unsigned cell)
{
    return (unsigned)((const uint8_t *)memchr(position->cell, (int)cell, MAX_CELLS) -
                      position->cell);
}

/* The placing of the tile's group, in each view. */
static inline void place_groups(const struct patterns *patterns, const struct position *position,
                                unsigned tile, struct placing placings[MAX_VIEWS])
{
    for (unsigned view = 0; view < MAX_VIEWS; view++)
#pragma GCC unroll 8
        for (unsigned i = 0; i < MAX_PATTERN_TILES; i++) {
            unsigned member = patterns->groups[tile].members[view][i];
            unsigned cell = patterns->cell[view][position->cell[member % NO_TILE]];
            placings[view].cell[i] = (uint8_t)((cell + 1) * (member != NO_TILE));
        }
}

typedef unsigned tile_finder(const struct position *position, unsigned cell);
typedef void group_placer(const struct patterns *patterns, const struct position *position,
                          unsigned tile, struct placing placings[MAX_VIEWS]);

/* Leaves the distances as they were, and returns the tile that moved. */
ALWAYS_INLINE unsigned slide(const struct puzzle *puzzle, const struct position *position,
                             unsigned move, struct position *next, tile_finder *find)
{
    uint8_t blank = position->cell[0], target = (uint8_t)slide_target(puzzle, blank, move);
    unsigned tile = find(position, target);
    *next = *position;
    next->cell[tile] = blank;
    next->cell[0] = target;
    return tile;
}

/* Returns the view's new sum. */
static inline uint8_t set_distance(struct position *position, unsigned view, unsigned group,
                                   unsigned distance)
{
    uint8_t sum = (uint8_t)(position->sum[view] + distance - position->distance[view][group]);
    position->distance[view][group] = (uint8_t)distance;
    return position->sum[view] = sum;
}

/* Brings the distances of the tile's groups up to date. */
static inline void look_up(const struct patterns *patterns, struct position *position,
                           unsigned tile)
{
    struct placing placings[MAX_VIEWS];
    place_groups(patterns, position, tile, placings);
    for (unsigned view = 0; view < MAX_VIEWS; view++) {
        set_distance(position, view, patterns->groups[tile].number[view],
                     pattern_distance(patterns->groups[tile].table[view], placings[view],
                                      patterns->cell[view][position->cell[0]]));
    }
}

static inline uint64_t moves(const struct space *space, const void *state, uint32_t last)
{
    const struct position *position = state;
    return onward_slides(&tiles_of(space)->puzzle, position->cell[0], last);
}

static inline double apply(const struct space *space, const void *state, uint32_t move, void *child)
{
    const struct tiles *tiles = tiles_of(space);
    look_up(tiles->patterns, child, slide(&tiles->puzzle, state, move, child, tile_in));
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

/* ---- Many look-ups at once, for a sweep ---- */

/* Enough children that what is prefetched for one arrives while the others take their turns. */
enum { BATCH = 128, LOOK_UPS = BATCH * MAX_VIEWS };

/* What pattern_distance takes, for each view of each child. */
struct look_ups {
    size_t count;
    struct placing placing[LOOK_UPS];
    const struct pattern_table *table[LOOK_UPS];
    uint8_t blank[LOOK_UPS];
};

/* Does what pattern_distance does, but a step at a time for all, so that none waits for memory. */
ALWAYS_INLINE void find_distances(struct look_ups *restrict all, uint8_t *restrict distances)
{
    enum { VECTOR = 32 };
    uint32_t sets[LOOK_UPS];
    uint16_t orders[LOOK_UPS];
    const struct set_layouts *layouts[LOOK_UPS];
    const uint8_t *least_at[LOOK_UPS], *pair_at[LOOK_UPS];
    uint8_t least[LOOK_UPS], pair[LOOK_UPS];
    /* A whole vector of placings is ranked sooner than a few left over. */
    const size_t count = all->count, ranked = (count + VECTOR - 1) / VECTOR * VECTOR;
    memset(all->placing + count, 0, (ranked - count) * sizeof *all->placing);
    for (size_t i = 0; i < ranked; i++) {
        sets[i] = placing_set(&all->placing[i]);
        orders[i] = placing_order(&all->placing[i]);
    }
#pragma GCC unroll 2
    for (size_t i = 0; i < count; i++)
        __builtin_prefetch(layouts[i] = find_set(all->table[i], sets[i]));
    for (size_t i = 0; i < count; i++) {
        uint32_t layout = layout_of(layouts[i], all->blank[i]);
        __builtin_prefetch(least_at[i] = all->table[i]->data + layout);
        __builtin_prefetch(pair_at[i] = entry_pair(all->table[i], layout, orders[i]));
    }
#pragma GCC unroll 4
    for (size_t i = 0; i < count; i++) {
        least[i] = *least_at[i];
        pair[i] = *pair_at[i];
    }
    for (size_t i = 0; i < count; i++)
        distances[i] = entry_distance(least[i], pair[i], orders[i]);
}

/* Does what look_up does for each child, and gives its h. */
ALWAYS_INLINE void look_up_batch(const struct patterns *restrict patterns,
                                 struct position *restrict children, const uint8_t *restrict moved,
                                 size_t count, uint8_t *restrict h, group_placer *place_all)
{
    struct look_ups all;
    uint8_t distances[LOOK_UPS];
    all.count = count * MAX_VIEWS;
    for (size_t i = 0; i < count; i++) {
        place_all(patterns, &children[i], moved[i], all.placing + i * MAX_VIEWS);
        memcpy(all.table + i * MAX_VIEWS, patterns->groups[moved[i]].table,
               sizeof patterns->groups->table);
#pragma GCC unroll 2
        for (unsigned view = 0; view < MAX_VIEWS; view++)
            all.blank[i * MAX_VIEWS + view] = patterns->cell[view][children[i].cell[0]];
    }
    find_distances(&all, distances);
    for (size_t i = 0; i < count; i++) {
        uint8_t most = 0;
#pragma GCC unroll 2
        for (unsigned view = 0; view < MAX_VIEWS; view++) {
            uint8_t sum = set_distance(&children[i], view, patterns->groups[moved[i]].number[view],
                                       distances[i * MAX_VIEWS + view]);
            most = sum > most ? sum : most;
        }
        h[i] = most;
    }
}

ALWAYS_INLINE void expand(const struct space *space, struct expansion *expansion, tile_finder *find,
                          group_placer *place_all)
{
    const struct tiles *tiles = tiles_of(space);
    list_children(expansion);
    const struct generation nodes = expansion->children;
    const struct position *parents = (const void *)expansion->parents.states;
    for (size_t first = 0; first < nodes.count; first += BATCH) {
        struct position *children = (struct position *)nodes.open.states + first;
        size_t count = nodes.count - first < BATCH ? nodes.count - first : BATCH;
        uint8_t moved[BATCH];
        for (size_t i = 0; i < count; i++) {
            unsigned listed = nodes.parent[first + i];
            moved[i] = (uint8_t)slide(&tiles->puzzle, &parents[listed / MODE_MOVES],
                                      listed % MODE_MOVES, &children[i], find);
        }
        look_up_batch(tiles->patterns, children, moved, count, nodes.h + first, place_all);
    }
    keep_open_children(&rules, space, expansion);
}

static void expand_plainly(const struct space *space, struct expansion *expansion)
{
    expand(space, expansion, tile_in, place_groups);
}

#ifdef __x86_64__

#include <immintrin.h>

/* The bytes past the board's tiles may match too, but they come later. It asks for less than
 * WITH_AVX2, so that code for AVX-512 can inline it. */
__attribute__((target("avx2"))) static inline unsigned tile_in_avx2(const struct position *position,
                                                                    unsigned cell)
{
    __m256i cells = _mm256_loadu_si256((const void *)position);
    return (unsigned)__builtin_ctz(
        (unsigned)_mm256_movemask_epi8(_mm256_cmpeq_epi8(cells, _mm256_set1_epi8((char)cell))));
}

/* From a table of 32 bytes. An index with its top bit set gives 0. */
WITH_AVX2 static inline __m128i select_bytes(const void *table, __m128i index)
{
    const __m128i *halves = table;
    return _mm_blendv_epi8(_mm_shuffle_epi8(_mm_loadu_si128(halves), index),
                           _mm_shuffle_epi8(_mm_loadu_si128(halves + 1), index),
                           _mm_slli_epi16(index, 3));
}

WITH_AVX2 static inline void place_groups_avx2(const struct patterns *patterns,
                                               const struct position *position, unsigned tile,
                                               struct placing placings[MAX_VIEWS])
{
    __m128i members = _mm_loadu_si128((const void *)patterns->groups[tile].members);
    __m128i cells = select_bytes(position, members);
    cells = _mm_blend_epi32(select_bytes(patterns->cell[0], cells),
                            select_bytes(patterns->cell[1], cells), 0xc);
    /* No member is the blank, so only NO_TILE is not positive. */
    __m128i present = _mm_cmpgt_epi8(members, _mm_setzero_si128());
    _mm_storeu_si128((void *)placings, _mm_sub_epi8(cells, present) & present);
}

WITH_AVX2 static void expand_in_avx2(const struct space *space, struct expansion *expansion)
{
    expand(space, expansion, tile_in_avx2, place_groups_avx2);
}

WITH_AVX512 static inline void place_groups_avx512(const struct patterns *patterns,
                                                   const struct position *position, unsigned tile,
                                                   struct placing placings[MAX_VIEWS])
{
    __m512i members =
        _mm512_castsi128_si512(_mm_loadu_si128((const void *)patterns->groups[tile].members));
    __m512i cells = _mm512_permutexvar_epi8(
        members, _mm512_castsi256_si512(_mm256_loadu_si256((const void *)position)));
    __m512i in_view = _mm512_set_epi64(0, 0, 0, 0, 0, 0, 0x2020202020202020, 0);
    cells = _mm512_maskz_permutexvar_epi8(
        _mm512_testn_epi8_mask(members, _mm512_set1_epi8((char)NO_TILE)), cells | in_view,
        _mm512_add_epi8(_mm512_loadu_si512(patterns->cell), _mm512_set1_epi8(1)));
    _mm_storeu_si128((void *)placings, _mm512_castsi512_si128(cells));
}

WITH_AVX512 static void expand_in_avx512(const struct space *space, struct expansion *expansion)
{
    expand(space, expansion, tile_in_avx2, place_groups_avx512);
}

#endif

static void store_position(void *state, const struct patterns *patterns, const struct board *board)
{
    struct position position = {0};
    for (unsigned cell = 0; cell < cell_count(board->size); cell++)
        position.cell[board->tiles[cell]] = (uint8_t)cell;
    for (unsigned tile = 1; tile < cell_count(board->size); tile++)
        look_up(patterns, &position, tile);
    memcpy(state, &position, sizeof position);
}

void use_pattern_rules(struct tiles *tiles, const struct board *start)
{
    tiles->space.engines = &engines;
    tiles->space.expand_faster = expand_plainly;
#ifdef __x86_64__
    if (usable_vectors() != VECTORS_NONE)
        tiles->space.expand_faster =
            usable_vectors() == VECTORS_AVX512 ? expand_in_avx512 : expand_in_avx2;
#endif
    store_position(tiles->start, tiles->patterns, start);
    store_position(tiles->goal, tiles->patterns, &tiles->puzzle.goal);
}
