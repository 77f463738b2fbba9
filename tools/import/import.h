/* Turns logs into the tool's stream of traces. */
#ifndef IMPORT_IMPORT_H
#define IMPORT_IMPORT_H

#include "base/source.h"
#include "cli/tool.h"

#include <tsb.h>

enum import_format {
    IMPORT_AUTO,
    IMPORT_TSV,
    IMPORT_CSV,
    IMPORT_JSONL,
    IMPORT_POSTHOC,
    IMPORT_VBC,
    IMPORT_BAK
};

/* Each text may be NULL. */
struct import_settings {
    enum import_format format;
    tsb_search search;
    const char *label, *algorithm, *heuristic;
    const char *state, *ignore; /* column names between commas */
};

/* The tool's operands, or standard input. */
MUST_CHECK bool import_all(struct tool *tool, const struct import_settings *settings);

/* The source stays the caller's. */
MUST_CHECK bool import_source(struct tool *tool, const struct import_settings *settings,
                              struct source *source);

#endif
