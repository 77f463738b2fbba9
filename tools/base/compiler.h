/* Hints to the compiler, for the few loops that the tools spend their time in. */
#ifndef BASE_COMPILER_H
#define BASE_COMPILER_H

#include <vectorised.h>

#define ALWAYS_INLINE static inline __attribute__((always_inline))
#define RARELY(condition) __builtin_expect(!!(condition), 0)

#endif
