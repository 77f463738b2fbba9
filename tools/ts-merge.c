#include "analysis/merge.h"

int main(int argc, char **argv)
{
    struct merging merging = {0};
    const struct option_spec options[] = {
        {"pool", NULL, "add up tables of single runs too, into one named all", option_flag,
         .target = &merging.pool},
        {"interleave", NULL, "take a run from each file in turn, undoing ts-gen --shard",
         option_flag, .target = &merging.interleave},
        {0},
    };
    struct tool tool = {
        .name = "ts-merge",
        .operands_help = "[TABLE.tsb...]",
        .summary = "Combine tables that were made separately, as on a cluster.",
        .details =
            "Pooled tables are added up. Tables of single runs are listed one after another.",
        .example = "ts-merge shard-*.tsb > total.tsv",
        .options = options,
        .product = PRODUCT_TABLE,
    };
    return tool_finish(&tool, tool_start(&tool, argc, argv) && merge_tables(&tool, merging));
}
