/* Choosing vector instructions at run time. The tools use this header too, so that they and the
 * library always choose alike. It is not installed. */
#ifndef TSB_VECTORISED_H
#define TSB_VECTORISED_H

#include <stdlib.h>
#include <string.h>

/* Marks a function whose loops gain from wide vectors: it is compiled again for AVX2 and AVX-512,
 * and the loader picks the version. Sanitizers cannot yet run when the loader does. */
#if defined(__x86_64__) && defined(__GLIBC__) && !defined(__clang__) && \
    !defined(__SANITIZE_THREAD__) && !defined(__SANITIZE_ADDRESS__)
#if __GNUC__ >= 12
#define VECTORISED __attribute__((target_clones("arch=x86-64-v4", "avx2", "default")))
#else
#define VECTORISED __attribute__((target_clones("avx2", "default")))
#endif
#else
#define VECTORISED
#endif

enum vectors { VECTORS_NONE, VECTORS_AVX2, VECTORS_AVX512 };

/* Mark a function that is written for those instructions. */
#define WITH_AVX2 __attribute__((target("avx2,bmi,bmi2,popcnt")))
#define WITH_AVX512 \
    __attribute__((target("avx512f,avx512bw,avx512vbmi,avx512vbmi2,avx512vpopcntdq,bmi2,popcnt")))

/* The widest instructions that hand-written code may use: those of this machine, unless TS_VECTORS
 * names narrower ones. */
static inline enum vectors usable_vectors(void)
{
#ifdef __x86_64__
    const char *limit = getenv("TS_VECTORS");
    /* Before Zen 3, AMD processors take hundreds of cycles over PEXT. */
    if ((limit && strcmp(limit, "none") == 0) || !__builtin_cpu_supports("avx2") ||
        !__builtin_cpu_supports("bmi2") || __builtin_cpu_is("amdfam15h") ||
        __builtin_cpu_is("amdfam17h"))
        return VECTORS_NONE;
    if ((limit && strcmp(limit, "avx2") == 0) || !__builtin_cpu_supports("avx512vbmi") ||
        !__builtin_cpu_supports("avx512vbmi2") || !__builtin_cpu_supports("avx512vpopcntdq"))
        return VECTORS_AVX2;
    return VECTORS_AVX512;
#else
    return VECTORS_NONE;
#endif
}

#endif
