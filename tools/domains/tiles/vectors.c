#include "domains/tiles/vectors.h"

#include <stdlib.h>

void use_vector_expansion(struct tiles *tiles)
{
    tiles->space.expand_with_vectors = NULL;
#ifdef __x86_64__
    const char *limit = getenv("TS_VECTORS");
    /* Before Zen 3, AMD processors take hundreds of cycles over PEXT. */
    if ((limit && strcmp(limit, "none") == 0) || !__builtin_cpu_supports("avx2") ||
        !__builtin_cpu_supports("bmi2") || __builtin_cpu_is("amdfam15h") ||
        __builtin_cpu_is("amdfam17h"))
        return;
    if (!(limit && strcmp(limit, "avx2") == 0) && __builtin_cpu_supports("avx512vbmi") &&
        __builtin_cpu_supports("avx512vbmi2") && __builtin_cpu_supports("avx512vpopcntdq"))
        tiles->space.expand_with_vectors = expand_with_avx512;
    else if (!is_wide(tiles->puzzle.goal.size))
        tiles->space.expand_with_vectors = expand_with_avx2;
#endif
}
