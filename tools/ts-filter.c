#include "filter/filter.h"

int main(int argc, char **argv)
{
    struct criteria criteria = {0};
    const struct option_spec options[] = {
        {"run", "LABEL", "the run with this label, or all that match it as a pattern",
         option_one_text, .target = &criteria.label},
        {"run-number", "A:B", "runs by their position, from 1", option_bounds,
         .target = &criteria.run_numbers},
        {"iteration", "N|A:B|last", "iterations, from 0", option_iteration, .target = &criteria},
        {"depth", "A:B", "visits at these depths", option_bounds, .target = &criteria.depths},
        {"visits", "A:B", "visits with these numbers, from 0", option_bounds,
         .target = &criteria.visits},
        {"outcome", "LIST", "visits with these outcomes, such as expanded,goal", option_outcomes,
         .target = &criteria.outcomes},
        {"subtree", "VISIT", "this visit and its descendants", option_visit,
         .target = &criteria.subtree},
        {"ancestors", "VISIT", "this visit and its ancestors", option_visit,
         .target = &criteria.ancestors},
        {"solution-path", NULL, "the visits from the root to the solution", option_flag,
         .target = &criteria.solution_path},
        {"state", "STATE", "visits to this state", option_one_text, .target = &criteria.state},
        {"where", "E", "events for which the expression is true, such as 'h > parent.h'",
         option_condition, .target = &criteria.where},
        {"salvage", NULL, "recover every whole block of a damaged trace", option_flag,
         .target = &criteria.salvage},
        {0},
    };
    struct tool tool = {
        .name = "ts-filter",
        .operands_help = "[TRACE...]",
        .summary = "Cut a smaller trace out of a trace.",
        .details =
            "What meets all the options is kept. A range A:B includes both ends, and may be\n"
            "written A:, :B or just A.",
        .example = "ts-solve --idastar | ts-filter --iteration last --depth :4 | ts-view",
        .options = options,
        .product = PRODUCT_TRACES,
    };
    return tool_finish(&tool, tool_start(&tool, argc, argv) && filter_traces(&tool, &criteria));
}
