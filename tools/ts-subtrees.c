/* ts-subtrees: a profiler for search. */
#include "subtrees/profile.h"

static bool option_sum(const struct option_spec *spec, const char *text)
{
    struct profile_settings *settings = spec->target;
    while (text) {
        if (settings->sum_count == MOST_SUMS)
            return fail("there can be at most %d sums", MOST_SUMS);
        if (!expression_parse_next(&settings->sums[settings->sum_count++], &text))
            return false;
    }
    return true;
}

/* The kind of output must be known before it is opened. */
static bool option_folded(const struct option_spec *spec, const char *text)
{
    (void)text;
    ((struct tool *)spec->target)->product = PRODUCT_BYTES;
    return true;
}

int main(int argc, char **argv)
{
    struct profile_settings settings = {0};
    struct tool tool = {
        .name = "ts-subtrees",
        .operands_help = "[TRACE...]",
        .summary = "Show which subtrees hold a search's visits, or its time.",
        .example = "ts-solve --example --idastar | ts-subtrees --by-path --depth 2",
        .product = PRODUCT_TABLE,
    };
    const struct option_spec options[] = {
        MIN_SHARE_OPTION(settings.chosen),
        SUBTREE_DEPTH_OPTION(settings.chosen),
        {"sum", "E", "add a column with the sum of E over each subtree", option_sum,
         .target = &settings},
        {"seconds", NULL, "add a column with the time spent in each subtree", option_flag,
         .target = &settings.seconds},
        {"by-path", NULL, "add up equal paths over the iterations", option_flag,
         .target = &settings.by_path},
        {"folded", NULL, "write the text that flame-graph tools read", option_folded, &tool,
         .given = &settings.folded},
        {0},
    };
    tool.options = options;
    bool done = tool_start(&tool, argc, argv) && profile_runs(&tool, &settings);
    for (size_t sum = 0; sum < settings.sum_count; sum++)
        expression_free(&settings.sums[sum]);
    return tool_finish(&tool, done);
}
