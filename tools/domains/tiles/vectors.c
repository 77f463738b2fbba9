#include "domains/tiles/vectors.h"

#include "base/compiler.h"

void use_vector_expansion(struct tiles *tiles)
{
    tiles->space.expand_faster = NULL;
#ifdef __x86_64__
    const enum vectors usable = usable_vectors();
    if (usable == VECTORS_AVX512)
        tiles->space.expand_faster = expand_with_avx512;
    else if (usable == VECTORS_AVX2 && !is_wide(tiles->puzzle.goal.size))
        tiles->space.expand_faster = expand_with_avx2;
#endif
}
