#include "cli/analysis_driver.h"

int main(int argc, char **argv)
{
    struct analysis_options common = {0};
    const struct option_spec options[] = {
        BY_ITERATION_OPTION(common), POOL_OPTION(common), THREADS_OPTION(common), {0}};
    struct tool tool = {
        .name = "ts-branch",
        .operands_help = "[TRACE...]",
        .summary = "Measure the branching factor at each depth.",
        .example = "ts-solve --idastar | ts-branch",
        .options = options,
        .product = PRODUCT_TABLE,
    };
    return tool_finish(&tool,
                       tool_start(&tool, argc, argv) && analyse(&tool, &branch_kind, NULL, common));
}
