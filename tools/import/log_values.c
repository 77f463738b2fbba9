#include "import/log_values.h"

#include "table/tsv.h"

#include <float.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

static bool parse_word(const char *text, double *value)
{
    const char *word = text + (*text == '-' || *text == '+');
    word += *word == '.';
    bool infinite = !strcasecmp(word, "inf") || !strcasecmp(word, "infinity") || !strcmp(word, "∞");
    *value = !infinite ? NAN : *text == '-' ? -INFINITY : INFINITY;
    return infinite || tsv_is_missing(text) || !strcasecmp(word, "nan") || !strcmp(text, "-");
}

bool parse_value(struct delimited *delimited, const char *text, double *value)
{
    return (delimited ? delimited_real(delimited, text, value) : parse_real(text, value)) ||
           parse_word(text, value);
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
    return isnan(g) != isnan(h) || is_sum(g, h, f) ? NAN : f;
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

static bool refuse_late(const char *name)
{
    return fail("the column '%.60s' starts after the run's first %d rows; give it, as null, in the "
                "first row, or use --ignore",
                name, BUILDER_LOOKAHEAD);
}

static bool keep_priority(const struct log_fields *fields, struct run_builder *builder,
                          double priority)
{
    size_t column;
    const char *name =
        dictionary_find(&fields->names, "priority") == NOT_IN_DICTIONARY ? "priority" : "logged_f";
    if (!builder_column(builder, name, &column))
        return false;
    return column != COLUMN_TOO_LATE
               ? builder_set(builder, column, priority)
               : fail("f stops being g + h late in the run; rename the column to "
                      "keep it, or use --ignore f");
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
    if (field->column_run == builder->runs && field->column != COLUMN_TOO_LATE)
        builder_withdraw_column(builder, field->column);
}

static bool leave_out(struct log_fields *fields, struct run_builder *builder,
                      struct log_field *field)
{
    const char *name = field_name(fields, field);
    if (field->holds == HOLDS_NUMBERS)
        return fail(
            "%.60s is '%.60s', but earlier rows have numbers there; mend it, or use --ignore", name,
            field->text);
    withdraw_extra(builder, field);
    field->holds = HOLDS_TEXT;
    if (!field->in_state)
        notice("the column '%.60s' is left out, since it does not hold numbers", name);
    return true;
}

/* A column that has a role's name but not the role, as "depth" does beside "ply", needs another. */
static bool find_column(const struct log_fields *fields, struct run_builder *builder,
                        struct log_field *field)
{
    const char *name = field->role == ROLE_TIME ? "time" : field_name(fields, field);
    char renamed[32];
    if (field->role == ROLE_EXTRA && role_of(name, false) != ROLE_EXTRA) {
        snprintf(renamed, sizeof renamed, "logged_%s", name);
        name = renamed;
    }
    field->column_run = builder->runs;
    return builder_column(builder, name, &field->column);
}

static bool parse_truth(const char *text, double *value)
{
    *value = strcasecmp(text, "true") == 0;
    return *value == 1 || strcasecmp(text, "false") == 0;
}

static bool add_extra(struct log_fields *fields, struct run_builder *builder,
                      struct log_field *field)
{
    double value = NAN;
    if (field->text && !parse_value(fields->delimited, field->text, &value) &&
        !parse_truth(field->text, &value))
        return leave_out(fields, builder, field);
    if (field->column_run != builder->runs && !find_column(fields, builder, field))
        return false;
    if (isnan(value))
        return true;
    field->holds = HOLDS_NUMBERS;
    return field->column == COLUMN_TOO_LATE ? refuse_late(field_name(fields, field))
                                            : builder_set(builder, field->column, value);
}

bool add_extras(struct log_fields *fields, struct run_builder *builder)
{
    for (size_t i = 0; fields->has_extras && i < fields->names.count; i++) {
        struct log_field *field = &fields->items[i];
        bool wanted = field->role == ROLE_EXTRA || field->role == ROLE_TIME;
        if (wanted && field->present && field->holds != HOLDS_TEXT &&
            !add_extra(fields, builder, field))
            return false;
    }
    return true;
}
