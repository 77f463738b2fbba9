/* ts-evaltree: evaluate game, decision and expression trees, with pruning and reordering. */
#include "evaltree/evaltree.h"

static bool option_range(const struct option_spec *spec, const char *text)
{
    struct leaf_range *range = spec->target;
    range->covers = RANGE_OF_ALL_LEAVES;
    return parse_range(text, &range->values);
}

int main(int argc, char **argv)
{
    struct evaltree_settings settings = {.pruning = PRUNE_WINDOW, .ordering = ORDER_NONE};
    struct tool tool = {
        .name = "ts-evaltree",
        .operands_help = "[FILE...]",
        .summary = "Evaluate game, decision and expression trees, and count the nodes visited.",
        .details = "Trees come from ts-gen, or as text, one after another. The operators are\n"
                   "max, min, and, or, sum, mul and chance(PROBABILITY: TREE, ...).",
        .example = "echo 'max(0, mul(-1, min(0, -1)))' | ts-evaltree --compare",
        .product = PRODUCT_TABLE,
    };
    const struct option_spec options[] = {
        {"prune", "none|alphabeta|classic|window", "the rule that cuts subtrees (window)",
         option_choice, &settings.pruning, .given = &settings.pruning_given},
        {"reorder", "none|depth|size|odds", "how children are sorted first (none)", option_choice,
         &settings.ordering, .given = &settings.ordering_given},
        {"range", "LO:HI", "the values that a leaf can have, which allows more cuts", option_range,
         .target = &settings.range},
        {"compare", NULL, "use every pruning and ordering that is not given", option_flag,
         .target = &settings.compare},
        {"trace", NULL, "write each evaluation as a trace", option_select, &tool.product,
         .value = PRODUCT_TRACES},
        {"emit", NULL, "write each tree, reordered and pruned, as text", option_select,
         &tool.product, .value = PRODUCT_BYTES},
        {"label", "TEXT", "name the runs of a trace, and their method", option_text,
         .target = &settings.label},
        {0},
    };
    tool.options = options;
    return tool_finish(&tool, tool_start(&tool, argc, argv) && evaluate_inputs(&tool, &settings));
}
