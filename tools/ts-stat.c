#include "cli/tool.h"
#include "stat/stat.h"

int main(int argc, char **argv)
{
    struct stat_settings settings = {.report = REPORT_RUNS};
    bool met_damage = false;
    const struct option_spec options[] = {
        {"by-iteration", NULL, "a row for each iteration: its threshold, visits and growth",
         option_select, &settings.report, .value = REPORT_ITERATIONS},
        {"path", NULL, "a row for each step of the solution", option_select, &settings.report,
         .value = REPORT_PATH},
        {"solutions", NULL, "a row for each solution: when it was found, and its cost",
         option_select, &settings.report, .value = REPORT_SOLUTIONS},
        {"heuristic", NULL, "a row for each run on how good its heuristic was", option_select,
         &settings.report, .value = REPORT_HEURISTIC},
        {"keep-going", NULL, "give a damaged file a row, go on, and exit with 2 at the end",
         option_flag, .target = &settings.keeps_going},
        {0}};
    struct tool tool = {
        .name = "ts-stat",
        .operands_help = "[FILE...]",
        .summary = "Print a row for each run: how it ended, what it found, and the work it took.",
        .example = "ts-solve --example --idastar | ts-stat --by-iteration",
        .options = options,
        .product = PRODUCT_TABLE,
    };
    bool done = tool_start(&tool, argc, argv) && write_report(&tool, settings, &met_damage);
    int status = tool_finish(&tool, done);
    return met_damage ? EXIT_ERROR : status;
}
