#include "diff/fourier.h"

#include "base/compiler.h"

#include <math.h>

enum { PAIRS = FOURIER_LENGTH / 2, QUARTER = PAIRS / 4 };

void fourier_start(struct fourier *fourier)
{
    for (size_t k = 0; k < FOURIER_LENGTH; k++) {
        double angle = -2 * M_PI * (double)k / (double)FOURIER_LENGTH, a = cos(angle),
               b = sin(angle);
        fourier->roots[k] = (struct twiddle){{a, a}, {-b, b}};
    }
}

static inline complex_pair rotate(complex_pair z, struct twiddle root)
{
    return z * root.real + (complex_pair){z[1], z[0]} * root.imaginary;
}

static inline complex_pair conjugate(complex_pair z)
{
    return z * (complex_pair){1, -1};
}

static inline complex_pair times_minus_i(complex_pair z)
{
    return conjugate((complex_pair){z[1], z[0]});
}

/* A radix-4 Stockham pass over `stride` interleaved transforms. It needs no bit reversal. */
static inline void split_in_four(const struct twiddle *roots, const complex_pair *in,
                                 complex_pair *out, size_t stride)
{
    for (size_t k = 0; k < QUARTER; k += stride, out += 3 * stride) {
        const struct twiddle once = roots[2 * k], twice = roots[4 * k], thrice = roots[6 * k];
        for (size_t i = 0; i < stride; i++, in++, out++) {
            complex_pair even_sum = in[0] + in[2 * QUARTER], even_gap = in[0] - in[2 * QUARTER];
            complex_pair odd_sum = in[QUARTER] + in[3 * QUARTER];
            complex_pair odd_gap = times_minus_i(in[QUARTER] - in[3 * QUARTER]);
            out[0] = even_sum + odd_sum;
            out[stride] = rotate(even_gap + odd_gap, once);
            out[2 * stride] = rotate(even_sum - odd_sum, twice);
            out[3 * stride] = rotate(even_gap - odd_gap, thrice);
        }
    }
}

/* Even samples were taken as real parts and odd ones as imaginary; this parts them again. */
static void untangle(const struct twiddle *roots, complex_pair *bins)
{
    bins[PAIRS] = bins[0];
    for (size_t k = 0; k <= PAIRS / 2; k++) {
        complex_pair low = 0.5 * bins[k], high = bins[PAIRS - k] * (complex_pair){0.5, -0.5};
        complex_pair even = low + high, odd = rotate(times_minus_i(low - high), roots[k]);
        bins[k] = even + odd;
        bins[PAIRS - k] = conjugate(even - odd);
    }
}

VECTORISED bool fourier_transform(void *context, double *samples, size_t length)
{
    struct fourier *fourier = context;
    complex_pair *pairs = (complex_pair *)samples;

    (void)length;
#pragma GCC unroll 2
    for (size_t stride = 1; stride < PAIRS; stride *= 16) {
        split_in_four(fourier->roots, pairs, fourier->scratch, stride);
        split_in_four(fourier->roots, fourier->scratch, pairs, 4 * stride);
    }
    untangle(fourier->roots, pairs);
    return true;
}
