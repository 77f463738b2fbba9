/* The two costly passes of section.c, sixteen nodes at a time. */
#include "codec/levels.h"

#include "vectorised.h"

#ifdef __x86_64__

#include <immintrin.h>

/* Unless it optimises, gcc's gather is a macro that passes its own mask with the wrong sign. */
#ifndef __OPTIMIZE__
#pragma GCC diagnostic ignored "-Wsign-conversion"
#endif

enum { LANES = 16 };

void tsb_widen_modes(struct mode_table *modes)
{
    modes->wide = usable_vectors() == VECTORS_AVX512;
    memset(modes->child, NO_CHILD, sizeof modes->child);
    for (size_t mode = 0; mode < modes->count; mode++)
        for (size_t move = 0; move < modes->modes[mode].moves; move++) {
            uint32_t child = modes->modes[mode].children[move];
            modes->wide &= child < WIDE_MODES;
            if (mode < WIDE_MODES)
                modes->child[move][mode] = (uint8_t)child;
        }
}

WITH_AVX512 static inline __m512i lane_numbers(void)
{
    return _mm512_set_epi32(15, 14, 13, 12, 11, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1, 0);
}

WITH_AVX512 static inline __m512i plus(__m512i lanes, size_t number)
{
    return _mm512_add_epi32(lanes, _mm512_set1_epi32((int)number));
}

WITH_AVX512 static inline __mmask16 lanes_left(size_t count)
{
    return (__mmask16)_bzhi_u32(UINT16_MAX, count < LANES ? (unsigned)count : LANES);
}

WITH_AVX512 static inline __mmask16 open_lanes(__m512i nodes, int32_t last)
{
    return _mm512_cmple_epi32_mask(nodes & _mm512_set1_epi32(UINT16_MAX), _mm512_set1_epi32(last));
}

/* A byte for each move of each node. */
WITH_AVX512 static inline __m512i child_modes(const struct mode_table *modes, __m512i nodes,
                                              __mmask16 open)
{
    __m512i bytes =
        _mm512_shuffle_epi8(nodes, _mm512_set4_epi32(0x0c0c0c0c, 0x08080808, 0x04040404, 0));
#pragma GCC unroll 4
    for (unsigned move = 0; move < TSB_MAX_MODE_MOVES; move++)
        bytes = _mm512_mask2_permutex2var_epi8(
            _mm512_loadu_si512(modes->child[move]), bytes, 0x1111111111111111U << move,
            _mm512_loadu_si512(modes->child[move] + WIDE_MODES / 2));
    return _mm512_mask_mov_epi32(_mm512_set1_epi8((char)NO_CHILD), open, bytes);
}

/* For each node, how many children the nodes before it have. */
WITH_AVX512 static inline __m512i children_before(uint64_t children)
{
    __m512i bits = _mm512_slli_epi32(lane_numbers(), 2), all = _mm512_set1_epi32(-1);
    __m512i high_bits = _mm512_subs_epu8(bits, _mm512_set1_epi32(32));
    __m512i low = ~_mm512_sllv_epi32(all, bits) & _mm512_set1_epi32((int)children);
    __m512i high = ~_mm512_sllv_epi32(all, high_bits) & _mm512_set1_epi32((int)(children >> 32));
    return _mm512_add_epi32(_mm512_popcnt_epi32(low), _mm512_popcnt_epi32(high));
}

WITH_AVX512 static inline __m512i first_bytes(__m512i bytes)
{
    return _mm512_cvtepu8_epi32(_mm512_castsi512_si128(bytes));
}

WITH_AVX512 uint32_t tsb_add_families_wide(struct section *section, const struct mode_table *modes,
                                           const struct section_level *parents, size_t next)
{
    uint32_t *nodes = section->nodes, *links = section->links;
    const int32_t last = last_open(parents);
    const __m512i lane_of_byte = _mm512_mullo_epi32(lane_numbers(), _mm512_set1_epi32(0x01010101));
    __m512i passed = _mm512_slli_epi32(plus(lane_numbers(), 1), NODE_REST_SHIFT);
    for (size_t first = parents->start, end = parents->end; first < end; first += LANES) {
        __m512i node = _mm512_loadu_si512(nodes + first);
        __m512i mode = child_modes(modes, node, open_lanes(node, last) & lanes_left(end - first));
        uint64_t children = ~(uint64_t)_mm512_movepi8_mask(mode);
        _mm512_storeu_si512(links + first, plus(children_before(children), next));

        __m512i inherited = _mm512_add_epi32(node & _mm512_set1_epi32(~UINT8_MAX), passed);
        __m512i parent = _mm512_maskz_compress_epi8(children, lane_of_byte);
        mode = _mm512_maskz_compress_epi8(children, mode);
        size_t count = (size_t)_mm_popcnt_u64(children);
        /* Two vectors nearly always suffice, and a fixed count spares a mispredicted branch. */
        for (size_t made = 0; made < 2 * LANES || made < count; made += LANES) {
            _mm512_storeu_si512(nodes + next + made,
                                _mm512_permutexvar_epi32(first_bytes(parent), inherited) |
                                    first_bytes(mode));
            parent = _mm512_alignr_epi32(parent, parent, 4);
            mode = _mm512_alignr_epi32(mode, mode, 4);
        }
        next += count;
        passed = plus(passed, LANES << NODE_REST_SHIFT);
    }
    return (uint32_t)next;
}

/* Neighbours' links lie close together, so a gather is seldom needed. */
WITH_AVX512 static inline __m512i follow_links(const uint32_t *links, size_t first, __mmask16 lanes)
{
    const uint32_t *near = links + links[first];
    __m512i offset = _mm512_maskz_sub_epi32(lanes, _mm512_loadu_si512(links + first),
                                            _mm512_set1_epi32((int)links[first]));
    if (_mm512_cmpge_epu32_mask(offset, _mm512_set1_epi32(2 * LANES)))
        return _mm512_i32gather_epi32(offset, near, sizeof *near);
    return _mm512_permutex2var_epi32(_mm512_loadu_si512(near), offset,
                                     _mm512_loadu_si512(near + LANES));
}

WITH_AVX512 void tsb_locate_wide(struct section *section, size_t level, size_t first, size_t count,
                                 uint32_t *position, uint32_t *visit)
{
    const int32_t last = last_open(&section->levels[level]);
    const uint32_t *nodes = section->nodes + first;
    uint32_t *links = section->links;
    __m512i passed = plus(lane_numbers(), first - section->levels[level].start);
    const __m512i expanded = _mm512_set1_epi32((int)((level + 1) << VISIT_DEPTH_SHIFT));
    const __m512i cutoff = plus(expanded, TSB_CUTOFF << VISIT_OUTCOME_SHIFT);
    for (size_t i = 0; i < count; i += LANES, passed = plus(passed, LANES)) {
        __mmask16 lanes = lanes_left(count - i);
        __m512i node = _mm512_loadu_si512(nodes + i),
                not_shallower = _mm512_add_epi32(follow_links(links, first + i, lanes), passed);
        _mm512_mask_storeu_epi32(links + first + i, lanes, not_shallower);
        _mm512_storeu_si512(
            position + i,
            _mm512_add_epi32(not_shallower, _mm512_srli_epi32(node, NODE_REST_SHIFT)));
        _mm512_storeu_si512(visit + i,
                            _mm512_mask_blend_epi32(open_lanes(node, last), cutoff, expanded) |
                                (node & _mm512_set1_epi32(UINT16_MAX)));
    }
}

#else

void tsb_widen_modes(struct mode_table *modes)
{
    modes->wide = false;
}

#endif
