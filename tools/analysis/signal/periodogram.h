/* The strength of each frequency in signals of any length. Signals are cut into segments, and
 * the powers of all segments are added. The transform itself is the caller's to supply. */
#ifndef ANALYSIS_SIGNAL_PERIODOGRAM_H
#define ANALYSIS_SIGNAL_PERIODOGRAM_H

#include "base/error.h"

#include <stddef.h>
#include <stdint.h>

enum { DEFAULT_SEGMENT = 65536, SEGMENT_BITS = 30, MOST_SEGMENT = 1 << SEGMENT_BITS };

enum { EXACT_DEPTHS = 4 * DEFAULT_SEGMENT };

/* Replaces `length` samples, which have room for two more and are aligned to 64 bytes, by bins
 * 0 to length / 2 of their unscaled transform, as real and imaginary parts in turn. */
typedef bool transform_function(void *context, double *samples, size_t length);

/* A quicker way to the powers of many default segments of depths, in single precision. */
struct power_summer {
    struct summed_powers *(*create)(void); /* NULL on failure */
    void (*add)(struct summed_powers *sums, const uint32_t *depths, size_t count);
    /* Adds the powers of the whole segments to `power`, by bin, and starts afresh. The depths of an
     * unfinished segment, less some constant, go to `rest`, and their number is returned. */
    size_t (*finish)(struct summed_powers *sums, double *power, double *rest);
    void (*free)(struct summed_powers *sums);
};

enum window { WINDOW_NONE, WINDOW_HANN };

/* Set the first group of fields, and leave the rest zero. */
struct periodogram {
    transform_function *transform;
    void *context;
    size_t segment; /* 0 for one transform of the whole signal */
    bool fixed;     /* a lone short signal too is padded to a segment, so that others can join */
    enum window window;
    const struct power_summer *summer; /* optional */

    size_t length;  /* of the transforms in `power`, or 0 before the first */
    uint64_t total; /* samples in `power` */
    double *power;  /* for bins 0 to length / 2; that of bin 0 means nothing */

    double *samples;
    size_t filled, capacity;
    double origin;
    double *taper;
    size_t taper_length;
    uint64_t short_signals, signal_depths; /* of the current signal, so far */
    struct summed_powers *pairs; /* takes a long signal's later depths, in place of `samples` */
    double *short_power[SEGMENT_BITS]; /* not yet in `power`; from transforms of length 2^index */
};

/* The samples must be finite. */
MUST_CHECK bool periodogram_add(struct periodogram *periodogram, const double *samples,
                                size_t count);
/* The same, but quicker than converting first. With a summer, the default segment and no window,
 * those after the first EXACT_DEPTHS of a signal are transformed in single precision. */
MUST_CHECK bool periodogram_add_depths(struct periodogram *periodogram, const uint32_t *depths,
                                       size_t count);

/* Takes in the last segment of a signal. Another signal may follow, if `fixed` is set. */
MUST_CHECK bool periodogram_end_signal(struct periodogram *periodogram);

/* With `fixed`, call it after the last signal, before reading any strength. */
MUST_CHECK bool periodogram_settle(struct periodogram *periodogram);

/* Starts `power` from zeros, for transforms of this length. */
MUST_CHECK bool periodogram_start(struct periodogram *periodogram, size_t length);

/* |F(bin)|, for a bin from 1 to length / 2. */
double periodogram_strength(const struct periodogram *periodogram, size_t bin);

/* Gives `copy`, which is clear and set up alike, the one unfinished signal of `original`, which
 * must not have reached single precision. */
MUST_CHECK bool periodogram_copy(struct periodogram *copy, const struct periodogram *original);

/* Forgets all signals. */
void periodogram_clear(struct periodogram *periodogram);
void periodogram_free(struct periodogram *periodogram);

#endif
