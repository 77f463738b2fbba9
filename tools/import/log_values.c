#include "import/log_values.h"

#include "table/tsv.h"

#include <float.h>
#include <string.h>

bool parse_value(struct delimited *delimited, const char *text, double *value)
{
    return (delimited ? delimited_real(delimited, text, value) : parse_real(text, value)) ||
           parse_number_word(text, value);
}

static bool refuse(const struct log_fields *fields, const struct log_field *field,
                   const char *wanted)
{
    return fail("%.60s is '%.60s', which is not %s", field_name(fields, field), field->text,
                wanted);
}

bool read_any_real(const struct log_fields *fields, enum role role, double *value)
{
    const struct log_field *field = fields->of_role[role];
    return (fields->delimited && delimited_amount(fields->delimited, field->text, value)) ||
           parse_value(fields->delimited, field->text, value) || refuse(fields, field, "a number");
}

bool read_any_count(const struct log_fields *fields, enum role role, uint64_t *count)
{
    const struct log_field *field = fields->of_role[role];
    if (parse_unsigned(field->text, count) && *count <= INT64_MAX)
        return true;
    double value;
    if (parse_value(fields->delimited, field->text, &value)) {
        bool whole = value >= 0 && value <= 0x1p53 && value == floor(value);
        *count = whole ? (uint64_t)value : NO_COUNT;
        if (whole || isnan(value) || (role == ROLE_PARENT && (value == -1 || value == 0x1p64)))
            return true;
    }
    return refuse(fields, field, "a whole number from 0 up");
}

struct costs {
    double g, h, f;
};

static inline bool read_costs(const struct log_fields *fields, struct costs *costs)
{
    return read_real_field(fields, ROLE_G, &costs->g) &&
           read_real_field(fields, ROLE_H, &costs->h) && read_real_field(fields, ROLE_F, &costs->f);
}

/* Whether f is g + h exactly: as reals, or as the short decimals that were logged, since reals make
 * 0.1 + 0.2 differ from 0.3 in the last bit. */
static bool is_sum(double g, double h, double f)
{
    return f == g + h || (fabs(g) + fabs(h) < 1e5 && round(f * 1e9) / 1e9 == f &&
                          fabs(g + h - f) <= 2 * DBL_EPSILON * (fabs(g) + fabs(h)));
}

/* Returns the f if it cannot be had back from g + h, and otherwise NaN. */
static inline double give_costs(const struct log_fields *fields, struct run_builder *builder,
                                struct log_event *event, double g, double h, double f)
{
    event->g = isnan(g) ? f - h : g;
    event->h = isnan(h) ? f - g : h;
    if (isnan(f) || f == event->g + event->h)
        return NAN;
    if (!fields_have(fields, ROLE_G) && !fields_have(fields, ROLE_H)) {
        builder_use_bound(builder, event, f);
        return NAN;
    }
    /* With one of g and h missing, their sum is as near to f as reals allow. */
    return (isnan(g) != isnan(h) && !isnan(event->g + event->h)) || is_sum(g, h, f) ? NAN : f;
}

bool read_cost_fields(const struct log_fields *fields, struct run_builder *builder,
                      struct log_event *event)
{
    struct costs costs;
    if (!read_costs(fields, &costs))
        return false;
    give_costs(fields, builder, event, costs.g, costs.h, costs.f);
    return true;
}

/* Names a column that must not share its name with any of the log's. */
static bool rename_column(const struct log_fields *fields, struct run_builder *builder,
                          const char *name, size_t *column)
{
    struct buffer unused = {0};
    buffer_printf(&unused, "logged_%s", name);
    while (!unused.failed &&
           dictionary_find(&fields->names, buffer_text(&unused)) != NOT_IN_DICTIONARY)
        buffer_append_char(&unused, '_');
    bool ok =
        !unused.failed && own_column_named(&builder->run.pending.own, buffer_text(&unused), column);
    buffer_free(&unused);
    return ok;
}

static bool keep_priority(const struct log_fields *fields, struct run_builder *builder,
                          double priority)
{
    struct run_in_progress *run = &builder->run;
    if (!run->has_priority &&
        !(dictionary_find(&fields->names, "priority") == NOT_IN_DICTIONARY
              ? own_column_named(&run->pending.own, "priority", &run->priority_column)
              : rename_column(fields, builder, "f", &run->priority_column)))
        return false;
    run->has_priority = true;
    return builder_set(builder, run->priority_column, priority);
}

bool add_with_known_costs(struct log_fields *fields, struct run_builder *builder,
                          struct log_event *event, double g, double h, double f)
{
    double priority = give_costs(fields, builder, event, g, h, f);
    return builder_add(builder, event) &&
           (isnan(priority) || keep_priority(fields, builder, priority));
}

bool add_with_costs(struct log_fields *fields, struct run_builder *builder, struct log_event *event)
{
    struct costs costs;
    return read_costs(fields, &costs) &&
           add_with_known_costs(fields, builder, event, costs.g, costs.h, costs.f);
}

void withdraw_extra(struct run_builder *builder, const struct log_field *field)
{
    if (field->column_run == builder->runs)
        builder->run.pending.own.columns[field->column].is_withdrawn = true;
}

bool find_own_column(const struct log_fields *fields, struct run_builder *builder,
                     struct log_field *field)
{
    const char *name = field_name(fields, field);
    bool is_taken = role_of(name, false) != ROLE_EXTRA ||
                    (builder->run.has_priority && strcmp(name, "priority") == 0);
    field->column_run = builder->runs;
    return is_taken ? rename_column(fields, builder, name, &field->column)
                    : own_column_named(&builder->run.pending.own, name, &field->column);
}

static inline bool add_extra(struct log_fields *fields, struct run_builder *builder,
                             struct log_field *field)
{
    struct pending_events *pending = &builder->run.pending;
    const char *text = field->text;
    if (field->column_run != builder->runs && !find_own_column(fields, builder, field))
        return false;
    if (!text && !field->is_text)
        return true;
    if (!own_set_spelled(&pending->own, field->column, pending->count - 1, text ? text : "",
                         field->is_text, fields->delimited))
        return false;
    unsigned forms = pending->own.columns[field->column].forms;
    if (forms & FORM_TEXT && field->holds == HOLDS_NUMBERS)
        notice("the column '%.60s' is kept as text, since it has '%.60s' after numbers",
               field_name(fields, field), text ? text : "");
    if (field->holds != HOLDS_TEXT && forms & ~(unsigned)FORM_NO_NUMBER)
        field->holds = forms & FORM_TEXT ? HOLDS_TEXT : HOLDS_NUMBERS;
    return true;
}

/* A time that is no number from the start, such as 12:30:05, is a column of the user's own. */
static bool add_time(struct log_fields *fields, struct run_builder *builder,
                     struct log_field *field)
{
    struct pending_events *pending = &builder->run.pending;
    double time = NAN;
    if (!field->text || parse_value(fields->delimited, field->text, &time)) {
        field->holds = isnan(time) ? field->holds : HOLDS_NUMBERS;
        return builder_set_time(builder, time);
    }
    if (field->holds == HOLDS_NUMBERS || pending->writer)
        return refuse(fields, field, "a number of seconds");
    pending->own.has_time = false;
    fields_free_role(fields, ROLE_TIME);
    return add_extra(fields, builder, field);
}

bool add_extras(struct log_fields *fields, struct run_builder *builder, unsigned unused)
{
    unsigned wanted = unused | 1U << ROLE_EXTRA | 1U << ROLE_TIME;
    struct log_field *end = fields->items + fields->names.count;
    for (struct log_field *field = fields->items; field < end; field++)
        if (wanted >> field->role & 1 && field->present &&
            !(field->role == ROLE_TIME ? add_time(fields, builder, field)
                                       : add_extra(fields, builder, field)))
            return false;
    return true;
}
