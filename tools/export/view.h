/* Prints the tool's input as text. */
#ifndef EXPORT_VIEW_H
#define EXPORT_VIEW_H

#include "cli/tool.h"

enum view_format {
    VIEW_TSV,
    VIEW_CSV,
    VIEW_MARKDOWN,
    VIEW_LATEX,
    VIEW_JSONL,
    VIEW_DOT,
    VIEW_POSTHOC
};

struct view_settings {
    enum view_format format;
    bool all_events, header, steps;
    const char *columns; /* with commas between; NULL for all */
    uint64_t digits;     /* 0 for all */
};

MUST_CHECK bool view(struct tool *tool, const struct view_settings *settings);

#endif
