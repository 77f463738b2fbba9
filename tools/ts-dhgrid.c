#include "cli/analysis_driver.h"

static bool option_width(const struct option_spec *spec, const char *text)
{
    double *width = spec->target;
    return (parse_real(text, width) && *width > 0) ||
           fail("expected a width above 0, such as 2 or 0.1; not '%s'", text);
}

int main(int argc, char **argv)
{
    struct analysis_options common = {0};
    double bin = 0;
    const struct option_spec options[] = {
        {"bin", "W", "the width of a cell in h (a power of two that gives at most 256)",
         option_width, .target = &bin},
        BY_ITERATION_OPTION(common),
        EVERY_OPTION(common),
        POOL_OPTION(common),
        THREADS_OPTION(common),
        {0},
    };
    struct tool tool = {
        .name = "ts-dhgrid",
        .operands_help = "[TRACE...]",
        .summary = "Count the visits by depth and heuristic value.",
        .example = "ts-solve --idastar | ts-dhgrid | ts-plot -o grid.png",
        .options = options,
        .product = PRODUCT_TABLE,
    };
    return tool_finish(&tool,
                       tool_start(&tool, argc, argv) && analyse(&tool, &dhgrid_kind, &bin, common));
}
