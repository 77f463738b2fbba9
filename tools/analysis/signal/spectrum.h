/* ts-fft: the spectrum of one column of the visits. These are the settings of spectrum_kind. */
#ifndef ANALYSIS_SIGNAL_SPECTRUM_H
#define ANALYSIS_SIGNAL_SPECTRUM_H

#include "analysis/analysis.h"
#include "analysis/signal/periodogram.h"

struct spectrum_settings {
    const char *field; /* the name of the column */
    bool raw;
    bool threaded; /* transform on a second thread, while the first decodes */
    struct periodogram periodogram;
};

#endif
