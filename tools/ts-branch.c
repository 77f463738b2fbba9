#include "analysis/driver.h"

int main(int argc, char **argv)
{
    struct grouping grouping = {0};
    const struct option_spec options[] = {
        BY_ITERATION_OPTION(grouping), POOL_OPTION(grouping), {0}};
    struct tool tool = {
        .name = "ts-branch",
        .operands_help = "[TRACE...]",
        .summary = "Measure the branching factor at each depth.",
        .example = "ts-solve --idastar | ts-branch",
        .options = options,
        .product = PRODUCT_TABLE,
    };
    return tool_finish(&tool, tool_start(&tool, argc, argv) &&
                                  analyse(&tool, &branch_kind, NULL, grouping));
}
