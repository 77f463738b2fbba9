/* ts-fft: the spectrum of one column of the visits. These are the settings of spectrum_kind. */
#ifndef ANALYSIS_SIGNAL_SPECTRUM_H
#define ANALYSIS_SIGNAL_SPECTRUM_H

#include "analysis/analysis.h"
#include "analysis/periodogram.h"

enum signal { SIGNAL_DEPTH, SIGNAL_G, SIGNAL_H, SIGNAL_F };

struct spectrum_settings {
    enum signal signal;
    bool raw;
    bool threaded; /* transform on a second thread, while the first decodes */
    struct periodogram periodogram;
};

#endif
