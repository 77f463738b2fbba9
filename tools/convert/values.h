/* The numbers in a record's fields. */
#ifndef CONVERT_VALUES_H
#define CONVERT_VALUES_H

#include "convert/fields.h"

#define NO_COUNT UINT64_MAX

/* A real, an infinity, or a word for "missing", which is NaN. Records no failure. */
MUST_CHECK bool parse_value(struct delimited *delimited, const char *text, double *value);

/* NaN or NO_COUNT when the field is missing. */
MUST_CHECK bool read_real_field(const struct fields *fields, enum role role, double *value);
MUST_CHECK bool read_count_field(const struct fields *fields, enum role role, uint64_t *count);

/* Gives the event its g and h from any two of g, h and f, and adds it. An f that is not
 * g + h is kept as the column "priority". */
MUST_CHECK bool add_with_costs(struct fields *fields, struct builder *builder,
                               struct log_event *event);
/* The same, but the event is only filled in. */
MUST_CHECK bool read_cost_fields(const struct fields *fields, struct builder *builder,
                                 struct log_event *event, double *priority);

/* Gives the latest event its time and the user's own numbers. */
MUST_CHECK bool add_extras(struct fields *fields, struct builder *builder);

#endif
