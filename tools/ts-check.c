/* ts-check: what is wrong with a search. */
#include "base/text.h"
#include "check/check.h"

#include <inttypes.h>
#include <math.h>

int main(int argc, char **argv)
{
    struct check_settings settings = {.tolerance = NAN};
    const struct option_spec options[] = {
        {"graph", NULL, "the search keeps a closed set, so look for states expanded again",
         option_flag, .target = &settings.graph},
        {"optimal", NULL, "the search should find the cheapest solution, whatever its name",
         option_flag, .target = &settings.optimal},
        {"tolerance", "T",
         "ignore differences below this fraction of f (by default, only rounding)", option_real,
         &settings.tolerance, .most = 1},
        {0},
    };
    struct tool tool = {
        .name = "ts-check",
        .operands_help = "[FILE...]",
        .summary = "Find what is wrong with a search or its heuristic, or prove its answer.",
        .details = "Each row is a fault, a note, or a check that could not be made.\n"
                   "The exit status is 1 if there is a fault.",
        .example = "ts-gen tiles 312045678 | ts-solve --heuristic manhattan-blank | ts-check",
        .options = options,
        .product = PRODUCT_TABLE,
    };
    struct check_totals totals = {0};
    bool done = tool_start(&tool, argc, argv) && check_runs(&tool, settings, &totals);
    int status = tool_finish(&tool, done);

    /* Only now, so that it comes after the table, and never beside an error. */
    if (done && !has_failed())
        notice("%" PRIu64 " check%s passed, %" PRIu64 " failed, %" PRIu64 " not made; %" PRIu64
               " note%s",
               totals.passed, plural(totals.passed), totals.failed, totals.not_made, totals.notes,
               plural(totals.notes));
    return status;
}
