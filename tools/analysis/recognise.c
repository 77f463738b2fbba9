#include "analysis/recognise.h"

#include "analysis/dhgrid.h"
#include "analysis/intervals.h"
#include "analysis/levels.h"
#include "analysis/spectrum.h"
#include "base/memory.h"

#include <string.h>

static const struct analysis_kind *const kinds[] = {&depthcount_kind, &branch_kind, &dhgrid_kind,
                                                    &intervals_kind, &spectrum_kind};

static bool find_kind(const tsb_table *table, const struct analysis_kind **kind)
{
    if (!*table->name)
        return fail("a table that has been text lacks what merging needs; write each shard's table "
                    "with -o NAME.tsb or --binary");
    if (tsb_field_value(table->fields, "smoothed"))
        return fail("a smoothed table cannot be merged; merge first, then smooth");
    if (tsb_field_value(table->fields, "model"))
        return fail("a model is no count of visits; make the shards without --model");
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        *kind = kinds[i];
        if (strcmp(table->name, kinds[i]->layout.name) == 0)
            return true;
    }
    return fail("a table of '%s' cannot be merged; those of ts-depthcount, ts-branch, ts-dhgrid, "
                "ts-intervals and ts-fft can",
                table->name);
}

static bool has_columns_of(const tsb_table *table, const struct report *report)
{
    tsb_column columns[REPORT_MAX_COLUMNS];
    bool same = report_columns(report, columns) == table->column_count;
    for (size_t i = 0; same && i < table->column_count; i++)
        same = columns[i].type == table->columns[i].type &&
               strcmp(columns[i].name, table->columns[i].name) == 0;
    return same || fail("its columns are not those of a %s table; make it again from the trace",
                        table->name);
}

static bool read_report(const tsb_table *table, struct report *report)
{
    tsb_fields fields = table->fields;
    uint64_t pooled = 0;
    if (tsb_field_value(fields, "every"))
        report->split = SPLIT_SNAPSHOTS;
    else if (table->column_count > report->layout->column_count + 1)
        report->split = SPLIT_ITERATIONS;
    bool done = field_text(fields, "label", &report->recorded_label) &&
                field_count(fields, "runs", &report->runs) &&
                field_count(fields, "visits", &report->visits) &&
                field_count(fields, "cut_short", &report->cut_short) &&
                field_count(fields, "pooled", &pooled) &&
                (report->split != SPLIT_SNAPSHOTS || field_count(fields, "every", &report->every));
    report->pooled = pooled;
    return done && has_columns_of(table, report);
}

const struct analysis_kind *recognise_table(const tsb_table *table, struct report *report)
{
    const struct analysis_kind *kind;
    if (!find_kind(table, &kind))
        return NULL;
    *report = (struct report){.layout = &kind->layout};
    return read_report(table, report) ? kind : NULL;
}

void describe_table(const tsb_table *table, const struct report *report, struct buffer *text)
{
    static const char *const options[] = {"every", "bin", "max", "field", "window"};
    buffer_printf(text, "ts-%s", report->layout == &spectrum_kind.layout ? "fft" : table->name);
    if (report->split == SPLIT_ITERATIONS)
        buffer_append_text(text, " --by-iteration");
    for (size_t i = 0; i < COUNT_OF(options); i++) {
        const char *value = tsb_field_value(table->fields, options[i]);
        if (value)
            buffer_printf(text, " --%s %s", options[i], value);
    }
    const char *raw = tsb_field_value(table->fields, "raw");
    if (raw && strcmp(raw, "0") != 0)
        buffer_append_text(text, " --raw");
}
