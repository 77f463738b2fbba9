#include "domains/tiles/vectors.h"

#include <stdlib.h>

void use_vector_expansion(struct tiles *tiles)
{
    tiles->space.expand_with_vectors = NULL;
#ifdef __x86_64__
    const char *widest = getenv("TS_VECTORS");
    if (widest && strcmp(widest, "none") == 0)
        return;
    /* Before Zen 3, AMD processors take hundreds of cycles over PEXT. */
    if (!is_wide(tiles->puzzle.goal.size) && __builtin_cpu_supports("avx2") &&
        __builtin_cpu_supports("bmi2") && !__builtin_cpu_is("amdfam15h") &&
        !__builtin_cpu_is("amdfam17h"))
        tiles->space.expand_with_vectors = expand_with_avx2;
    if (__builtin_cpu_supports("avx512vbmi") && __builtin_cpu_supports("avx512vbmi2") &&
        !(widest && strcmp(widest, "avx2") == 0))
        tiles->space.expand_with_vectors = expand_with_avx512;
#endif
}
