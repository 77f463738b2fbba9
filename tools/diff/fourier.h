/* A periodogram's transform for one short length, for programs that may not link with FFTW. */
#ifndef DIFF_FOURIER_H
#define DIFF_FOURIER_H

#include "analysis/signal/periodogram.h"

enum { FOURIER_LENGTH = 512 }; /* twice an even power of 4 */

/* The real and imaginary parts, side by side in one register. */
typedef double complex_pair __attribute__((vector_size(16), may_alias));

/* A root of unity a + bi, laid out for multiplying: (a, a) and (-b, b). */
struct twiddle {
    complex_pair real, imaginary;
};

/* The context. */
struct fourier {
    struct twiddle roots[FOURIER_LENGTH];
    complex_pair scratch[FOURIER_LENGTH / 2];
};

void fourier_start(struct fourier *fourier);

transform_function fourier_transform;

#endif
