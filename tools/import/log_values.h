/* Reads the numbers in a record's fields: counts, costs, and the user's own columns. A function
 * that returns false has recorded which field is at fault, unless it says otherwise. */
#ifndef IMPORT_LOG_VALUES_H
#define IMPORT_LOG_VALUES_H

#include "base/number.h"
#include "import/log_fields.h"
#include "import/run_builder.h"

#define NO_COUNT UINT64_MAX

/* A real, an infinity, or a word for "missing", which is NaN. Records no failure. */
MUST_CHECK bool parse_value(struct delimited *delimited, const char *text, double *value);

/* The two functions below, for text that is not a short whole number. */
MUST_CHECK bool read_any_real(const struct log_fields *fields, enum role role, double *value);
MUST_CHECK bool read_any_count(const struct log_fields *fields, enum role role, uint64_t *count);

/* NaN when the field is missing. */
MUST_CHECK static inline bool read_real_field(const struct log_fields *fields, enum role role,
                                              double *value)
{
    const char *text = fields_text(fields, role);
    uint64_t whole = 0;
    if (text && !parse_short_whole(text, &whole))
        return read_any_real(fields, role, value);
    *value = text ? (double)(int64_t)whole : NAN;
    return true;
}

/* NO_COUNT when the field is missing. */
MUST_CHECK static inline bool read_count_field(const struct log_fields *fields, enum role role,
                                               uint64_t *count)
{
    const char *text = fields_text(fields, role);
    *count = NO_COUNT;
    return !text || parse_short_whole(text, count) || read_any_count(fields, role, count);
}

/* A depth beyond the limit stays beyond it, for the builder to refuse. */
static inline uint32_t depth_for_place(uint64_t count)
{
    return count == NO_COUNT ? NO_DEPTH : count > TSB_MAX_DEPTH ? NO_DEPTH - 1 : (uint32_t)count;
}

/* Gives the event its g and h from any two of g, h and f, and adds it. An f that is not
 * g + h is kept as the column "priority". */
MUST_CHECK bool add_with_costs(struct log_fields *fields, struct run_builder *builder,
                               struct log_event *event);
/* The same, for costs that are already numbers. */
MUST_CHECK bool add_with_known_costs(struct log_fields *fields, struct run_builder *builder,
                                     struct log_event *event, double g, double h, double f);
/* The same, but the event is only filled in. */
MUST_CHECK bool read_cost_fields(const struct log_fields *fields, struct run_builder *builder,
                                 struct log_event *event);

/* The run's own column for a field, under another name if its own is a role's. */
MUST_CHECK bool find_own_column(const struct log_fields *fields, struct run_builder *builder,
                                struct log_field *field);

/* Gives the latest event its time and the values of the user's own columns. So that nothing is
 * lost, these include the fields whose roles, one bit each, the reader has left `unused`. */
MUST_CHECK bool add_extras(struct log_fields *fields, struct run_builder *builder, unsigned unused);

/* Takes back the column of a field that has had no value in it. */
void withdraw_extra(struct run_builder *builder, const struct log_field *field);

#endif
