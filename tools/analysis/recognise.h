/* Tells which analysis made a binary table, and whether two tables were made alike. */
#ifndef ANALYSIS_RECOGNISE_H
#define ANALYSIS_RECOGNISE_H

#include "analysis/analysis.h"

/* Fills in `report` as it stood when the table was written, though without its commands.
 * NULL, with the reason, for a table that cannot be merged. */
MUST_CHECK const struct analysis_kind *recognise_table(const tsb_table *table,
                                                       struct report *report);

/* Appends the command that makes such tables, with the options that merging must not mix. */
void describe_table(const tsb_table *table, const struct report *report, struct buffer *text);

#endif
