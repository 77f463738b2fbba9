/* Expansion of boards in vectors, under a heuristic that is a sum over tiles, with or without
 * linear conflicts. */
#ifndef DOMAINS_TILES_VECTORS_H
#define DOMAINS_TILES_VECTORS_H

#include "domains/tiles/conflicts.h"
#include "search/sweep/expansion.h"
#include "vectorised.h"

#include <string.h>

/* The four steps as one word. _mm_loadu_si32 will not do: GCC 8 lacks it, and in GCC 11.2 it fills
 * the wrong lane. */
static inline int32_t packed_steps(const struct vector_tables *tables)
{
    int32_t word;
    memcpy(&word, tables->step, sizeof word);
    return word;
}

/* Picks the widest form that this machine has and TS_VECTORS allows, if any. */
void use_vector_expansion(struct tiles *tiles);

/* The first is for narrow boards only. */
void expand_with_avx2(const struct space *space, struct expansion *expansion);
void expand_with_avx512(const struct space *space, struct expansion *expansion);

#endif
