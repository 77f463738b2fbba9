#include "analysis/report.h"

#include <string.h>

/* A pool of thousands of shards lists only the first of their commands. */
enum { MOST_COMMAND_BYTES = 32 << 10 };

bool report_add_commands(struct report *report, const char *commands)
{
    struct buffer *list = &report->commands;
    if (!commands || !*commands || list->size > MOST_COMMAND_BYTES)
        return true;
    if (report->pooled) {
        size_t known = report->known_commands.count, number;
        if (!dictionary_add(&report->known_commands, commands, &number))
            return false;
        if (number < known)
            return true;
    }
    bool follows_others = list->size > 0;
    if (follows_others)
        buffer_append_char(list, '\n');
    buffer_append_text(list, commands);
    if (follows_others && list->size > MOST_COMMAND_BYTES)
        buffer_append_text(list, "\n# and perhaps more");
    return !list->failed;
}

void report_text(struct report *report, const char *name, const char *text)
{
    report->fields[report->field_count++] = (tsb_field){name, text};
}

void report_count(struct report *report, const char *name, uint64_t count)
{
    char *text = report->numbers[report->field_count];
    *put_unsigned(text, count) = '\0';
    report_text(report, name, text);
}

void report_real(struct report *report, const char *name, double real)
{
    char *text = report->numbers[report->field_count];
    *put_real(text, real) = '\0';
    report_text(report, name, text);
}

size_t report_columns(const struct report *report, tsb_column columns[REPORT_MAX_COLUMNS])
{
    size_t count = 0;
    columns[count++] = (tsb_column){"run", TSB_TEXT};
    if (report->split == SPLIT_ITERATIONS)
        columns[count++] = (tsb_column){"iteration", TSB_INTEGER};
    if (report->split == SPLIT_SNAPSHOTS)
        columns[count++] = (tsb_column){"snapshot", TSB_INTEGER};
    for (size_t i = 0; i < report->shape->column_count; i++)
        columns[count++] = report->shape->columns[i];
    columns[count++] = (tsb_column){"method", TSB_TEXT};
    columns[count++] = (tsb_column){"status", TSB_TEXT};
    return count;
}

bool report_begin(struct report *report)
{
    report_text(report, "run", report->label);
    report_text(report, "label", report->recorded_label ? report->recorded_label : report->label);
    report_text(report, "method", report->method ? report->method : "");
    report_text(report, "status", status_text(&report->status, report->status_text));
    report_count(report, "runs", status_runs(&report->status));
    report_count(report, "visits", report->visits);
    report_count(report, "pooled", report->pooled);
    report_count(report, "cut_short", status_cut_short(&report->status));
    if (report->split == SPLIT_SNAPSHOTS)
        report_count(report, "every", report->every);
    tsb_column columns[REPORT_MAX_COLUMNS];
    tsb_table table = {
        .name = report->shape->name,
        .columns = columns,
        .column_count = report_columns(report, columns),
        .fields = {report->fields, report->field_count},
    };
    return report->sink.begin(report->sink.context, &table, buffer_text(&report->commands));
}

static uint64_t visits_at_snapshot(const struct report *report, uint64_t part)
{
    uint64_t before = part * report->every;
    return report->visits - before < report->every ? report->visits : before + report->every;
}

bool report_row(struct report *report, uint64_t part, const tsb_value *values)
{
    tsb_value row[REPORT_MAX_COLUMNS];
    size_t count = 0;
    row[count++] = text_value(report->label);
    if (report->split == SPLIT_ITERATIONS)
        row[count++] = count_value(part);
    if (report->split == SPLIT_SNAPSHOTS)
        row[count++] = count_value(visits_at_snapshot(report, part));
    memcpy(row + count, values, report->shape->column_count * sizeof *values);
    count += report->shape->column_count;
    row[count++] = text_value(report->method);
    row[count] = text_value(report->status_text);
    return report->sink.row(report->sink.context, row);
}

void report_reset(struct report *report)
{
    report->status = (struct run_status){0};
    report->slice = (struct slice){0};
    report->visits = 0;
    report->field_count = 0;
    report->commands.size = 0;
}

void report_free(struct report *report)
{
    dictionary_free(&report->known_commands);
    buffer_free(&report->commands);
}

bool bad_field(const char *name)
{
    return fail("the table's field '%s' is missing or malformed; make it again from the trace",
                name);
}

bool field_text(tsb_fields fields, const char *name, const char **text)
{
    *text = tsb_field_value(fields, name);
    return *text || bad_field(name);
}

bool field_count(tsb_fields fields, const char *name, uint64_t *count)
{
    const char *text = tsb_field_value(fields, name);
    return (text && parse_unsigned(text, count)) || bad_field(name);
}

bool field_real(tsb_fields fields, const char *name, double *real)
{
    const char *text = tsb_field_value(fields, name);
    *real = NAN;
    return (text && (strcmp(text, "NA") == 0 || parse_real(text, real))) || bad_field(name);
}

bool field_choice(tsb_fields fields, const char *name, tsb_names words, size_t *choice)
{
    const char *text = tsb_field_value(fields, name);
    for (*choice = 0; text && *choice < words.count; ++*choice)
        if (strcmp(text, words.items[*choice]) == 0)
            return true;
    return bad_field(name);
}

bool value_count(tsb_value value, uint64_t most, uint64_t *count)
{
    if (value.missing || value.integer < 0 || (uint64_t)value.integer > most)
        return bad_row();
    *count = (uint64_t)value.integer;
    return true;
}
