/* ts-merge: combines the binary tables of shards into the table that one machine would have made.
 *
 * Pooled tables are read back into the analysis that made them, which then reports as usual.
 * Tables of single runs need no adding, and are copied under labels made unique. */
#ifndef MERGE_MERGE_H
#define MERGE_MERGE_H

#include "cli/tool.h"

struct merge_settings {
    bool pool;       /* add up even the tables that were not pooled */
    bool interleave; /* take a run from each file in turn */
    bool partial;    /* a missing shard is no error */
};

/* Merges the tool's inputs into its output. */
MUST_CHECK bool merge_tables(struct tool *tool, struct merge_settings settings);

#endif
