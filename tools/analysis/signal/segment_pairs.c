/* The samples stand in rows of sixteen. Each column is transformed by steps of radix 4, a whole row
 * at a time, which the compiler turns into vectors. Then each square of sixteen rows is rotated in
 * phase and transposed, and two more such steps transform what were its rows. */
#include "analysis/signal/segment_pairs.h"

#include "base/compiler.h"
#include "base/platform.h"
#include "vectorised.h"

#include <math.h>
#include <sys/mman.h>

enum {
    LENGTH = PAIRED_SEGMENT,
    LANES = 16,
    ROWS = LENGTH / LANES,
    SQUARE = LANES * LANES,
    SQUARES = LENGTH / SQUARE,
    PAIRS_IN_SUM = 16, /* few enough that a float keeps their digits */
};

struct phase {
    float re, im;
};

struct row_phases {
    float re[LANES], im[LANES];
};

struct segment_pairs {
    /* The spare row keeps the two apart in the cache. */
    float re[LENGTH + LANES], im[LENGTH];
    float power[LENGTH]; /* in the order that the steps leave */
    /* A sample's rotation between the two halves of the transform is the product of these. */
    struct row_phases of_square[SQUARES], of_row[LANES];
    struct phase roots[ROWS];
    double earlier_power[LENGTH];

    size_t filled, summed; /* samples of the pair, and pairs in `power` */
    int32_t origin[2];     /* each segment's first depth, which is taken from all of them */
    int64_t sum[2];
    void (*add)(struct segment_pairs *pairs, const uint32_t *depths, size_t count);
};

/* ---- The transform ---- */

ALWAYS_INLINE struct phase times(struct phase a, struct phase b)
{
    return (struct phase){a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re};
}

/* Transforms four rows, `gap` samples apart, and takes `excess` from their sum. With `roots`, it
 * then rotates the nth result by n times `angle`. */
ALWAYS_INLINE void butterfly(float *restrict re, float *restrict im, size_t gap,
                             struct phase excess, const struct phase *restrict roots, size_t angle)
{
    for (size_t lane = 0; lane < LANES; lane++) {
        float *x = re + lane, *y = im + lane;
        struct phase even_sum = {x[0] + x[2 * gap], y[0] + y[2 * gap]},
                     even_step = {x[0] - x[2 * gap], y[0] - y[2 * gap]},
                     odd_sum = {x[gap] + x[3 * gap], y[gap] + y[3 * gap]},
                     odd_step = {x[gap] - x[3 * gap], y[gap] - y[3 * gap]};
        struct phase out[] = {
            {even_sum.re + odd_sum.re - excess.re, even_sum.im + odd_sum.im - excess.im},
            {even_step.re + odd_step.im, even_step.im - odd_step.re},
            {even_sum.re - odd_sum.re, even_sum.im - odd_sum.im},
            {even_step.re - odd_step.im, even_step.im + odd_step.re}};
#pragma GCC unroll 4
        for (size_t n = 0; n < 4; n++) {
            struct phase value = n && roots ? times(out[n], roots[n * angle]) : out[n];
            x[n * gap] = value.re;
            y[n * gap] = value.im;
        }
    }
}

/* Leaves four transforms of a quarter of the rows to do. `rows` must be a constant. */
ALWAYS_INLINE void split(float *restrict re, float *restrict im, size_t rows, struct phase excess,
                         const struct phase *restrict roots)
{
    const size_t gap = rows / 4 * LANES;
    butterfly(re, im, gap, excess, NULL, 0);
    for (size_t row = 1; row < rows / 4; row++)
        butterfly(re + row * LANES, im + row * LANES, gap, excess, roots, row * (ROWS / rows));
}

static const struct phase no_excess = {0, 0};

ALWAYS_INLINE void transform_columns(float *restrict re, float *restrict im,
                                     const struct phase *restrict roots)
{
    split(re, im, LANES, no_excess, roots);
    for (size_t first = 0; first < SQUARE; first += SQUARE / 4)
        split(re + first, im + first, 4, no_excess, roots);
}

/* Deals a square's samples into four piles. Twice over, that transposes it. */
ALWAYS_INLINE void deal(float *restrict to, const float *restrict from)
{
    for (size_t i = 0; i < SQUARE / 4; i++)
#pragma GCC unroll 4
        for (size_t pile = 0; pile < 4; pile++)
            to[pile * SQUARE / 4 + i] = from[4 * i + pile];
}

ALWAYS_INLINE struct phase phase_at(const struct row_phases *phases, size_t lane)
{
    return (struct phase){phases->re[lane], phases->im[lane]};
}

ALWAYS_INLINE void finish_square(struct segment_pairs *restrict pairs, size_t square)
{
    _Alignas(64) float re[SQUARE], im[SQUARE], spare[2][SQUARE];
    const size_t first = square * SQUARE;
    transform_columns(pairs->re + first, pairs->im + first, pairs->roots);
    for (size_t row = 0; row < LANES; row++)
        for (size_t lane = 0; lane < LANES; lane++) {
            size_t i = row * LANES + lane;
            struct phase value = times((struct phase){pairs->re[first + i], pairs->im[first + i]},
                                       times(phase_at(&pairs->of_square[square], lane),
                                             phase_at(&pairs->of_row[row], lane)));
            re[i] = value.re;
            im[i] = value.im;
        }
    deal(spare[0], re);
    deal(spare[1], im);
    deal(re, spare[0]);
    deal(im, spare[1]);
    transform_columns(re, im, pairs->roots);
    for (size_t i = 0; i < SQUARE; i++)
        pairs->power[first + i] += re[i] * re[i] + im[i] * im[i];
}

/* The mean reaches bin 0 alone, but its rounding errors would reach others. */
static float four_means(int64_t sum)
{
    return (float)round(4 * (double)sum / (double)LENGTH);
}

/* Depth-first, so that all but the first steps stay in the nearest cache. */
ALWAYS_INLINE void transform_pair(struct segment_pairs *restrict pairs)
{
    struct phase excess = {four_means(pairs->sum[0]), four_means(pairs->sum[1])};
    split(pairs->re, pairs->im, ROWS, excess, pairs->roots);
    for (size_t first = 0; first < LENGTH; first += SQUARE) {
        float *re = pairs->re + first, *im = pairs->im + first;
        if (first % (LENGTH / 4) == 0)
            split(re, im, ROWS / 4, no_excess, pairs->roots);
        if (first % (LENGTH / 16) == 0)
            split(re, im, ROWS / 16, no_excess, pairs->roots);
        if (first % (LENGTH / 64) == 0)
            split(re, im, ROWS / 64, no_excess, pairs->roots);
        finish_square(pairs, first / SQUARE);
    }
}

/* ---- Samples in, powers out ---- */

ALWAYS_INLINE void keep_power(struct segment_pairs *pairs)
{
    for (size_t i = 0; i < LENGTH; i++) {
        pairs->earlier_power[i] += pairs->power[i];
        pairs->power[i] = 0;
    }
    pairs->summed = 0;
}

/* Returns their sum. */
ALWAYS_INLINE int64_t convert(float *restrict samples, const uint32_t *restrict depths,
                              size_t count, int32_t origin)
{
    int64_t sum = 0;
    for (size_t i = 0; i < count; i++) {
        int32_t sample = (int32_t)depths[i] - origin;
        samples[i] = (float)sample;
        sum += sample;
    }
    return sum;
}

ALWAYS_INLINE void add(struct segment_pairs *pairs, const uint32_t *depths, size_t count)
{
    for (size_t taken; count > 0; depths += taken, count -= taken) {
        size_t half = pairs->filled / LENGTH, place = pairs->filled % LENGTH;
        taken = count < LENGTH - place ? count : LENGTH - place;
        if (place == 0) {
            pairs->origin[half] = (int32_t)depths[0];
            pairs->sum[half] = 0;
        }
        pairs->sum[half] +=
            convert((half ? pairs->im : pairs->re) + place, depths, taken, pairs->origin[half]);
        pairs->filled = (pairs->filled + taken) % (2 * LENGTH);
        if (pairs->filled > 0)
            continue;
        transform_pair(pairs);
        if (++pairs->summed == PAIRS_IN_SUM)
            keep_power(pairs);
    }
}

static void add_plainly(struct segment_pairs *pairs, const uint32_t *depths, size_t count)
{
    add(pairs, depths, count);
}

#ifdef __x86_64__

WITH_AVX2 static void add_with_avx2(struct segment_pairs *pairs, const uint32_t *depths,
                                    size_t count)
{
    add(pairs, depths, count);
}

WITH_AVX512 static void add_with_avx512(struct segment_pairs *pairs, const uint32_t *depths,
                                        size_t count)
{
    add(pairs, depths, count);
}

#endif

void pairs_add(struct segment_pairs *pairs, const uint32_t *depths, size_t count)
{
    pairs->add(pairs, depths, count);
}

/* Where a transform of `count` rows leaves each frequency: at its digits in base 4, reversed. */
static size_t reversed(size_t position, size_t count)
{
    size_t frequency = 0;
    for (; count > 1; count /= 4, position /= 4)
        frequency = 4 * frequency + position % 4;
    return frequency;
}

/* The two segments' powers at a bin are, together, the mean of the pair's at it and its mirror. */
static void hand_over(struct segment_pairs *pairs, double *power)
{
    size_t row_place[LANES];
    for (size_t row = 0; row < LANES; row++)
        row_place[row] = reversed(row, LANES) * LANES;
    for (size_t low = 0; low < ROWS; low++) {
        size_t place = reversed(low, ROWS);
        const double *column = pairs->earlier_power + place / LANES * SQUARE + place % LANES;
        for (size_t row = 0, bin = low; row < LANES; row++, bin += ROWS)
            power[bin <= LENGTH / 2 ? bin : LENGTH - bin] +=
                column[row_place[row]] * (bin == LENGTH / 2 ? 1 : 0.5);
    }
    memset(pairs->earlier_power, 0, sizeof pairs->earlier_power);
}

size_t pairs_finish(struct segment_pairs *pairs, double *power, double *rest)
{
    const bool has_lone_segment = pairs->filled >= LENGTH;
    const size_t count = pairs->filled % LENGTH;
    for (size_t i = 0; i < count; i++)
        rest[i] = has_lone_segment ? pairs->im[i] : pairs->re[i];
    pairs->filled -= count;
    /* A constant partner adds no power. */
    for (const uint32_t zeros[SQUARE] = {0}; pairs->filled > 0;)
        pairs_add(pairs, zeros, SQUARE);
    keep_power(pairs);
    hand_over(pairs, power);
    return count;
}

/* ---- Tables ---- */

static struct phase root(size_t numerator, size_t denominator)
{
    double angle = -2 * M_PI * (double)numerator / (double)denominator;
    return (struct phase){(float)cos(angle), (float)sin(angle)};
}

static void set_phases(struct row_phases *phases, size_t frequency)
{
    for (size_t lane = 0; lane < LANES; lane++) {
        struct phase phase = root(frequency * lane, LENGTH);
        phases->re[lane] = phase.re;
        phases->im[lane] = phase.im;
    }
}

static void tabulate(struct segment_pairs *pairs)
{
    for (size_t row = 0; row < ROWS; row++)
        pairs->roots[row] = root(row, ROWS);
    for (size_t square = 0; square < SQUARES; square++)
        set_phases(&pairs->of_square[square], reversed(square, SQUARES));
    for (size_t row = 0; row < LANES; row++)
        set_phases(&pairs->of_row[row], SQUARES * reversed(row, LANES));
}

/* On one huge page it lies evenly in the cache, which it nearly fills. */
_Static_assert(sizeof(struct segment_pairs) <= HUGE_PAGE, "one page");

struct segment_pairs *pairs_new(void)
{
    struct segment_pairs *pairs = grow_pages(NULL, 0, HUGE_PAGE);
    if (!pairs) {
        record_failure("out of memory");
        return NULL;
    }
    tabulate(pairs);
    pairs->add = add_plainly;
#ifdef __x86_64__
    if (usable_vectors() != VECTORS_NONE)
        pairs->add = usable_vectors() == VECTORS_AVX512 ? add_with_avx512 : add_with_avx2;
#endif
    return pairs;
}

void pairs_free(struct segment_pairs *pairs)
{
    if (pairs)
        munmap(pairs, HUGE_PAGE);
}
