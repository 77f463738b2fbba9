/* Expands sixteen boards at a time with AVX-512: a byte for each slide of each. */
#include "domains/tiles/vectors.h"

#ifdef __x86_64__

#include <immintrin.h>

/* Where `wide` must be a constant. */
#define SPECIALISED WITH_AVX512 ALWAYS_INLINE

enum { PARENTS = 16, BOARDS_IN_VECTOR = 8 };

/* The slides of some parents. Byte 4p + s is slide s of parent p. */
struct slides {
    __m512i low[2], high[2]; /* words of the parents' boards; only wide ones have a high word */
    __m512i from, to;        /* where the tile that slides stands in a board, in bits */
    __m512i tile, mode, change, h;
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

WITH_AVX512 static inline __m512i look_up(const uint8_t table[VECTOR_CELLS], __m512i index)
{
    return _mm512_permutexvar_epi8(index,
                                   _mm512_broadcast_i64x4(_mm256_loadu_si256((const void *)table)));
}

WITH_AVX512 static inline __m512i cost_at(const struct vector_tables *tables, __m512i home,
                                          __m512i cell)
{
    __m512i rows = _mm512_sub_epi8(look_up(tables->row, home), look_up(tables->row, cell));
    __m512i columns = _mm512_sub_epi8(look_up(tables->column, home), look_up(tables->column, cell));
    return _mm512_min_epu8(_mm512_add_epi8(_mm512_abs_epi8(rows), _mm512_abs_epi8(columns)),
                           _mm512_set1_epi8((char)tables->most_cost));
}

/* The even or the odd words of two vectors. */
WITH_AVX512 static inline __m512i alternate(__m512i first, __m512i second, int odd)
{
    return _mm512_permutex2var_epi64(first, _mm512_set_epi64(14, 12, 10, 8, 6, 4, 2, 0) + odd,
                                     second);
}

SPECIALISED void load_boards(struct slides *slides, const char *states, bool wide)
{
    for (size_t half = 0; half < 2; half++) {
        const __m512i *boards = (const __m512i *)(const void *)states + (wide ? 2 * half : half);
        __m512i first = _mm512_loadu_si512(boards), second = _mm512_loadu_si512(boards + wide);
        slides->low[half] = wide ? alternate(first, second, 0) : first;
        slides->high[half] = alternate(first, second, 1);
    }
}

/* A multishift reads from one word for each eight bytes, and those hold two parents' slides. */
WITH_AVX512 static inline __m512i bits_at(const __m512i words[2], __m512i positions)
{
    __m512i bits = _mm512_multishift_epi64_epi8(positions, alternate(words[0], words[1], 0));
    return _mm512_mask_multishift_epi64_epi8(bits, 0xf0f0f0f0f0f0f0f0, positions,
                                             alternate(words[0], words[1], 1));
}

/* For each slide, the tile at some bit of its parent's board. */
SPECIALISED __m512i tiles_at(const struct slides *slides, __m512i position, bool wide)
{
    __m512i low = bits_at(slides->low, position);
    if (!wide)
        return low & _mm512_set1_epi8(NARROW_CELLS - 1);
    /* A multishift wraps round, so the field that straddles the words is right in its parts. */
    __m512i straddling = _mm512_set1_epi8(64 / WIDE_BITS * WIDE_BITS),
            field = _mm512_set1_epi8(VECTOR_CELLS - 1);
    __m512i in_low = _mm512_maskz_mov_epi8(_mm512_cmplt_epu8_mask(position, straddling), field);
    in_low = _mm512_mask_set1_epi8(in_low, _mm512_cmpeq_epi8_mask(position, straddling),
                                   (1 << 64 % WIDE_BITS) - 1);
    return (low & in_low) | (bits_at(slides->high, position) & field & ~in_low);
}

SPECIALISED __m512i field_position(__m512i cell, bool wide)
{
    return _mm512_mullo_epi16(cell, _mm512_set1_epi16(wide ? WIDE_BITS : NARROW_BITS));
}

/* From one of a pair of tables, by the slide's direction. */
WITH_AVX512 static inline __m512i look_up_across(const uint8_t tables[2][VECTOR_CELLS],
                                                 __m512i index)
{
    const __m512i sideways = _mm512_set1_epi32(VECTOR_CELLS * 0x00010100);
    return _mm512_permutexvar_epi8(index | sideways, _mm512_loadu_si512(tables));
}

/* What each slide adds to the penalties, as conflicts.h explains. */
SPECIALISED __m512i conflict_changes(const struct line_tables *lines, const struct slides *slides,
                                     __m512i blank, __m512i target, bool wide)
{
    const __m512i line = look_up_across(lines->home_line, slides->tile),
                  own_bit = look_up_across(lines->home_bit, slides->tile);
    const __mmask64 enters = _mm512_cmpeq_epi8_mask(look_up_across(lines->line, blank), line),
                    leaves = _mm512_cmpeq_epi8_mask(look_up_across(lines->line, target), line);
    const __m512i own_cell = _mm512_mask_mov_epi8(target, enters, blank);
    __m512i with = _mm512_setzero_si512(), without = with;
    for (unsigned place = 0; place < lines->longest; place++) {
        __m512i cell = look_up_across(lines->cell[place], line);
        __m512i tile = tiles_at(slides, field_position(cell, wide), wide);
        __mmask64 own = _mm512_cmpeq_epi8_mask(cell, own_cell);
        __mmask64 at_home = _mm512_cmpeq_epi8_mask(look_up_across(lines->home_line, tile), line);
        __m512i bit = _mm512_maskz_mov_epi8(at_home & ~own, look_up_across(lines->home_bit, tile));
        without = EXTEND_RUNS(_mm512_sub_epi8, without, bit);
        bit = _mm512_mask_mov_epi8(bit, own, own_bit);
        with = EXTEND_RUNS(_mm512_sub_epi8, with, bit);
    }
    __m512i penalty = _mm512_maskz_set1_epi8(
        _mm512_cmpeq_epi8_mask(look_up(lines->bit_count, with), look_up(lines->bit_count, without)),
        2);
    return _mm512_sub_epi8(_mm512_maskz_mov_epi8(enters, penalty),
                           _mm512_maskz_mov_epi8(leaves, penalty));
}

SPECIALISED struct slides weigh_slides(const struct vector_tables *tables,
                                       const struct line_tables *lines, const struct expansion *in,
                                       size_t first, bool wide)
{
    struct slides slides;
    load_boards(&slides, in->parents.states + first * sizeof(uint64_t) * (wide ? 2 : 1), wide);
    __m512i parent = quarter(counting_bytes()), mode = look_up(in->parents.mode + first, parent);
    __m512i moves = _mm512_permutex2var_epi8(_mm512_loadu_si512(in->modes->moves), mode,
                                             _mm512_loadu_si512(in->modes->moves + 64));
    size_t count = in->parents.count - first < PARENTS ? in->parents.count - first : PARENTS;
    slides.legal = _mm512_mask_test_epi8_mask(_bzhi_u64(UINT64_MAX, (unsigned)count * SLIDE_COUNT),
                                              moves, _mm512_set1_epi32(0x08040201));

    __m512i blank = quarter(mode), steps = _mm512_set1_epi32(packed_steps(tables));
    __m512i target = _mm512_maskz_add_epi8(slides.legal, blank, steps);
    slides.from = field_position(target, wide);
    slides.to = field_position(blank & _mm512_set1_epi8(VECTOR_CELLS - 1), wide);
    slides.mode = _mm512_slli_epi16(target, 2) | _mm512_set1_epi32(0x03020100);
    slides.tile = tiles_at(&slides, slides.from, wide);

    __m512i home = look_up(tables->home, slides.tile);
    slides.change = _mm512_add_epi8(
        _mm512_sub_epi8(cost_at(tables, home, blank), cost_at(tables, home, target)),
        _mm512_sub_epi8(look_up(tables->blank_cost, target), look_up(tables->blank_cost, blank)));
    if (lines)
        slides.change =
            _mm512_add_epi8(slides.change, conflict_changes(lines, &slides, blank, target, wide));
    slides.h = _mm512_add_epi8(look_up(in->parents.h + first, parent), slides.change);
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

/* What a shift by `position` leaves in the high word. Shifts past a word's width give 0. */
WITH_AVX512 static inline __m512i shifted_high(__m512i tile, __m512i position)
{
    return _mm512_srlv_epi64(tile, 64 - position) | _mm512_sllv_epi64(tile, position - 64);
}

/* Writes the boards that the slides numbered in these words lead to. */
SPECIALISED void store_boards(char *states, const struct slides *slides, __m512i slide, bool wide)
{
    const __mmask64 low_bytes = 0x0101010101010101;
    __m512i tile = _mm512_maskz_permutexvar_epi8(low_bytes, slide, slides->tile);
    __m512i from = _mm512_maskz_permutexvar_epi8(low_bytes, slide, slides->from);
    __m512i to = _mm512_maskz_permutexvar_epi8(low_bytes, slide, slides->to);
    __m512i parent = _mm512_srli_epi64(slide, 2);
    __m512i low = _mm512_permutex2var_epi64(slides->low[0], parent, slides->low[1]) ^
                  _mm512_sllv_epi64(tile, from) ^ _mm512_sllv_epi64(tile, to);
    if (!wide) {
        _mm512_storeu_si512(states, low);
        return;
    }
    __m512i high = _mm512_permutex2var_epi64(slides->high[0], parent, slides->high[1]) ^
                   shifted_high(tile, from) ^ shifted_high(tile, to);
    __m512i pairs = _mm512_set_epi64(11, 3, 10, 2, 9, 1, 8, 0);
    _mm512_storeu_si512(states, _mm512_permutex2var_epi64(low, pairs, high));
    _mm512_storeu_si512(states + sizeof low, _mm512_permutex2var_epi64(low, pairs + 4, high));
}

/* Comes before add_children, whose count is where these children will stand. */
SPECIALISED void add_open_children(struct generation *children, const struct slides *slides,
                                   int most_h, bool wide)
{
    struct open_nodes *open = &children->open;
    __mmask64 within =
        _mm512_mask_cmple_epi8_mask(slides->legal, slides->h, _mm512_set1_epi8((char)most_h));
    __m512i chosen = _mm512_maskz_compress_epi8(within, counting_bytes());
    __m512i rank = _mm512_maskz_compress_epi8(_pext_u64(within, slides->legal), counting_bytes());
    size_t count = (size_t)_mm_popcnt_u64(within);
    _mm512_storeu_si512(open->h + open->count, _mm512_permutexvar_epi8(chosen, slides->h));
    _mm512_storeu_si512(open->mode + open->count, _mm512_permutexvar_epi8(chosen, slides->mode));
    for (unsigned half = 0; half == 0 || 32 * half < count; half++)
        _mm512_storeu_si512(
            open->position + open->count + 32 * half,
            _mm512_add_epi16(widened(rank, half), _mm512_set1_epi16((short)children->count)));
    /* Three vectors nearly always suffice, and a fixed count spares a mispredicted branch. */
    __m512i which = _mm512_set_epi64(7, 6, 5, 4, 3, 2, 1, 0);
    for (size_t made = 0; made < 3 * BOARDS_IN_VECTOR || made < count; made += BOARDS_IN_VECTOR) {
        store_boards(open->states + (open->count + made) * sizeof(uint64_t) * (wide ? 2 : 1),
                     slides, _mm512_permutexvar_epi8(which, chosen), wide);
        which += BOARDS_IN_VECTOR;
    }
    open->count += count;
}

SPECIALISED void expand(const struct vector_tables *shared, const struct line_tables *lines,
                        struct expansion *expansion, bool wide)
{
    /* Copies, which the stores below cannot change, so that they stay in registers. */
    const struct vector_tables tables = *shared;
    const struct expansion in = *expansion;
    struct generation children = in.children;
    children.count = children.open.count = 0;
    for (size_t first = 0; first < in.parents.count; first += PARENTS) {
        struct slides slides = weigh_slides(&tables, lines, &in, first, wide);
        add_open_children(&children, &slides, in.most_h, wide);
        add_children(&children, &slides, in.parents.position + first);
    }
    expansion->children = children;
}

WITH_AVX512 void expand_with_avx512(const struct space *space, struct expansion *expansion)
{
    const struct puzzle *puzzle = &tiles_of(space)->puzzle;
    const struct conflicts *conflicts = tiles_of(space)->conflicts;
    bool wide = is_wide(puzzle->goal.size);
    if (conflicts && wide)
        expand(&puzzle->vectors, &conflicts->vectors, expansion, true);
    else if (conflicts)
        expand(&puzzle->vectors, &conflicts->vectors, expansion, false);
    else if (wide)
        expand(&puzzle->vectors, NULL, expansion, true);
    else
        expand(&puzzle->vectors, NULL, expansion, false);
}

#endif
