/* Writes the tool's table, as TSV or in binary. */
#ifndef CLI_TABLE_H
#define CLI_TABLE_H

#include "cli/tool.h"

#include <math.h>
#include <tsb.h>

/* Call it at least once, so that an empty table has a header, and again for each part that
 * has fields of its own (a run, as a rule). TSV shows one header, so there the columns of
 * all parts must agree. `upstream` is as for output_provenance. */
MUST_CHECK bool table_begin(struct tool *tool, const tsb_table *table, const char *upstream);

MUST_CHECK bool table_row(struct tool *tool, const tsb_value *row);

static inline tsb_value missing_value(void)
{
    return (tsb_value){.missing = true};
}

static inline tsb_value count_value(uint64_t count)
{
    return (tsb_value){.integer = (int64_t)count};
}

static inline tsb_value real_value(double real)
{
    return (tsb_value){.missing = isnan(real), .real = real};
}

static inline tsb_value text_value(const char *text)
{
    return (tsb_value){.missing = !text || !*text, .text = text};
}

/* A cell of an integer or real column; NaN if it is missing. */
static inline double value_as_real(tsb_type type, tsb_value value)
{
    return value.missing ? NAN : type == TSB_INTEGER ? (double)value.integer : value.real;
}

#endif
