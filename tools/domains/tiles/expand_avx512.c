/* Expands sixteen narrow boards at a time with AVX-512: a byte for each slide of each. */
#include "domains/tiles/vectors.h"

#ifdef __x86_64__

#include <immintrin.h>

#define WITH_AVX512 __attribute__((target("avx512f,avx512bw,avx512vbmi,avx512vbmi2,bmi2,popcnt")))

enum { PARENTS = 16, BOARDS_IN_VECTOR = 8 };

/* The slides of some parents. Byte 4p + s is slide s of parent p. Cells are held times 4,
 * which is both a tile's position in a board and the start of the cell's modes. */
struct slides {
    __m512i boards[2];
    __m512i blank, target, tile, change, h;
    __mmask64 legal;
};

WITH_AVX512 static inline __m512i counting_bytes(void)
{
    return _mm512_set_epi64(0x3f3e3d3c3b3a3938, 0x3736353433323130, 0x2f2e2d2c2b2a2928,
                            0x2726252423222120, 0x1f1e1d1c1b1a1918, 0x1716151413121110,
                            0x0f0e0d0c0b0a0908, 0x0706050403020100);
}

WITH_AVX512 static inline __m512i quarter(__m512i bytes)
{
    return _mm512_srli_epi16(bytes, 2) & _mm512_set1_epi8(0x3f);
}

WITH_AVX512 static inline __m512i look_up(const uint8_t table[64], __m512i index)
{
    return _mm512_permutexvar_epi8(index, _mm512_loadu_si512(table));
}

WITH_AVX512 static inline __m512i cost_at(const uint8_t cost[256], __m512i tile, __m512i cell)
{
    __m512i index = _mm512_slli_epi16(tile, NARROW_BITS) | cell;
    __m512i low =
        _mm512_permutex2var_epi8(_mm512_loadu_si512(cost), index, _mm512_loadu_si512(cost + 64));
    __m512i high = _mm512_permutex2var_epi8(_mm512_loadu_si512(cost + 128), index,
                                            _mm512_loadu_si512(cost + 192));
    return _mm512_mask_blend_epi8(_mm512_movepi8_mask(index), low, high);
}

/* A multishift reads from one board for each eight bytes, and those hold two parents' slides. */
WITH_AVX512 static inline __m512i tiles_at(const __m512i boards[2], __m512i positions)
{
    __m512i evens = _mm512_set_epi64(14, 12, 10, 8, 6, 4, 2, 0), odds = evens + 1;
    __m512i tiles = _mm512_multishift_epi64_epi8(
        positions, _mm512_permutex2var_epi64(boards[0], evens, boards[1]));
    tiles =
        _mm512_mask_multishift_epi64_epi8(tiles, 0xf0f0f0f0f0f0f0f0, positions,
                                          _mm512_permutex2var_epi64(boards[0], odds, boards[1]));
    return tiles & _mm512_set1_epi8(NARROW_CELLS - 1);
}

WITH_AVX512 static inline struct slides weigh_slides(const struct narrow_tables *tables,
                                                     const struct modes *modes,
                                                     const struct open_nodes *parents, size_t first)
{
    const char *states = parents->states + first * sizeof(uint64_t);
    struct slides slides = {
        .boards = {_mm512_loadu_si512(states), _mm512_loadu_si512(states + 64)}};
    __m512i parent = quarter(counting_bytes()), mode = look_up(parents->mode + first, parent);
    size_t count = parents->count - first < PARENTS ? parents->count - first : PARENTS;
    slides.legal =
        _mm512_mask_test_epi8_mask(_bzhi_u64(UINT64_MAX, (unsigned)count * SLIDE_COUNT),
                                   look_up(modes->moves, mode), _mm512_set1_epi32(0x08040201));
    slides.blank = mode & _mm512_set1_epi8(0x3c);
    __m512i slide = slides.blank | _mm512_set1_epi32(0x03020100);
    __m512i target_cell = look_up(tables->target, slide);
    slides.target = _mm512_slli_epi16(target_cell, 2);
    slides.tile = tiles_at(slides.boards, slides.target);
    __m512i change = _mm512_sub_epi8(cost_at(tables->cost, slides.tile, quarter(slides.blank)),
                                     cost_at(tables->cost, slides.tile, target_cell));
    slides.change = _mm512_add_epi8(change, look_up(tables->blank_change, slide));
    slides.h = _mm512_add_epi8(look_up(parents->h + first, parent), slides.change);
    return slides;
}

/* Up to 64 bytes, as 16-bit numbers. */
WITH_AVX512 static inline __m512i widened(__m512i bytes, unsigned half)
{
    return _mm512_cvtepu8_epi16(half ? _mm512_extracti64x4_epi64(bytes, 1)
                                     : _mm512_castsi512_si256(bytes));
}

WITH_AVX512 static inline void add_children(struct generation *children,
                                            const struct slides *slides,
                                            const uint16_t *parent_positions)
{
    __m512i parent = _mm512_maskz_compress_epi8(slides->legal, quarter(counting_bytes()));
    __m512i positions = _mm512_loadu_si512(parent_positions);
    _mm512_storeu_si512(children->h + children->count,
                        _mm512_maskz_compress_epi8(slides->legal, slides->h));
    _mm512_storeu_si512(children->change + children->count,
                        _mm512_maskz_compress_epi8(slides->legal, slides->change));
    for (unsigned half = 0; half < 2; half++)
        _mm512_storeu_si512(children->parent + children->count + 32 * half,
                            _mm512_permutexvar_epi16(widened(parent, half), positions));
    children->count += (size_t)_mm_popcnt_u64(slides->legal);
}

WITH_AVX512 static inline void add_boards(char *states, const struct slides *slides, __m512i chosen,
                                          size_t count)
{
    const __mmask64 low_bytes = 0x0101010101010101;
    __m512i which = _mm512_set_epi64(7, 6, 5, 4, 3, 2, 1, 0);
    /* Three vectors nearly always suffice, and a fixed count spares a mispredicted branch. */
    for (size_t made = 0; made < 3 * BOARDS_IN_VECTOR || made < count; made += BOARDS_IN_VECTOR) {
        __m512i slide = _mm512_maskz_permutexvar_epi8(low_bytes, which, chosen);
        __m512i tile = _mm512_maskz_permutexvar_epi8(low_bytes, slide, slides->tile);
        __m512i from = _mm512_maskz_permutexvar_epi8(low_bytes, slide, slides->target);
        __m512i to = _mm512_maskz_permutexvar_epi8(low_bytes, slide, slides->blank);
        __m512i board = _mm512_permutex2var_epi64(slides->boards[0], _mm512_srli_epi64(slide, 2),
                                                  slides->boards[1]);
        _mm512_storeu_si512(states + made * sizeof(uint64_t),
                            board ^ _mm512_sllv_epi64(tile, from) ^ _mm512_sllv_epi64(tile, to));
        which += BOARDS_IN_VECTOR;
    }
}

/* Comes before add_children, whose count is where these children will stand. */
WITH_AVX512 static inline void add_open_children(struct generation *children,
                                                 const struct slides *slides, int most_h)
{
    struct open_nodes *open = &children->open;
    __mmask64 within =
        _mm512_mask_cmple_epi8_mask(slides->legal, slides->h, _mm512_set1_epi8((char)most_h));
    __m512i chosen = _mm512_maskz_compress_epi8(within, counting_bytes());
    __m512i mode = slides->target | _mm512_set1_epi32(0x03020100);
    __m512i rank = _mm512_maskz_compress_epi8(_pext_u64(within, slides->legal), counting_bytes());
    size_t count = (size_t)_mm_popcnt_u64(within);
    _mm512_storeu_si512(open->h + open->count, _mm512_permutexvar_epi8(chosen, slides->h));
    _mm512_storeu_si512(open->mode + open->count, _mm512_permutexvar_epi8(chosen, mode));
    for (unsigned half = 0; half == 0 || 32 * half < count; half++)
        _mm512_storeu_si512(
            open->position + open->count + 32 * half,
            _mm512_add_epi16(widened(rank, half), _mm512_set1_epi16((short)children->count)));
    add_boards(open->states + open->count * sizeof(uint64_t), slides, chosen, count);
    open->count += count;
}

WITH_AVX512 void expand_with_avx512(const struct space *space, struct expansion *expansion)
{
    const struct expansion in = *expansion;
    struct generation children = in.children;
    children.count = children.open.count = 0;
    for (size_t first = 0; first < in.parents.count; first += PARENTS) {
        struct slides slides =
            weigh_slides(&tiles_of(space)->puzzle.narrow, in.modes, &in.parents, first);
        add_open_children(&children, &slides, in.most_h);
        add_children(&children, &slides, in.parents.position + first);
    }
    expansion->children = children;
}

#endif
