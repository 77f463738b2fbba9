#include "analysis/signal/periodogram.h"

#include "base/compiler.h"
#include "base/memory.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { ALIGNMENT = 64, TRANSFORM_SLACK = 2 };

static bool make_room(struct periodogram *periodogram, size_t needed)
{
    if (needed <= periodogram->capacity)
        return true;
    if (needed > MOST_SEGMENT)
        return fail("too many visits for one transform, which takes at most %d; use --segment N",
                    MOST_SEGMENT);
    size_t capacity = periodogram->capacity ? periodogram->capacity : DEFAULT_SEGMENT;
    while (capacity < needed)
        capacity *= 2;
    void *samples;
    if (posix_memalign(&samples, ALIGNMENT, (capacity + TRANSFORM_SLACK) * sizeof(double)) != 0)
        return fail("out of memory for a segment of %zu visits; use a smaller --segment", needed);
    if (periodogram->filled)
        memcpy(samples, periodogram->samples, periodogram->filled * sizeof(double));
    free(periodogram->samples);
    periodogram->samples = samples;
    periodogram->capacity = capacity;
    return true;
}

static void remove_mean(double *samples, size_t count)
{
    enum { LANES = 8 }; /* sums that need not wait for one another */
    double sums[LANES] = {0}, sum = 0;
    size_t i = 0;
    for (; i + LANES <= count; i += LANES)
        for (size_t lane = 0; lane < LANES; lane++)
            sums[lane] += samples[i + lane];
    for (; i < count; i++)
        sum += samples[i];
    for (size_t lane = 0; lane < LANES; lane++)
        sum += sums[lane];
    double mean = sum / (double)count;
    for (i = 0; i < count; i++)
        samples[i] -= mean;
}

static bool apply_hann(struct periodogram *periodogram)
{
    size_t count = periodogram->filled;
    if (periodogram->taper_length != count) {
        free(periodogram->taper);
        periodogram->taper_length = 0;
        periodogram->taper = allocate(count, sizeof(double));
        if (!periodogram->taper)
            return false;
        periodogram->taper_length = count;
        for (size_t i = 0; i < count; i++)
            periodogram->taper[i] = 0.5 - 0.5 * cos(2 * M_PI * (double)i / (double)count);
    }
    for (size_t i = 0; i < count; i++)
        periodogram->samples[i] *= periodogram->taper[i];
    return true;
}

VECTORISED static void add_powers(double *restrict power, const double *restrict bins, size_t count)
{
    for (size_t i = 0; i < count; i++)
        power[i] += bins[2 * i] * bins[2 * i] + bins[2 * i + 1] * bins[2 * i + 1];
}

bool periodogram_start(struct periodogram *periodogram, size_t length)
{
    periodogram_clear(periodogram);
    periodogram->power = allocate(length / 2 + 1, sizeof(double));
    periodogram->length = periodogram->power ? length : 0;
    return periodogram->power != NULL;
}

static bool take_samples(struct periodogram *periodogram, size_t length, double *power)
{
    size_t count = periodogram->filled;
    double *samples = periodogram->samples;
    /* In a full segment with no window, the mean reaches bin 0 alone. */
    if (count < length || periodogram->window != WINDOW_NONE)
        remove_mean(samples, count);
    if (periodogram->window == WINDOW_HANN && !apply_hann(periodogram))
        return false;
    memset(samples + count, 0, (length - count) * sizeof *samples);
    if (!periodogram->transform(periodogram->context, samples, length))
        return false;
    add_powers(power, samples, length / 2 + 1);
    periodogram->total += count;
    periodogram->filled = 0;
    return true;
}

static bool take_segment(struct periodogram *periodogram, size_t length)
{
    return make_room(periodogram, length) &&
           (periodogram->length || periodogram_start(periodogram, length)) &&
           take_samples(periodogram, length, periodogram->power);
}

/* Padding each of many short signals to a whole segment would waste nearly all the work. A power
 * spectrum is the transform of the autocorrelation, and padding to twice the signal's length
 * already holds all of that. So powers are added at such lengths, and stretched once, at the end.
 */
static bool take_short_signal(struct periodogram *periodogram)
{
    unsigned bits = 1;
    while ((size_t)1 << bits < 2 * periodogram->filled)
        bits++;
    size_t length = (size_t)1 << bits;
    double **power = &periodogram->short_power[bits];
    if (!*power)
        *power = allocate(length / 2 + 1, sizeof **power);
    return *power && take_samples(periodogram, length, *power);
}

/* Both transforms are of even sequences, so they are real, and each is its own inverse. */
static bool stretch_power(struct periodogram *periodogram, double *values, size_t length)
{
    size_t segment = periodogram->length;
    double *samples = periodogram->samples;
    for (size_t bin = 0; bin <= length / 2; bin++)
        samples[bin] = samples[length - bin] = values[bin];
    if (!periodogram->transform(periodogram->context, samples, length))
        return false;
    for (size_t lag = 0; lag < length / 2; lag++)
        values[lag] = samples[2 * lag] / (double)length;
    memset(samples, 0, segment * sizeof *samples);
    for (size_t lag = 0; lag < length / 2; lag++)
        samples[lag] = samples[segment - lag] = values[lag];
    if (!periodogram->transform(periodogram->context, samples, segment))
        return false;
    for (size_t bin = 0; bin <= segment / 2; bin++)
        periodogram->power[bin] += samples[2 * bin] < 0 ? 0 : samples[2 * bin];
    return true;
}

bool periodogram_settle(struct periodogram *periodogram)
{
    bool done = true;
    for (unsigned bits = 0; bits < SEGMENT_BITS; bits++) {
        double *power = periodogram->short_power[bits];
        done = done && (!power || stretch_power(periodogram, power, (size_t)1 << bits));
        free(power);
        periodogram->short_power[bits] = NULL;
    }
    return done;
}

/* Cuts `count` down to what fits in the current segment, and says where that goes. */
static double *next_samples(struct periodogram *periodogram, size_t *count)
{
    size_t segment = periodogram->segment;
    if (segment && periodogram->filled == segment && !take_segment(periodogram, segment))
        return NULL;
    if (segment && *count > segment - periodogram->filled)
        *count = segment - periodogram->filled;
    if (!make_room(periodogram, periodogram->filled + *count))
        return NULL;
    periodogram->filled += *count;
    return periodogram->samples + periodogram->filled - *count;
}

/* Samples are stored less the first of their segment. Then a constant gives exact zeros,
 * not rounding noise that scaling would blow up into a spectrum. */
bool periodogram_add(struct periodogram *periodogram, const double *samples, size_t count)
{
    for (size_t taken; (taken = count) > 0; samples += taken, count -= taken) {
        double *out = next_samples(periodogram, &taken);
        if (!out)
            return false;
        if (out == periodogram->samples)
            periodogram->origin = samples[0];
        double origin = periodogram->origin;
        for (size_t i = 0; i < taken; i++)
            out[i] = samples[i] - origin;
    }
    return true;
}

VECTORISED static void convert_depths(double *out, const uint32_t *depths, size_t count,
                                      int32_t origin)
{
    for (size_t i = 0; i < count; i++)
        out[i] = (int32_t)depths[i] - origin;
}

static bool is_pairing(const struct periodogram *periodogram)
{
    return periodogram->summer && periodogram->segment == DEFAULT_SEGMENT &&
           periodogram->window == WINDOW_NONE && periodogram->signal_depths >= EXACT_DEPTHS;
}

static bool add_to_pairs(struct periodogram *periodogram, const uint32_t *depths, size_t count)
{
    if ((periodogram->filled && !take_segment(periodogram, DEFAULT_SEGMENT)) ||
        (!periodogram->pairs && !(periodogram->pairs = periodogram->summer->create())))
        return false;
    periodogram->summer->add(periodogram->pairs, depths, count);
    periodogram->total += count;
    periodogram->signal_depths += count;
    return true;
}

/* Leaves an unfinished segment in `samples`, like any other. */
static void finish_pairs(struct periodogram *periodogram)
{
    periodogram->filled =
        periodogram->summer->finish(periodogram->pairs, periodogram->power, periodogram->samples);
    periodogram->total -= periodogram->filled;
}

bool periodogram_add_depths(struct periodogram *periodogram, const uint32_t *depths, size_t count)
{
    for (size_t taken; (taken = count) > 0; depths += taken, count -= taken) {
        if (is_pairing(periodogram))
            return add_to_pairs(periodogram, depths, count);
        double *out = next_samples(periodogram, &taken);
        if (!out)
            return false;
        if (out == periodogram->samples)
            periodogram->origin = depths[0];
        convert_depths(out, depths, taken, (int32_t)periodogram->origin);
        periodogram->signal_depths += taken;
    }
    return true;
}

bool periodogram_end_signal(struct periodogram *periodogram)
{
    /* The direct way keeps more digits of the weakest bins, and a few cost little. */
    enum { FEW_SIGNALS = 100 };
    if (periodogram->signal_depths > EXACT_DEPTHS && is_pairing(periodogram))
        finish_pairs(periodogram);
    periodogram->signal_depths = 0;
    size_t count = periodogram->filled;
    if (count == 0)
        return true;
    if (periodogram->fixed && count <= periodogram->segment / 4 &&
        ++periodogram->short_signals > FEW_SIGNALS)
        return take_short_signal(periodogram);
    bool stands_alone = !periodogram->fixed && !periodogram->length;
    return take_segment(periodogram, stands_alone ? count : periodogram->segment);
}

double periodogram_strength(const struct periodogram *periodogram, size_t bin)
{
    return sqrt(periodogram->power[bin] /
                ((double)periodogram->length * (double)periodogram->total));
}

bool periodogram_copy(struct periodogram *copy, const struct periodogram *original)
{
    size_t length = original->length;
    if ((length && !periodogram_start(copy, length)) || !make_room(copy, original->filled))
        return false;
    if (length)
        memcpy(copy->power, original->power, (length / 2 + 1) * sizeof *copy->power);
    if (original->filled)
        memcpy(copy->samples, original->samples, original->filled * sizeof *copy->samples);
    copy->total = original->total;
    copy->filled = original->filled;
    copy->origin = original->origin;
    return true;
}

void periodogram_clear(struct periodogram *periodogram)
{
    free(periodogram->power);
    periodogram->power = NULL;
    periodogram->length = 0;
    periodogram->total = periodogram->short_signals = 0;
}

void periodogram_free(struct periodogram *periodogram)
{
    periodogram_clear(periodogram);
    for (unsigned bits = 0; bits < SEGMENT_BITS; bits++)
        free(periodogram->short_power[bits]);
    free(periodogram->samples);
    free(periodogram->taper);
    if (periodogram->pairs)
        periodogram->summer->free(periodogram->pairs);
}
