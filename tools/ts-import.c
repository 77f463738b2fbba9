/* ts-import: other programs' logs as traces. */
#include "import/import.h"

int main(int argc, char **argv)
{
    struct import_settings settings = {0};
    const struct option_spec options[] = {
        {"from", import_format_names, "the format (recognised by content)", option_choice,
         .target = &settings.format},
        {"label", "TEXT", "the run's label (the file's name) and method", option_text,
         .target = &settings.label},
        {"algorithm", "NAME", "the algorithm, for the record", option_text,
         .target = &settings.algorithm},
        {"heuristic", "NAME", "the heuristic, for the record", option_text,
         .target = &settings.heuristic},
        {"search", "unknown|tree|graph|local|learning", "the kind of search, for ts-check",
         option_choice, .target = &settings.search},
        {"order", "pre|post", "whether a row is printed on entry (pre) or on return", option_choice,
         .target = &settings.order},
        {"map", "ROLE=COLUMN,...", "what columns of other names mean, such as parent=via",
         option_names, .target = &settings.map},
        {"state", "LIST", "the columns that make up a state, such as x,y; or none", option_names,
         .target = &settings.state},
        {"ignore", "LIST", "columns to leave out", option_names, .target = &settings.ignore},
        {"minimize", "VARIABLE", "a constraint solver's objective, which gives solutions a cost",
         option_text, .target = &settings.minimize},
        {"maximize", "VARIABLE", "the same, where more is better", option_text,
         .target = &settings.maximize},
        {0},
    };
    struct tool tool = {
        .name = "ts-import",
        .operands_help = "[FILE...]",
        .summary = "Turn another program's search log into a trace.",
        .details =
            "TSV, CSV and JSON Lines have a visit a row, with a depth, or an id and a parent.\n"
            "Optional columns: run iteration outcome g h f action state time, and your own.",
        .example = "python3 my_search.py | ts-import | ts-check",
        .options = options,
        .product = PRODUCT_TRACES,
    };
    return tool_finish(&tool, tool_start(&tool, argc, argv) && import_all(&tool, &settings));
}
