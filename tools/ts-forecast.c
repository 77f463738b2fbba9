#include "forecast/forecast.h"

int main(int argc, char **argv)
{
    uint64_t every = 0;
    const struct option_spec options[] = {
        {"every", "N", "give a row after each N visits (10, 20, ..., 100, 200, ...)", option_count,
         .target = &every, .least = 1},
        {0},
    };
    struct tool tool = {
        .name = "ts-forecast",
        .operands_help = "[TRACE...]",
        .summary = "Estimate how large a search will be, from what it has done so far.",
        .example = "ts-solve --idastar | ts-forecast",
        .options = options,
        .product = PRODUCT_TABLE,
    };
    return tool_finish(&tool, tool_start(&tool, argc, argv) && forecast(&tool, every));
}
