#include "cli/analysis_driver.h"

int main(int argc, char **argv)
{
    struct analysis_options common = {0};
    uint64_t longest = 0;
    const struct option_spec options[] = {
        {"max", "N", "leave out intervals longer than N", option_count, .target = &longest,
         .least = 1},
        POOL_OPTION(common),
        THREADS_OPTION(common),
        {0},
    };
    struct tool tool = {
        .name = "ts-intervals",
        .operands_help = "[TRACE...]",
        .summary = "Count the distances between consecutive visits to each depth.",
        .example = "ts-solve --idastar | ts-intervals --max 20",
        .options = options,
        .product = PRODUCT_TABLE,
    };
    return tool_finish(&tool, tool_start(&tool, argc, argv) &&
                                  analyse(&tool, &intervals_kind, &longest, common));
}
