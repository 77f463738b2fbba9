/* ts-view: problems, traces and tables as text. */
#include "convert/view/view.h"

int main(int argc, char **argv)
{
    struct view_settings settings = {.format = VIEW_TSV};
    const struct option_spec options[] = {
        {"to", "tsv|jsonl|dot|posthoc", "the format to print (tsv)", option_choice,
         .target = &settings.format},
        {"all-events", NULL, "also print queued, improved, rejected and skipped nodes", option_flag,
         .target = &settings.all_events},
        {"header", NULL, "print metadata and provenance instead", option_flag,
         .target = &settings.header},
        {0},
    };
    struct tool tool = {
        .name = "ts-view",
        .operands_help = "[FILE...]",
        .summary = "Print problems, traces or tables as text.",
        .example = "ts-solve --idastar | ts-view | head",
        .options = options,
        .product = PRODUCT_BYTES,
    };
    return tool_finish(&tool, tool_start(&tool, argc, argv) && view(&tool, &settings));
}
