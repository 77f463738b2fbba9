/* The spectrum of one column of the visits. */
#ifndef ANALYSIS_SPECTRUM_H
#define ANALYSIS_SPECTRUM_H

#include "analysis/analysis.h"
#include "analysis/periodogram.h"

enum signal { SIGNAL_DEPTH, SIGNAL_G, SIGNAL_H, SIGNAL_F };

struct spectrum_settings {
    enum signal signal;
    bool raw;
    bool threaded; /* transform on a second thread, while the first decodes */
    struct periodogram periodogram;
};

extern const struct analysis_kind spectrum_kind;

MUST_CHECK struct analysis *spectrum_new(const struct spectrum_settings *settings);

#endif
