/* ts-diff: where two runs first differ. */
#include "diff/diff.h"

int main(int argc, char **argv)
{
    struct diff_settings settings = {.ignored = "", .context = 3, .states = 10};
    const struct option_spec options[] = {
        {"tolerance", "T", "reals agree within this fraction of their size", option_real,
         &settings.tolerance, .most = 1, .given = &settings.tolerance_given},
        {"ignore", "LIST", "fields not to compare, such as h,outcome,result", option_text,
         .target = &settings.ignored},
        {"context", "N", "show N visits before the first difference (3)", option_count,
         &settings.context, .letter = 'C', .most = 1000},
        {"states", "N", "list N of the states that only one run expanded (10)", option_count,
         .target = &settings.states},
        {0},
    };
    struct tool tool = {
        .name = "ts-diff",
        .operands_help = "A B",
        .summary = "Show where two runs first differ.",
        .details = "The exit status is 0 if they are the same, and 1 if they differ.",
        .example = "ts-solve --example --tie-break fifo | ts-diff before.tsb -",
        .options = options,
        .product = PRODUCT_BYTES,
    };
    return tool_finish(&tool, tool_start(&tool, argc, argv) && diff_runs(&tool, settings));
}
