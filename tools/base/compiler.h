/* Hints to the compiler, for the few loops that the tools spend their time in. */
#ifndef BASE_COMPILER_H
#define BASE_COMPILER_H

#include <stdlib.h> /* defines __GLIBC__ */

#define ALWAYS_INLINE static inline __attribute__((always_inline))
#define RARELY(condition) __builtin_expect(!!(condition), 0)

/* Marks a function whose loops gain from wide vectors: it is compiled once more for AVX2, and
 * the loader picks the version. Sanitizers cannot yet run when the loader does. */
#if defined(__x86_64__) && defined(__GLIBC__) && !defined(__clang__) && \
    !defined(__SANITIZE_THREAD__) && !defined(__SANITIZE_ADDRESS__)
#define VECTORISED __attribute__((target_clones("avx2", "default")))
#else
#define VECTORISED
#endif

#endif
