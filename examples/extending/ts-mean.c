/* The command for mean.c. Put it in tools/, and make builds it. */
#include "cli/analysis_driver.h"

/* The line in kinds.def declares this too. */
extern const struct analysis_kind mean_kind;

int main(int argc, char **argv)
{
    struct analysis_options common = {0};
    const char *field = "h";
    const struct option_spec options[] = {
        {"field", "E", "the expression to average (h)", option_text, .target = &field},
        POOL_OPTION(common),
        THREADS_OPTION(common),
        {0},
    };
    struct tool tool = {
        .name = "ts-mean",
        .operands_help = "[TRACE...]",
        .summary = "Average a column over the visits.",
        .example = "ts-solve --example | ts-mean --field g",
        .options = options,
        .product = PRODUCT_TABLE,
    };
    return tool_finish(&tool,
                       tool_start(&tool, argc, argv) && analyse(&tool, &mean_kind, field, common));
}
