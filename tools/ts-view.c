/* ts-view: problems, traces and tables as text. */
#include "base/text.h"
#include "export/view.h"

static enum view_format format_named_by(const char *path)
{
    if (ends_with(path, ".csv"))
        return VIEW_CSV;
    if (ends_with(path, ".md") || ends_with(path, ".markdown"))
        return VIEW_MARKDOWN;
    if (ends_with(path, ".tex"))
        return VIEW_LATEX;
    if (ends_with(path, ".jsonl"))
        return VIEW_JSONL;
    if (ends_with(path, ".dot") || ends_with(path, ".gv"))
        return VIEW_DOT;
    return ends_with(path, ".trace.yaml") ? VIEW_POSTHOC : VIEW_TSV;
}

int main(int argc, char **argv)
{
    struct view_settings settings = {.format = VIEW_TSV};
    bool format_given = false;
    const struct option_spec options[] = {
        {"to", "tsv|csv|markdown|latex|jsonl|dot|posthoc",
         "the format (by the ending of -o, or tsv)", option_choice, .target = &settings.format,
         .given = &format_given},
        {"columns", "LIST", "only these columns, in this order", option_names,
         .target = &settings.columns},
        {"digits", "N", "round reals to so many significant digits", option_count,
         .target = &settings.digits, .least = 1, .most = 17},
        {"all-events", NULL, "also print queued, improved, rejected and skipped nodes", option_flag,
         .target = &settings.all_events},
        {"steps", NULL, "print the open and closed lists after each step instead", option_flag,
         .target = &settings.steps},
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
    bool started = tool_start(&tool, argc, argv);
    if (!format_given && tool.output_path)
        settings.format = format_named_by(tool.output_path);
    return tool_finish(&tool, started && view(&tool, &settings));
}
