/* The summed powers of many segments of depths, in single precision.
 *
 * A general transform does work that a sum of powers does not need. Here two segments go through
 * one complex transform, and its bins are never parted or put in order, only their sums at the end.
 * That is several times as fast as FFTW's estimated plans. Every kind of processor does the same
 * operations in the same order, so all give the same bits. */
#ifndef ANALYSIS_SIGNAL_SEGMENT_PAIRS_H
#define ANALYSIS_SIGNAL_SEGMENT_PAIRS_H

#include "base/error.h"

#include <stddef.h>
#include <stdint.h>

enum { PAIRED_SEGMENT = 65536 };

struct segment_pairs;

/* NULL on failure. */
MUST_CHECK struct segment_pairs *pairs_new(void);
/* Accepts NULL. */
void pairs_free(struct segment_pairs *pairs);

void pairs_add(struct segment_pairs *pairs, const uint32_t *depths, size_t count);

/* Adds the powers of the whole segments to `power`, by bin, and starts afresh. The depths of an
 * unfinished segment, less some constant, go to `rest`, and their number is returned. */
size_t pairs_finish(struct segment_pairs *pairs, double *power, double *rest);

#endif
