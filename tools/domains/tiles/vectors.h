/* Expansion of boards in vectors, under a heuristic that is a sum over tiles. */
#ifndef DOMAINS_TILES_VECTORS_H
#define DOMAINS_TILES_VECTORS_H

#include "domains/tiles/puzzle.h"
#include "search/sweep/expansion.h"

/* Picks the widest form that this machine has and TS_VECTORS allows, if any. */
void use_vector_expansion(struct tiles *tiles);

/* The first is for narrow boards only. */
void expand_with_avx2(const struct space *space, struct expansion *expansion);
void expand_with_avx512(const struct space *space, struct expansion *expansion);

#endif
