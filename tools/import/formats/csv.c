/* TSV and CSV. */
#include "base/interrupt.h"
#include "base/number.h"
#include "base/text.h"
#include "import/log_format.h"
#include "import/log_values.h"
#include "import/number_rows.h"
#include "table/tsv.h"

#include <inttypes.h>
#include <string.h>
#include <strings.h>

enum { MOST_TITLE_ROWS = 50 };

static const char header_advice[] = "name a column depth, or two columns id and parent";

struct reader {
    struct source *source;
    struct delimited *file;
    struct records *records;
    bool escaped;                   /* as in the TSV that the tools write */
    size_t columns, placing_column; /* the depth, or else the parent */
    size_t unnamed_column;          /* from 1, or 0 */
    bool only_numbers;
    bool has_row_names; /* before each row's cells, but not in the header */
    uint64_t comments;
    uint64_t totals; /* how many of the latest rows begin with "Total" */
};

/* NumPy and gnuplot users write the header as a comment. */
static const char *without_hash(const char *text)
{
    return text + strspn(text, "# ");
}

static bool is_header(const struct row *row)
{
    unsigned roles = 0;
    for (size_t i = 0; i < row->count; i++) {
        const char *name = without_hash(row->cells[i].text);
        roles |= 1U << (names_node(name) ? ROLE_ID : role_of(name, false));
    }
    unsigned identities = 1U << ROLE_ID | 1U << ROLE_VISIT | 1U << ROLE_STATE;
    return roles & 1U << ROLE_DEPTH || (roles & 1U << ROLE_PARENT && roles & identities);
}

static bool is_number(const struct reader *reader, const char *text)
{
    double value;
    return parse_value(reader->file, text, &value) && isfinite(value);
}

static bool name_column(struct reader *reader, const char *name)
{
    struct fields *fields = &reader->records->fields;
    /* Such as a data frame's index, before and after pandas has read it back. */
    bool unnamed = !*name || starts_with(name, "Unnamed: ");
    char placeholder[32];
    snprintf(placeholder, sizeof placeholder, "column_%zu", reader->columns + 1);
    struct field *field = fields_named(fields, unnamed ? placeholder : name);
    if (!field)
        return false;
    if (fields->names.count == reader->columns++)
        return fail("two columns are called '%.60s'; rename one", name);
    field->present = true;
    if (unnamed) {
        field->role = ROLE_IGNORED;
        reader->unnamed_column = reader->columns;
    }
    return true;
}

static bool starts_with_lone_hash(const struct reader *reader, const struct row *row)
{
    const char *first = row->cells[0].text;
    return first[0] == '#' && !first[1] && delimited_separator(reader->file) == ' ';
}

static bool take_header(struct reader *reader, const struct row *row)
{
    static const unsigned column_of_role[ROLE_COUNT] = {
        [ROLE_VISIT] = TSB_VISIT, [ROLE_G] = TSB_G,           [ROLE_H] = TSB_H,
        [ROLE_F] = TSB_G | TSB_H, [ROLE_ACTION] = TSB_ACTION, [ROLE_STATE] = TSB_STATE};
    struct fields *fields = &reader->records->fields;
    records_restart(reader->records);
    fields_reset(fields, false);
    reader->columns = 0;
    reader->has_row_names = false;
    for (size_t i = starts_with_lone_hash(reader, row); i < row->count; i++) {
        if (reader->escaped)
            tsv_restore_text(row->cells[i].text);
        const char *name = row->cells[i].text, *bare = without_hash(name);
        if (!name_column(reader,
                         role_of(bare, false) != ROLE_EXTRA || names_node(bare) ? bare : name))
            return false;
    }
    for (enum role role = 0; role < ROLE_COUNT; role++)
        reader->records->builder->to_come |= fields_have(fields, role) ? column_of_role[role] : 0;
    enum role placing = fields_have(fields, ROLE_DEPTH) ? ROLE_DEPTH : ROLE_PARENT;
    reader->placing_column =
        fields_have(fields, placing) ? (size_t)(fields->of_role[placing] - fields->items) : 0;
    if (fields->state_part_count)
        reader->records->builder->to_come |= TSB_STATE;
    return fields_check_state(fields);
}

static const char *cell_text(const struct reader *reader, const struct field *field,
                             struct cell *cell)
{
    char *text = cell->text;
    if (!*text || (text[0] == 'N' && text[1] == 'A' && !text[2] && !cell->quoted))
        return NULL;
    unsigned texts = 1U << ROLE_RUN | 1U << ROLE_ACTION | 1U << ROLE_STATE;
    if (reader->escaped && (texts >> field->role & 1) && !cell->quoted)
        tsv_restore_text(text);
    return text;
}

static bool take_row(struct reader *reader, const struct row *row)
{
    if (row->count > reader->columns || row->width < reader->columns)
        return fail("the row has %zu cells where %zu are expected; %s",
                    row->count > reader->columns ? row->count : row->width, reader->columns,
                    row->count > reader->columns ? "quote any cell that holds the separator"
                                                 : "write NA for a missing value");
    const char *first = row->cells[0].text;
    reader->totals = *first == 'T' && strcasecmp(first, "total") == 0 ? reader->totals + 1 : 0;
    struct field *fields = reader->records->fields.items;
    for (size_t i = 0; i < reader->columns; i++)
        fields[i].text = cell_text(reader, &fields[i], &row->cells[i]);
    if (reader->records->count == 0)
        reader->only_numbers = number_rows_suit(&reader->records->fields);
    return records_add(reader->records) &&
           (!reader->only_numbers || number_rows_add(reader->records));
}

static bool is_comment(const struct reader *reader, const struct row *row)
{
    if (*row->cells[0].text != '#' || row->cells[0].quoted)
        return false;
    const struct field *first = &reader->records->fields.items[0];
    unsigned texts =
        1U << ROLE_RUN | 1U << ROLE_ID | 1U << ROLE_PARENT | 1U << ROLE_ACTION | 1U << ROLE_STATE;
    bool may_be_value = (texts >> first->role & 1) || first->holds == HOLDS_TEXT ||
                        tsv_is_missing(row->cells[0].text);
    return !may_be_value || row->width != reader->columns;
}

/* Logs that were joined with cat repeat the header. Most rows are told from it by one digit. */
static bool repeats_header(const struct reader *reader, const struct row *row)
{
    size_t column = reader->placing_column + starts_with_lone_hash(reader, row);
    if (column >= row->count)
        return false;
    if (is_digit(*row->cells[column].text))
        return false;
    const struct fields *fields = &reader->records->fields;
    const char *name = without_hash(row->cells[column].text);
    return strcasecmp(name, field_name(fields, &fields->items[reader->placing_column])) == 0 &&
           is_header(row);
}

/* R's write.table starts each row with its number, in quotes. */
static bool starts_with_row_name(const struct reader *reader, const struct row *row)
{
    uint64_t number;
    return row->width == reader->columns + 1 && row->count == row->width && row->cells[0].quoted &&
           parse_unsigned(row->cells[0].text, &number) &&
           !row->cells[reader->placing_column + 1].quoted;
}

static bool take_any_row(struct reader *reader, const struct row *row)
{
    /* What passed for the header may have been a title. */
    if (reader->records->count == 0 ? is_header(row) : repeats_header(reader, row))
        return take_header(reader, row);
    if (reader->records->count == 0)
        reader->has_row_names = starts_with_row_name(reader, row);
    if (reader->has_row_names && row->cells[0].quoted)
        return take_row(reader, &(struct row){row->cells + 1, row->count - 1, row->width - 1});
    if (!is_comment(reader, row))
        return take_row(reader, row);
    reader->comments++;
    return true;
}

static bool take_bare_depths(struct reader *reader, const struct row *row)
{
    if (row->count > 1)
        return fail("the numbers have no header; %s, or give one depth a line", header_advice);
    return name_column(reader, "depth") && take_row(reader, row);
}

/* Passes over titles. At the end of the file it leaves `columns` at 0. */
static bool find_start(struct reader *reader)
{
    struct row row;
    for (unsigned titles = 0; delimited_next(reader->file, &row) && row.count; titles++) {
        const char *first = row.cells[0].text;
        bool named = is_header(&row), bare = !named && is_number(reader, first);
        if (titles && bare && row.count > 1)
            return source_fail(reader->source,
                               "no header above these numbers places the visits; %s",
                               header_advice);
        if (titles && (named || bare))
            notice("%s: what comes before line %" PRIu64 " is taken for a title",
                   source_name(reader->source), source_line_number(reader->source));
        if (named || bare)
            return (named ? take_header(reader, &row) : take_bare_depths(reader, &row)) ||
                   source_fail_here(reader->source);
        if (titles == MOST_TITLE_ROWS || role_of(first, false) != ROLE_EXTRA)
            return source_fail(reader->source, "no header places the visits; %s", header_advice);
    }
    if (has_failed() || interrupted())
        return !has_failed();
    if (source_line_number(reader->source) == 0)
        return source_fail(reader->source, "the log is empty");
    return fail("%s: this is no log of a known format; for TSV or CSV, %s",
                source_name(reader->source), header_advice);
}

static bool read_rows(struct reader *reader)
{
    struct row row;
    if (!find_start(reader))
        return false;
    while (reader->columns && !interrupted() && delimited_next(reader->file, &row) && row.count)
        if (!take_any_row(reader, &row))
            return source_fail_here(reader->source);
    if (reader->totals == 1 && reader->records->count > 1)
        return source_fail(reader->source,
                           "the last row looks like a spreadsheet's totals; remove it");
    if (reader->unnamed_column)
        notice("%s: column %zu is left out, since it has no name", source_name(reader->source),
               reader->unnamed_column);
    if (reader->comments)
        notice("%s: lines that start with # are taken for comments: %" PRIu64 " in all",
               source_name(reader->source), reader->comments);
    struct builder *builder = reader->records->builder;
    return !has_failed() && records_finish(reader->records, reader->source) &&
           (builder->runs || builder_begin_run(builder, NULL));
}

bool read_delimited(struct source *source, const struct import_settings *settings,
                    struct builder *builder)
{
    struct reader reader = {.source = source,
                            .file = delimited_open(source, is_header),
                            .records = records_new(settings, builder)};
    bool ok = reader.file && reader.records;
    if (ok) {
        reader.escaped = delimited_separator(reader.file) == '\t';
        reader.records->fields.delimited = reader.file;
        ok = read_rows(&reader);
    }
    records_free(reader.records);
    delimited_close(reader.file);
    return ok;
}
