/* The tables of ts-stat. */
#ifndef STAT_STAT_H
#define STAT_STAT_H

#include "cli/tool.h"

enum stat_report { REPORT_RUNS, REPORT_ITERATIONS, REPORT_PATH };

MUST_CHECK bool write_report(struct tool *tool, enum stat_report report);

/* The b for which generated = 1 + b + ... + b^length, or NaN if there is none. */
double effective_branching(uint64_t generated, uint64_t length);

#endif
