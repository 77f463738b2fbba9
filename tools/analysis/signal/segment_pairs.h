/* The summed powers of many segments of depths, by FFTW in single precision.
 *
 * A sum of powers needs less than a general transform gives. Two segments go through one complex
 * transform, and its bins are never parted or put in order, only their sums at the end. */
#ifndef ANALYSIS_SIGNAL_SEGMENT_PAIRS_H
#define ANALYSIS_SIGNAL_SEGMENT_PAIRS_H

#include "analysis/signal/periodogram.h"

/* A program that uses this must link with FFTW. */
extern const struct power_summer segment_pairs;

#endif
