/* ts-diff: where two runs first differ. */
#include "diff/diff.h"

/* The kind of output must be known before it is opened. */
static bool option_subtrees(const struct option_spec *spec, const char *text)
{
    (void)text;
    ((struct tool *)spec->target)->product = PRODUCT_TABLE;
    return true;
}

static bool check_options(const struct diff_settings *settings, bool tunes_visits)
{
    if (settings->subtrees && (tunes_visits || settings->matching.tolerance_given))
        return fail("--subtrees compares only sizes; leave out --tolerance, --ignore, --context "
                    "and --states");
    return settings->subtrees || !(settings->chosen.share_given || settings->chosen.depth_given) ||
           fail("--min-share and --depth choose subtrees; add --subtrees");
}

int main(int argc, char **argv)
{
    struct diff_settings settings = {.matching = {.ignored = "", .context = 3}, .states = 10};
    bool tunes_visits = false;
    struct tool tool;
    const struct option_spec options[] = {
        {"tolerance", "T", "reals agree within this fraction of their size", option_real,
         &settings.matching.tolerance, .most = 1, .given = &settings.matching.tolerance_given},
        {"ignore", "LIST", "fields not to compare, such as h,outcome,result", option_names,
         .target = &settings.matching.ignored, .given = &tunes_visits},
        {"context", "N", "show N visits before the first difference (3)", option_count,
         &settings.matching.context, .letter = 'C', .most = 1000, .given = &tunes_visits},
        {"states", "N", "list N of the states that only one run expanded (10)", option_count,
         .target = &settings.states, .given = &tunes_visits},
        {"subtrees", NULL, "list the subtrees that differ most in size", option_subtrees, &tool,
         .given = &settings.subtrees},
        MIN_SHARE_OPTION(settings.chosen),
        SUBTREE_DEPTH_OPTION(settings.chosen),
        {0},
    };
    tool = (struct tool){
        .name = "ts-diff",
        .operands_help = "A B",
        .summary = "Show where two runs first differ.",
        .details = "The exit status is 0 if they are the same, and 1 if they differ.",
        .example = "ts-solve --example --tie-break fifo | ts-diff before.tsb -",
        .options = options,
        .product = PRODUCT_BYTES,
    };
    return tool_finish(&tool, tool_start(&tool, argc, argv) &&
                                  check_options(&settings, tunes_visits) &&
                                  diff_runs(&tool, settings));
}
