#include "analysis/signal/fftw.h"
#include "analysis/signal/segment_pairs.h"
#include "analysis/signal/spectrum.h"
#include "cli/analysis_driver.h"

#include <string.h>

struct settings {
    struct spectrum_settings spectrum;
    struct analysis_options common;
    uint64_t segment;
};

static bool option_segment(const struct option_spec *spec, const char *text)
{
    if (strcmp(text, "all") != 0)
        return option_count(spec, text);
    *(uint64_t *)spec->target = 0;
    return true;
}

static bool transform(struct tool *tool, struct settings settings)
{
    if (settings.common.pool && !settings.segment)
        return fail("--pool needs the same bins for every run, which --segment all cannot give; "
                    "use --segment N");
    struct planner planner = {0};
    struct periodogram *periodogram = &settings.spectrum.periodogram;
    periodogram->transform = planner_transform;
    periodogram->summer = &segment_pairs;
    periodogram->context = &planner;
    periodogram->segment = settings.segment;
    periodogram->fixed = settings.common.pool;
    settings.spectrum.threaded = settings.common.threads != 1;
    bool done = analyse(tool, &spectrum_kind, &settings.spectrum, settings.common);
    planner_free(&planner);
    return done;
}

int main(int argc, char **argv)
{
    struct settings settings = {.segment = DEFAULT_SEGMENT, .spectrum.field = "depth"};
    const struct option_spec options[] = {
        {"segment", "N|all", "visits in each transform (65536), or the whole run in one",
         option_segment, .target = &settings.segment, .least = 2, .most = MOST_SEGMENT},
        {"field", "E", "what to transform: depth (the default), or any column or expression",
         option_text, .target = &settings.spectrum.field},
        {"window", "none|hann", "taper each segment (none)", option_choice,
         .target = &settings.spectrum.periodogram.window},
        {"raw", NULL, "do not divide the strengths by the largest", option_flag,
         .target = &settings.spectrum.raw},
        POOL_OPTION(settings.common),
        {"threads", "N", "with 1, use no second thread; with more, decode on that many too",
         option_count, .target = &settings.common.threads, .least = 1, .unrecorded = true},
        {0},
    };
    struct tool tool = {
        .name = "ts-fft",
        .operands_help = "[TRACE...]",
        .summary = "Find the periods in a search: the spectrum of depth against time.",
        .example = "ts-solve --idastar | ts-fft | ts-smooth -n4 > spec.tsv",
        .options = options,
        .product = PRODUCT_PIPED_TABLE,
    };
    return tool_finish(&tool, tool_start(&tool, argc, argv) && transform(&tool, settings));
}
