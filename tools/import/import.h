/* Turns other programs' logs into the tool's stream of traces. This is all that ts-import's main
 * needs; log_format.h says how the work is divided. */
#ifndef IMPORT_IMPORT_H
#define IMPORT_IMPORT_H

#include "base/source.h"
#include "cli/tool.h"

#include <tsb.h>

/* What --from takes, as "auto|jsonl|...". */
extern const char import_format_names[];

/* Whether a row is printed as its call begins, or as it returns. */
enum row_order { ORDER_PRE, ORDER_POST };

/* Each text may be NULL. */
struct import_settings {
    int format; /* its place among import_format_names, so 0 lets the content decide */
    enum row_order order;
    tsb_search search;
    const char *label, *algorithm, *heuristic;
    const char *state, *ignore;      /* column names between commas */
    const char *map;                 /* "ROLE=COLUMN,..." */
    const char *minimize, *maximize; /* a constraint solver's objective variable */
};

/* Imports the tool's operands, or standard input. */
MUST_CHECK bool import_all(struct tool *tool, const struct import_settings *settings);

/* Imports one log, as one run or more. The source stays the caller's. */
MUST_CHECK bool import_source(struct tool *tool, const struct import_settings *settings,
                              struct source *source);

#endif
