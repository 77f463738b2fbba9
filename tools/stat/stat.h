/* The tables of ts-stat. */
#ifndef STAT_STAT_H
#define STAT_STAT_H

#include "cli/tool.h"

enum stat_report {
    REPORT_RUNS,
    REPORT_ITERATIONS,
    REPORT_PATH,
    REPORT_SOLUTIONS,
    REPORT_HEURISTIC
};

struct stat_settings {
    enum stat_report report;
    bool keeps_going; /* a file that cannot be read gets a row and a message, and is no failure */
};

/* Sets `*met_damage` if it went on after such a file. */
MUST_CHECK bool write_report(struct tool *tool, struct stat_settings settings, bool *met_damage);

/* The b for which generated = 1 + b + ... + b^length, or NaN if there is none. */
double effective_branching(uint64_t generated, uint64_t length);

#endif
