/* Marks a function whose loops gain from wide vectors: it is compiled once more for AVX2, and
 * the loader picks the version. Sanitizers cannot yet run when the loader does. */
#ifndef TSB_VECTORISED_H
#define TSB_VECTORISED_H

#include <stdlib.h> /* for __GLIBC__ */

#if defined(__x86_64__) && defined(__GLIBC__) && !defined(__clang__) && \
    !defined(__SANITIZE_THREAD__) && !defined(__SANITIZE_ADDRESS__)
#define VECTORISED __attribute__((target_clones("avx2", "default")))
#else
#define VECTORISED
#endif

#endif
