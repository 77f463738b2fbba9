#include "merge/recognise.h"

#include "analysis/coverage.h"
#include "base/memory.h"
#include "base/text.h"

#include <string.h>

static const struct analysis_kind *const kinds[] = {
#define ANALYSIS(name) &name##_kind,
#include "analysis/kinds.def"
#undef ANALYSIS
};

static bool find_kind(const tsb_table *table, const struct analysis_kind **kind)
{
    if (!*table->name)
        return fail("a table that has been text lacks what merging needs; write each shard's table "
                    "with -o NAME.tsb or --binary");
    if (tsb_field_value(table->fields, "smoothed"))
        return fail("a smoothed table cannot be merged; merge first, then smooth");
    if (tsb_field_value(table->fields, "model"))
        return fail("a model is no count of visits; make the shards without --model");
    if (strcmp(table->name, "summary") == 0)
        return fail("a summary of tables cannot be merged; give ts-count all those tables at once");
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        *kind = kinds[i];
        if (strcmp(table->name, kinds[i]->shape.name) == 0)
            return true;
    }
    struct buffer commands = {0};
    for (size_t i = 0; i < COUNT_OF(kinds); i++)
        buffer_printf(&commands, "%s%s",
                      !i                        ? ""
                      : i + 1 < COUNT_OF(kinds) ? ", "
                                                : " and ",
                      kinds[i]->command);
    record_failure("a table of '%s' cannot be merged; those of %s can", table->name,
                   buffer_text(&commands));
    buffer_free(&commands);
    return false;
}

/* Release 1.0.0 wrote no method or status, and no width in a grid. */
static bool check_columns(const tsb_table *table, const struct recognised_table *known)
{
    tsb_column columns[REPORT_MAX_COLUMNS];
    size_t lacking = !known->is_old ? 0 : known->kind == &dhgrid_kind ? 3 : 2;
    bool same = report_columns(&known->report, columns) - lacking == table->column_count;
    for (size_t i = 0; same && i < table->column_count; i++)
        same = columns[i].type == table->columns[i].type &&
               strcmp(columns[i].name, table->columns[i].name) == 0;
    return same || fail("its columns are not those of a %s table; make it again from the trace",
                        table->name);
}

/* ---- Tables of release 1.0.0 ---- */

/* The options of that release's ts-solve that change the search, as in "idastar/weight=2". */
static void append_old_method(struct buffer *method, const char *line)
{
    static const char *const valued[] = {"--heuristic",     "--weight",        "--tie-break",
                                         "--lookahead",     "--trials",        "--sideways",
                                         "--restarts",      "--wall",          "--hill",
                                         "--breadth-depth", "--depth-breadth", "--label"};
    size_t start = method->size;
    for (struct shell_word word; next_shell_word(&line, &word);) {
        if (word.length < 3 || !starts_with(word.text, "--") || starts_with(word.text, "--max-") ||
            shell_word_is(word, "--seed") || shell_word_is(word, "--record") ||
            shell_word_is(word, "--example"))
            continue;
        buffer_printf(method, "%s%.*s", method->size > start ? "/" : "", (int)word.length - 2,
                      word.text + 2);
        for (size_t i = 0; i < COUNT_OF(valued); i++)
            if (shell_word_is(word, valued[i]) && next_shell_word(&line, &word))
                buffer_printf(method, "=%.*s", (int)word.length, word.text);
    }
    if (method->size == start)
        buffer_append_text(method, "astar");
}

/* That release pooled methods together, so a table may already be a mixture. */
static const char *old_method(struct buffer *method, const char *commands)
{
    method->size = 0;
    for (const char *at = commands; (at = find_command(at, "ts-solve")); at = end_of_line(at)) {
        size_t first = method->size;
        append_old_method(method, at);
        if (first && !method->failed &&
            (method->size != 2 * first || memcmp(method->bytes, method->bytes + first, first) != 0))
            return "mixed";
        method->size = first ? first : method->size;
    }
    return buffer_text(method);
}

static bool read_old_runs(const tsb_item *item, struct recognised_table *known)
{
    struct report *report = &known->report;
    uint64_t runs, cut_short;
    if (!field_count(item->table->fields, "runs", &runs) ||
        !field_count(item->table->fields, "cut_short", &cut_short))
        return false;
    if (cut_short > runs)
        return bad_field("cut_short");
    report->status.runs[TSB_LIMIT] = cut_short;
    report->status.runs[TSB_UNKNOWN] = runs - cut_short;
    report->status.filtered = slice_made_by(item->commands).cuts != 0;
    report->method = old_method(&known->old_method, item->commands);
    struct coverage coverage = {0};
    known->old_coverage.size = 0;
    bool done = !runs || coverage_add_commands(&coverage, report->method, item->commands);
    known->coverage = coverage_field(&coverage, report->method, &known->old_coverage);
    coverage_free(&coverage);
    return done && !known->old_method.failed && !known->old_coverage.failed;
}

/* ---- Any table ---- */

static bool read_runs(tsb_fields fields, struct recognised_table *known)
{
    const char *status;
    known->coverage = coverage_among(fields);
    return field_text(fields, "method", &known->report.method) &&
           field_text(fields, "status", &status) &&
           (status_parse(status, &known->report.status) || bad_field("status"));
}

static bool read_report(const tsb_item *item, struct recognised_table *known)
{
    const tsb_table *table = item->table;
    struct report *report = &known->report;
    uint64_t pooled = 0;
    if (tsb_field_value(table->fields, "every"))
        report->split = SPLIT_SNAPSHOTS;
    else if (!known->kind->merge_shape && table->column_count > 1 &&
             strcmp(table->columns[1].name, "iteration") == 0)
        report->split = SPLIT_ITERATIONS;
    bool done =
        field_text(table->fields, "label", &report->recorded_label) &&
        field_count(table->fields, "visits", &report->visits) &&
        field_count(table->fields, "pooled", &pooled) &&
        (report->split != SPLIT_SNAPSHOTS || field_count(table->fields, "every", &report->every)) &&
        (known->is_old ? read_old_runs(item, known) : read_runs(table->fields, known));
    report->pooled = pooled;
    report->slice = slice_of(report->status.filtered, item->commands);
    return done;
}

static bool describe(tsb_fields fields, struct recognised_table *known)
{
    struct buffer *text = &known->made_by;
    text->size = 0;
    buffer_append_text(text, known->kind->command);
    if (known->report.split == SPLIT_ITERATIONS)
        buffer_append_text(text, " --by-iteration");
    if (known->report.split == SPLIT_SNAPSHOTS)
        buffer_printf(text, " --every %zu", (size_t)known->report.every);
    for (const char *const *option = known->kind->options; *option; option++) {
        const char *value = tsb_field_value(fields, *option);
        if (value && strcmp(*option, "raw") == 0)
            buffer_append_text(text, strcmp(value, "0") == 0 ? "" : " --raw");
        else if (value && strcmp(*option, "options") == 0)
            buffer_append_text(text, value);
        else if (value)
            buffer_printf(text, " --%s %s", *option, value);
    }
    return *buffer_text(text);
}

bool recognise_table(const tsb_item *item, struct recognised_table *table)
{
    if (!find_kind(item->table, &table->kind))
        return false;
    table->shape = table->kind->shape;
    /* Columns that the user chose lie between `run`, and `method` and `status`. */
    size_t width = item->table->column_count;
    if (table->kind->merge_shape && width >= 3 && width < REPORT_MAX_COLUMNS)
        table->shape = (struct table_shape){table->shape.name, item->table->columns + 1, width - 3};
    table->report = (struct report){.shape = &table->shape};
    table->is_old = !tsb_field_value(item->table->fields, "status");
    return read_report(item, table) && check_columns(item->table, table) &&
           describe(item->table->fields, table);
}

void recognised_table_free(struct recognised_table *table)
{
    buffer_free(&table->made_by);
    buffer_free(&table->old_method);
    buffer_free(&table->old_coverage);
}
