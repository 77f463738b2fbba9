#include "smooth/smooth.h"

int main(int argc, char **argv)
{
    struct smoothing smoothing = {{.passes = 4, .width = 2}, .column = "strength"};
    const struct option_spec options[] = {
        {"passes", "PASSES", "how many times to take the mean (4)", option_count,
         .target = &smoothing.kernel.passes, .letter = 'n', .most = MOST_PASSES},
        {"width", "WIDTH", "how many neighbours each mean takes (2)", option_count,
         .target = &smoothing.kernel.width, .letter = 'w', .least = 1, .most = MOST_WIDTH},
        {"column", "NAME", "the column to smooth (strength)", option_text,
         .target = &smoothing.column},
        {0},
    };
    struct tool tool = {
        .name = "ts-smooth",
        .operands_help = "[TABLE...]",
        .summary = "Smooth a spectrum, keeping each peak in its place.",
        .example = "ts-solve --idastar | ts-fft | ts-smooth -n4 > spec.tsv",
        .options = options,
        .product = PRODUCT_TABLE,
    };
    return tool_finish(&tool, tool_start(&tool, argc, argv) && smooth_tables(&tool, &smoothing));
}
