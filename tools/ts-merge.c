#include "merge/merge.h"

int main(int argc, char **argv)
{
    struct merge_settings merging = {0};
    const struct option_spec options[] = {
        {"pool", NULL, "add up tables of single runs too, by method", option_flag,
         .target = &merging.pool},
        {"interleave", NULL, "take a run from each file in turn, undoing ts-gen --shard",
         option_flag, .target = &merging.interleave},
        {"partial", NULL, "allow a missing shard, and mark the result as partial", option_flag,
         .target = &merging.partial},
        {0},
    };
    struct tool tool = {
        .name = "ts-merge",
        .operands_help = "[TABLE.tsb...]",
        .summary = "Combine tables that were made separately, as on a cluster.",
        .details = "Pooled tables are added up by method. Tables of single runs are listed in "
                   "turn.\nA shard that is missing or comes twice is an error.",
        .example = "ts-merge shard-*.tsb > total.tsv",
        .options = options,
        .product = PRODUCT_TABLE,
    };
    return tool_finish(&tool, tool_start(&tool, argc, argv) && merge_tables(&tool, merging));
}
