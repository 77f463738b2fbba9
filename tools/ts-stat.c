#include "cli/tool.h"
#include "stat/stat.h"

int main(int argc, char **argv)
{
    enum stat_report report = REPORT_RUNS;
    const struct option_spec options[] = {
        {"by-iteration", NULL, "a row for each iteration: its threshold, visits and growth",
         option_select, &report, .value = REPORT_ITERATIONS},
        {"path", NULL, "a row for each step of the solution", option_select, &report,
         .value = REPORT_PATH},
        {0}};
    struct tool tool = {
        .name = "ts-stat",
        .operands_help = "[FILE...]",
        .summary = "Print a row for each run: how it ended, what it found, and the work it took.",
        .example = "ts-solve --example --idastar | ts-stat --by-iteration",
        .options = options,
        .product = PRODUCT_TABLE,
    };
    return tool_finish(&tool, tool_start(&tool, argc, argv) && write_report(&tool, report));
}
