/* Combines the binary tables of shards into the table that one machine would have made. */
#ifndef ANALYSIS_MERGE_H
#define ANALYSIS_MERGE_H

#include "cli/tool.h"

struct merging {
    bool pool;       /* add up even the tables that were not pooled */
    bool interleave; /* take a run from each file in turn */
};

MUST_CHECK bool merge_tables(struct tool *tool, struct merging merging);

#endif
