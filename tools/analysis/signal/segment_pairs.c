/* FFTW's estimated plan for the whole length takes twice as long as its best, and a measured one
 * would differ from run to run. So the samples stand as a matrix. FFTW transforms its columns, and
 * then each row, once that has been rotated in phase. Such short plans are estimated well. */
#include "analysis/signal/segment_pairs.h"

#include "analysis/signal/fftw.h"
#include "base/compiler.h"
#include "base/platform.h"
#include "vectorised.h"

#include <fftw3.h>
#include <math.h>
#include <sys/mman.h>

enum {
    LENGTH = DEFAULT_SEGMENT,
    ROWS = 64,
    COLUMNS = LENGTH / ROWS,
    STRIDE = COLUMNS + 8, /* so that a column's samples fall in different cache sets */
    GROUP = 32,           /* columns; a rotation is its group's times its own within that */
    PAIRS_IN_SUM = 16,    /* few enough that a float keeps their digits */
};

/* Complex numbers are pairs of floats, with the first segment in the real parts. */
struct summed_powers {
    float samples[ROWS][2 * STRIDE];
    float rotated[2 * COLUMNS], bins[2 * COLUMNS];
    float power[ROWS][COLUMNS]; /* of bin ROWS * column + row */
    struct rotations {
        float cosines[2 * GROUP], sines[2 * GROUP]; /* as twice each, and as minus and plus each */
        float of_group[COLUMNS / GROUP][2];
    } rotations[ROWS];
    double earlier_power[ROWS][COLUMNS];

    fftwf_plan of_columns, of_row;
    size_t filled, summed; /* samples of the pair, and pairs in `power` */
    int32_t origin[2];     /* each segment's first depth, which is taken from all of them */
};

/* ---- The transform ---- */

VECTORISED static void rotate(const float *restrict row, const struct rotations *restrict by,
                              float *restrict out)
{
    for (size_t group = 0; group < COLUMNS / GROUP; group++, row += 2 * GROUP, out += 2 * GROUP) {
        const float cosine = by->of_group[group][0], sine = by->of_group[group][1];
        for (size_t i = 0; i < 2 * (size_t)GROUP; i += 2) {
            float re = row[i] * by->cosines[i] + row[i + 1] * by->sines[i];
            float im = row[i + 1] * by->cosines[i + 1] + row[i] * by->sines[i + 1];
            out[i] = re * cosine + im * -sine;
            out[i + 1] = im * cosine + re * sine;
        }
    }
}

VECTORISED static void add_power(float *restrict power, const float *restrict bins)
{
    for (size_t i = 0; i < COLUMNS; i++)
        power[i] += bins[2 * i] * bins[2 * i] + bins[2 * i + 1] * bins[2 * i + 1];
}

/* The means reach bin 0 alone, but their rounding errors would reach others. */
VECTORISED static void remove_means(float *restrict row)
{
    enum { LANES = 16 };
    float sums[LANES] = {0}, means[LANES];
    for (size_t i = 0; i < 2 * (size_t)COLUMNS; i += LANES)
        for (size_t lane = 0; lane < LANES; lane++)
            sums[lane] += row[i + lane];
    for (size_t lane = 2; lane < LANES; lane++)
        sums[lane % 2] += sums[lane];
    for (size_t lane = 0; lane < LANES; lane++)
        means[lane] = roundf(sums[lane % 2] / COLUMNS);
    for (size_t i = 0; i < 2 * (size_t)COLUMNS; i += LANES)
        for (size_t lane = 0; lane < LANES; lane++)
            row[i + lane] -= means[lane];
}

static void transform_pair(struct summed_powers *pairs)
{
    fftwf_execute(pairs->of_columns);
    remove_means(pairs->samples[0]);
    for (size_t row = 0; row < ROWS; row++) {
        rotate(pairs->samples[row], &pairs->rotations[row], pairs->rotated);
        fftwf_execute(pairs->of_row);
        add_power(pairs->power[row], pairs->bins);
    }
}

/* ---- Samples in, powers out ---- */

VECTORISED static void keep_power(struct summed_powers *pairs)
{
    for (size_t row = 0; row < ROWS; row++)
        for (size_t column = 0; column < COLUMNS; column++)
            pairs->earlier_power[row][column] += pairs->power[row][column];
    memset(pairs->power, 0, sizeof pairs->power);
    pairs->summed = 0;
}

VECTORISED static void convert(float *restrict samples, const uint32_t *restrict depths,
                               size_t count, int32_t origin)
{
    for (size_t i = 0; i < count; i++)
        samples[i] = (float)((int32_t)depths[i] - origin);
}

VECTORISED static void interleave(float *row)
{
    float parts[2 * COLUMNS];
    memcpy(parts, row, sizeof parts);
    for (size_t i = 0; i < COLUMNS; i++) {
        row[2 * i] = parts[i];
        row[2 * i + 1] = parts[COLUMNS + i];
    }
}

/* Until a row is full, it has its real parts in one half and its imaginary ones in the other. */
static float *half_row(struct summed_powers *pairs, size_t part, size_t place)
{
    return pairs->samples[place / COLUMNS] + part * COLUMNS;
}

static void add(struct summed_powers *pairs, const uint32_t *depths, size_t count)
{
    for (size_t taken; count > 0; depths += taken, count -= taken) {
        const size_t part = pairs->filled / LENGTH, place = pairs->filled % LENGTH;
        const size_t column = place % COLUMNS;
        taken = count < COLUMNS - column ? count : COLUMNS - column;
        if (place == 0)
            pairs->origin[part] = (int32_t)depths[0];
        convert(half_row(pairs, part, place) + column, depths, taken, pairs->origin[part]);
        if (part && column + taken == COLUMNS)
            interleave(half_row(pairs, 0, place));
        pairs->filled = (pairs->filled + taken) % (2 * (size_t)LENGTH);
        if (pairs->filled > 0)
            continue;
        transform_pair(pairs);
        if (++pairs->summed == PAIRS_IN_SUM)
            keep_power(pairs);
    }
}

/* The two segments' powers at a bin are, together, the mean of the pair's at it and its mirror. */
static void hand_over(struct summed_powers *pairs, double *power)
{
    for (size_t bin = 0; bin < LENGTH; bin++)
        power[bin <= LENGTH / 2 ? bin : LENGTH - bin] +=
            pairs->earlier_power[bin % ROWS][bin / ROWS] * (bin == LENGTH / 2 ? 1 : 0.5);
    memset(pairs->earlier_power, 0, sizeof pairs->earlier_power);
}

static size_t finish(struct summed_powers *pairs, double *power, double *rest)
{
    const size_t part = pairs->filled / LENGTH, count = pairs->filled % LENGTH;
    const size_t full = part ? count - count % COLUMNS : 0; /* samples in interleaved rows */
    for (size_t i = 0; i < count; i++)
        rest[i] = i < full ? half_row(pairs, 0, i)[2 * (i % COLUMNS) + 1]
                           : half_row(pairs, part, i)[i % COLUMNS];
    for (size_t i = 0; i < full; i++)
        half_row(pairs, 0, i)[i % COLUMNS] = half_row(pairs, 0, i)[2 * (i % COLUMNS)];
    pairs->filled -= count;
    /* A constant partner adds no power. */
    for (const uint32_t zeros[COLUMNS] = {0}; pairs->filled > 0;)
        add(pairs, zeros, COLUMNS);
    keep_power(pairs);
    hand_over(pairs, power);
    return count;
}

/* ---- Setting up ---- */

static void tabulate(struct rotations *rotations, size_t row)
{
    const double angle = -2 * M_PI * (double)row / LENGTH;
    for (size_t i = 0; i < GROUP; i++) {
        rotations->cosines[2 * i] = rotations->cosines[2 * i + 1] = (float)cos(angle * (double)i);
        rotations->sines[2 * i + 1] = (float)sin(angle * (double)i);
        rotations->sines[2 * i] = -rotations->sines[2 * i + 1];
    }
    for (size_t group = 0; group < COLUMNS / GROUP; group++) {
        rotations->of_group[group][0] = (float)cos(angle * (double)(group * GROUP));
        rotations->of_group[group][1] = (float)sin(angle * (double)(group * GROUP));
    }
}

/* On one huge page it lies evenly in the cache, which it nearly fills. */
_Static_assert(sizeof(struct summed_powers) <= HUGE_PAGE, "one page");

static void free_pairs(struct summed_powers *pairs)
{
    fftwf_destroy_plan(pairs->of_columns);
    fftwf_destroy_plan(pairs->of_row);
    fftwf_cleanup();
    munmap(pairs, HUGE_PAGE);
}

static struct summed_powers *create(void)
{
    struct summed_powers *pairs = grow_pages(NULL, 0, HUGE_PAGE);
    if (pairs && has_memory_to_plan(COLUMNS)) {
        fftwf_complex *samples = (void *)pairs->samples;
        pairs->of_columns =
            fftwf_plan_many_dft(1, &(int){ROWS}, COLUMNS, samples, NULL, STRIDE, 1, samples, NULL,
                                STRIDE, 1, FFTW_FORWARD, FFTW_ESTIMATE);
        pairs->of_row = fftwf_plan_dft_1d(COLUMNS, (void *)pairs->rotated, (void *)pairs->bins,
                                          FFTW_FORWARD, FFTW_ESTIMATE);
    }
    if (!pairs || !pairs->of_columns || !pairs->of_row) {
        if (pairs)
            free_pairs(pairs);
        record_failure("out of memory");
        return NULL;
    }
    for (size_t row = 0; row < ROWS; row++)
        tabulate(&pairs->rotations[row], row);
    return pairs;
}

const struct power_summer segment_pairs = {create, add, finish, free_pairs};
