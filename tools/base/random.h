/* Seeded random numbers (SplitMix64), the same on every machine. */
#ifndef BASE_RANDOM_H
#define BASE_RANDOM_H

#include <stdint.h>

struct random {
    uint64_t state;
};

/* A bijection that scatters bits well enough to serve as a hash. */
static inline uint64_t mix_bits(uint64_t bits)
{
    bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9U;
    bits = (bits ^ (bits >> 27)) * 0x94d049bb133111ebU;
    return bits ^ (bits >> 31);
}

/* Each `stream` of a seed is independent, so the nth problem does not depend on the others. */
static inline struct random random_from(uint64_t seed, uint64_t stream)
{
    return (struct random){mix_bits(mix_bits(seed) + stream)};
}

static inline uint64_t random_bits(struct random *random)
{
    return mix_bits(random->state += 0x9e3779b97f4a7c15U);
}

/* In [0, bound), for a bound above 0. The bias is under bound / 2^64. */
static inline uint64_t random_below(struct random *random, uint64_t bound)
{
    return (uint64_t)(((__uint128_t)random_bits(random) * bound) >> 64);
}

/* In [0, 1). */
static inline double random_real(struct random *random)
{
    return (double)(random_bits(random) >> 11) * 0x1p-53;
}

#endif
