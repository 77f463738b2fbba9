/* Weighs the slides of eight narrow boards at a time with AVX2, then packs each board's children.
 */
#include "domains/tiles/vectors.h"

#ifdef __x86_64__

#include <immintrin.h>

/* Weighing is one long chain of steps, so several vectors' chains run side by side. */
enum { PARENTS_IN_VECTOR = 8, PARENTS = 16 * PARENTS_IN_VECTOR };

/* A word for each parent, with a byte for each slide. `legal` and `within` are all ones or 0. */
struct slides {
    uint32_t legal[PARENTS], within[PARENTS], change[PARENTS], h[PARENTS];
    uint32_t target[PARENTS]; /* times 4, as in a board and in a mode */
};

WITH_AVX2 static inline __m256i look_up(const uint8_t table[16], __m256i index)
{
    return _mm256_shuffle_epi8(_mm256_broadcastsi128_si256(_mm_loadu_si128((const void *)table)),
                               index);
}

/* `high` where that bit of the index is set. */
WITH_AVX2 static inline __m256i by_bit(__m256i index, int bit, __m256i low, __m256i high)
{
    return _mm256_blendv_epi8(low, high, _mm256_slli_epi16(index, 7 - bit));
}

WITH_AVX2 static inline __m256i for_each_slide(const uint8_t *of_parents)
{
    return _mm256_mullo_epi32(_mm256_cvtepu8_epi32(_mm_loadl_epi64((const void *)of_parents)),
                              _mm256_set1_epi32(0x01010101));
}

WITH_AVX2 static inline __m256i legal_slides(const uint8_t moves[64], __m256i mode)
{
    __m256i low = by_bit(mode, 4, look_up(moves, mode), look_up(moves + 16, mode));
    __m256i high = by_bit(mode, 4, look_up(moves + 32, mode), look_up(moves + 48, mode));
    __m256i bits = _mm256_set1_epi32(0x08040201);
    return _mm256_cmpeq_epi8(by_bit(mode, 5, low, high) & bits, bits);
}

/* GCC 8 lacks _mm256_loadu2_m128i. */
WITH_AVX2 static inline __m256i load_halves(const __m128i *low, const __m128i *high)
{
    return _mm256_inserti128_si256(_mm256_castsi128_si256(_mm_loadu_si128(low)),
                                   _mm_loadu_si128(high), 1);
}

/* A shuffle reads from two boards in each half of a vector, and a half has four parents. */
WITH_AVX2 static inline __m256i tiles_at(const __m128i *pairs, __m256i cell)
{
    __m256i nibble = _mm256_set1_epi8(NARROW_CELLS - 1);
    __m256i byte =
        (_mm256_srli_epi16(cell, 1) & _mm256_set1_epi8(7)) | _mm256_set1_epi64x(0x0808080800000000);
    __m256i two =
        _mm256_blend_epi32(_mm256_shuffle_epi8(load_halves(pairs, pairs + 2), byte),
                           _mm256_shuffle_epi8(load_halves(pairs + 1, pairs + 3), byte), 0xcc);
    return by_bit(cell, 0, two, _mm256_srli_epi16(two, NARROW_BITS)) & nibble;
}

/* Every charge is the distance from home, up to some most. */
WITH_AVX2 static inline __m256i cost_at(const struct vector_tables *tables, __m256i home,
                                        __m256i cell)
{
    __m256i rows = _mm256_sub_epi8(look_up(tables->row, home), look_up(tables->row, cell));
    __m256i columns = _mm256_sub_epi8(look_up(tables->column, home), look_up(tables->column, cell));
    return _mm256_min_epu8(_mm256_add_epi8(_mm256_abs_epi8(rows), _mm256_abs_epi8(columns)),
                           _mm256_set1_epi8((char)tables->most_cost));
}

/* From one of a pair of tables, by the slide's direction. */
WITH_AVX2 static inline __m256i look_up_across(const uint8_t tables[2][VECTOR_CELLS], __m256i index)
{
    const __m256i sideways = _mm256_set1_epi32(0x00808000),
                  upright = sideways ^ _mm256_set1_epi8(INT8_MIN);
    return look_up(tables[0], index | sideways) | look_up(tables[1], index | upright);
}

/* What each slide adds to the penalties, as conflicts.h explains. */
WITH_AVX2 static inline __m256i conflict_changes(const struct line_tables *lines,
                                                 const void *boards, __m256i sliding, __m256i blank,
                                                 __m256i target)
{
    const __m256i line = look_up_across(lines->home_line, sliding),
                  own_bit = look_up_across(lines->home_bit, sliding);
    const __m256i enters = _mm256_cmpeq_epi8(look_up_across(lines->line, blank), line),
                  leaves = _mm256_cmpeq_epi8(look_up_across(lines->line, target), line);
    const __m256i own_cell = _mm256_blendv_epi8(target, blank, enters);
    __m256i with = _mm256_setzero_si256(), without = with, shortfall = with;
    for (unsigned place = 0; place < lines->longest; place++) {
        __m256i cell = look_up_across(lines->cell[place], line), tile = tiles_at(boards, cell);
        __m256i own = _mm256_cmpeq_epi8(cell, own_cell);
        __m256i at_home = _mm256_cmpeq_epi8(look_up_across(lines->home_line, tile), line);
        __m256i bit = look_up_across(lines->home_bit, tile) & at_home & ~own;
        /* A bit above all the ends makes the longest run longer. */
        shortfall = _mm256_sub_epi8(shortfall, _mm256_cmpgt_epi8(bit, without));
        without = EXTEND_RUNS(_mm256_sub_epi8, without, bit);
        bit |= own_bit & own;
        shortfall = _mm256_add_epi8(shortfall, _mm256_cmpgt_epi8(bit, with));
        with = EXTEND_RUNS(_mm256_sub_epi8, with, bit);
    }
    __m256i penalty = _mm256_cmpeq_epi8(shortfall, _mm256_setzero_si256()) & _mm256_set1_epi8(2);
    return _mm256_sub_epi8(penalty & enters, penalty & leaves);
}

WITH_AVX2 static inline void weigh_slides(const struct tiles *tiles, const struct expansion *in,
                                          size_t first, struct slides *slides)
{
    const struct vector_tables *tables = &tiles->puzzle.vectors;
    __m256i mode = for_each_slide(in->parents.mode + first),
            cells = _mm256_set1_epi8(NARROW_CELLS - 1);
    __m256i legal = legal_slides(in->modes->moves, mode),
            blank = _mm256_srli_epi16(mode, 2) & cells;
    __m256i steps = _mm256_set1_epi32(packed_steps(tables));
    __m256i target = _mm256_add_epi8(blank, steps) & cells;
    const void *boards = in->parents.states + first * sizeof(uint64_t);
    __m256i tile = tiles_at(boards, target), home = look_up(tables->home, tile);
    __m256i change = _mm256_add_epi8(
        _mm256_sub_epi8(cost_at(tables, home, blank), cost_at(tables, home, target)),
        _mm256_sub_epi8(look_up(tables->blank_cost, target), look_up(tables->blank_cost, blank)));
    if (tiles->conflicts)
        change = _mm256_add_epi8(
            change, conflict_changes(&tiles->conflicts->vectors, boards, tile, blank, target));
    __m256i h = _mm256_add_epi8(for_each_slide(in->parents.h + first), change);
    _mm256_storeu_si256((void *)&slides->legal[first % PARENTS], legal);
    _mm256_storeu_si256(
        (void *)&slides->within[first % PARENTS],
        _mm256_andnot_si256(_mm256_cmpgt_epi8(h, _mm256_set1_epi8((char)in->most_h)), legal));
    _mm256_storeu_si256((void *)&slides->change[first % PARENTS], change);
    _mm256_storeu_si256((void *)&slides->h[first % PARENTS], h);
    _mm256_storeu_si256((void *)&slides->target[first % PARENTS], _mm256_slli_epi16(target, 2));
}

WITH_AVX2 static inline void store_chosen(void *to, uint32_t bytes, uint32_t chosen)
{
    bytes = _pext_u32(bytes, chosen);
    memcpy(to, &bytes, sizeof bytes);
}

/* `targets` are those of the open children, packed. */
WITH_AVX2 static inline void store_boards(char *to, const char *parent, unsigned mode,
                                          uint32_t targets)
{
    __m256i board = _mm256_broadcastq_epi64(_mm_loadl_epi64((const void *)parent));
    __m256i from = _mm256_cvtepu8_epi64(_mm_cvtsi32_si128((int)targets));
    __m256i tile = _mm256_srlv_epi64(board, from) & _mm256_set1_epi64x(NARROW_CELLS - 1);
    __m128i blank = _mm_cvtsi32_si128((int)(mode / MODE_MOVES * NARROW_BITS));
    _mm256_storeu_si256((void *)to,
                        board ^ _mm256_sllv_epi64(tile, from) ^ _mm256_sll_epi64(tile, blank));
}

WITH_AVX2 static inline void add_family(struct generation *children,
                                        const struct open_nodes *parents, size_t parent,
                                        const struct slides *slides)
{
    const uint32_t counting = 0x03020100;
    struct open_nodes *open = &children->open;
    size_t lane = parent % PARENTS;
    uint32_t legal = slides->legal[lane], within = slides->within[lane],
             targets = _pext_u32(slides->target[lane], within);
    uint64_t ranks = _pdep_u64(_pext_u32(counting, _pext_u32(within, legal)), 0x00ff00ff00ff00ff);
    uint64_t positions = ranks + children->count * 0x0001000100010001;
    uint64_t parent_ids = parents->position[parent] * (uint64_t)0x0001000100010001;

    store_boards(open->states + open->count * sizeof(uint64_t),
                 parents->states + parent * sizeof(uint64_t), parents->mode[parent], targets);
    store_chosen(open->h + open->count, slides->h[lane], within);
    store_chosen(open->mode + open->count, slides->target[lane] | counting, within);
    memcpy(open->position + open->count, &positions, sizeof positions);
    open->count += (size_t)_mm_popcnt_u32(within) / 8;

    store_chosen(children->h + children->count, slides->h[lane], legal);
    store_chosen(children->change + children->count, slides->change[lane], legal);
    memcpy(children->parent + children->count, &parent_ids, sizeof parent_ids);
    children->count += (size_t)_mm_popcnt_u32(legal) / 8;
}

WITH_AVX2 void expand_with_avx2(const struct space *space, struct expansion *expansion)
{
    const struct expansion in = *expansion;
    struct generation children = in.children;
    struct slides slides;
    children.count = children.open.count = 0;
    for (size_t first = 0; first < in.parents.count; first += PARENTS) {
        size_t end = in.parents.count - first < PARENTS ? in.parents.count : first + PARENTS;
        for (size_t parent = first; parent < end; parent += PARENTS_IN_VECTOR)
            weigh_slides(tiles_of(space), &in, parent, &slides);
        for (size_t parent = first; parent < end; parent++)
            add_family(&children, &in.parents, parent, &slides);
    }
    expansion->children = children;
}

#endif
