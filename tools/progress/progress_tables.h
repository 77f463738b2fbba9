/* The tables of ts-progress. */
#ifndef PROGRESS_PROGRESS_TABLES_H
#define PROGRESS_PROGRESS_TABLES_H

#include "cli/tool.h"

struct progress_settings {
    uint64_t rows; /* the most for a run, besides those of its incumbents; at least 2 */
    bool stalls;
};

MUST_CHECK bool write_progress(struct tool *tool, struct progress_settings settings);

#endif
