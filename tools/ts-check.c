/* ts-check: what is wrong with a search. */
#include "analysis/check/check.h"

int main(int argc, char **argv)
{
    struct check_settings settings = {.tolerance = 1e-5};
    const struct option_spec options[] = {
        {"graph", NULL, "the search keeps a closed set, so look for states expanded again",
         option_flag, .target = &settings.graph},
        {"tolerance", "T", "ignore differences below this fraction of f (1e-5)", option_real,
         &settings.tolerance, .most = 1, .given = &settings.tolerance_given},
        {0},
    };
    struct tool tool = {
        .name = "ts-check",
        .operands_help = "[FILE...]",
        .summary = "Find what is wrong with a search or its heuristic.",
        .details = "Each row is a fault, a note, or a check that could not be made.\n"
                   "The exit status is 1 if there is a fault.",
        .example = "ts-gen tiles 312045678 | ts-solve --heuristic manhattan-blank | ts-check",
        .options = options,
        .product = PRODUCT_TABLE,
    };
    return tool_finish(&tool, tool_start(&tool, argc, argv) && check_runs(&tool, settings));
}
