#include "count/count.h"

static bool option_terms(const struct option_spec *spec, const char *text)
{
    return query_add_terms(spec->target, (enum term_kind)spec->value, text);
}

int main(int argc, char **argv)
{
    struct analysis_options common = {0};
    struct query query = {0};
    const struct option_spec options[] = {
        {"where", "E", "keep only the rows for which E is true", option_condition,
         .target = &query.where},
        {"by", "E,...", "give a row for each value of these keys", option_terms, &query,
         .value = TERM_KEY},
        {"sum", "E,...", "add a column for the sum of each", option_terms, &query,
         .value = TERM_SUM},
        {"mean", "E,...", "the same for the mean", option_terms, &query, .value = TERM_MEAN},
        {"median", "E,...", "the same for the median", option_terms, &query, .value = TERM_MEDIAN},
        {"min", "E,...", "the same for the least value", option_terms, &query, .value = TERM_MIN},
        {"max", "E,...", "the same for the greatest value", option_terms, &query,
         .value = TERM_MAX},
        {"geomean", "E,...", "the same for the geometric mean", option_terms, &query,
         .value = TERM_GEOMEAN},
        {"all-events", NULL, "count the events that are not visits too", option_flag,
         .target = &query.all_events},
        POOL_OPTION(common),
        THREADS_OPTION(common),
        {0},
    };
    struct tool tool = {
        .name = "ts-count",
        .operands_help = "[TRACE...|TABLE...]",
        .summary = "Filter, group and aggregate the visits of a trace, or the rows of a table.",
        .details =
            "An expression E is made of columns, parent.COLUMN, numbers, 'text', + - * / %,\n"
            "== != < <= > >=, and or not, and abs floor log2 log10 min max missing.",
        .example =
            "ts-solve --idastar | ts-count --where \"outcome == 'cutoff'\" --by depth --mean h",
        .options = options,
        .product = PRODUCT_TABLE,
    };
    bool done = tool_start(&tool, argc, argv) && count_input(&tool, &query, common);
    query_free(&query);
    return tool_finish(&tool, done);
}
