#include "cli/tool.h"
#include "progress/progress_tables.h"

int main(int argc, char **argv)
{
    struct progress_settings settings = {.rows = 2000};
    bool has_rows = false;
    const struct option_spec options[] = {
        {"rows", "N", "thin each run to N rows, and one for each incumbent (2000)", option_count,
         &settings.rows, .least = 2, .given = &has_rows},
        {"stalls", NULL, "a row for each stretch of visits in which the best h did not fall",
         option_flag, .target = &settings.stalls},
        {0}};
    struct tool tool = {
        .name = "ts-progress",
        .operands_help = "[FILE...]",
        .summary =
            "Show f, the best h, the incumbent, the bound and the queue as a search went on.",
        .example = "ts-solve --example --astar --record generated,states | ts-progress --rows 10",
        .options = options,
        .product = PRODUCT_TABLE,
    };
    return tool_finish(&tool, tool_start(&tool, argc, argv) &&
                                  (!(has_rows && settings.stalls) ||
                                   fail("--stalls lists every stall, so --rows does not apply")) &&
                                  write_progress(&tool, settings));
}
