/* TSV and CSV. The table reader finds the separator and the header, so the two are read alike. */
#include "base/interrupt.h"
#include "base/memory.h"
#include "base/text.h"
#include "import/log_format.h"
#include "import/log_records.h"
#include "import/log_values.h"
#include "table/tsv.h"

#include <inttypes.h>
#include <stdio.h>

enum { MOST_NUMBER_COLUMNS = 8 };

struct csv_reader {
    struct table_reader table;
    struct log_records *records;
    bool escaped;          /* as in the TSV that the tools write */
    size_t unnamed_column; /* from 1, or 0 */
    bool only_numbers;
};

static bool is_header(void *context, const struct header *header)
{
    const struct csv_reader *reader = context;
    return fields_make_header(reader->records->fields.settings, header);
}

static enum data_likeness is_data(void *context, const struct row *row)
{
    double value;
    (void)context;
    return parse_real_either_mark(row->cells[0].text, &value) ? SURELY_DATA : NOT_DATA;
}

/* A whole row that starts with # is no comment if its first column holds text, such as a maze. */
static bool is_comment(void *context, const struct row *row)
{
    const struct csv_reader *reader = context;
    const struct log_fields *fields = &reader->records->fields;
    const struct header *header = &reader->table.header;
    static const enum role texts[] = {ROLE_RUN, ROLE_ID, ROLE_PARENT, ROLE_ACTION, ROLE_STATE};
    bool may_be_value = tsv_is_missing(row->cells[0].text) ||
                        (fields->names.count && fields->items[0].role == ROLE_EXTRA &&
                         fields->items[0].holds != HOLDS_NUMBERS);
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        may_be_value |= header->columns[texts[i]] == 0;
    return *row->cells[0].text == '#' && (!may_be_value || row->width != header->names.count);
}

static bool name_column(struct csv_reader *reader, const char *name)
{
    struct log_fields *fields = &reader->records->fields;
    size_t column = fields->names.count;
    /* Such as a data frame's index, before and after pandas has read it back. */
    bool unnamed = !*name || starts_with(name, "Unnamed: ");
    char placeholder[32];
    snprintf(placeholder, sizeof placeholder, "column_%zu", column + 1);
    struct log_field *field = fields_named(fields, unnamed ? placeholder : name);
    if (!field)
        return false;
    if (fields->names.count == column)
        return fail("two columns are called '%.60s'; rename one", name);
    field->present = true;
    if (unnamed) {
        field->role = ROLE_IGNORED;
        reader->unnamed_column = column + 1;
    }
    return true;
}

static bool take_header(struct csv_reader *reader)
{
    const struct header *header = &reader->table.header;
    struct log_fields *fields = &reader->records->fields;
    struct buffer name = {0};
    if (!records_restart(reader->records))
        return fail_in("%s", source_name(reader->table.source));
    bool ok = true;
    fields_reset(fields, false);
    for (size_t i = 0; ok && i < header->names.count; i++) {
        name.size = 0;
        buffer_append(&name, header->names.cells[i].text, strlen(header->names.cells[i].text) + 1);
        if (reader->escaped && !name.failed)
            tsv_restore_text(name.bytes);
        ok = !name.failed && name_column(reader, name.bytes);
    }
    buffer_free(&name);
    return (ok && fields_check_options(fields)) ||
           fail_in("%s:%" PRIu64, source_name(reader->table.source), header->line);
}

/* ---- The quick way through a log of depths and costs alone ---- */

static bool has_only_numbers(const struct log_fields *fields)
{
    unsigned suitable =
        1U << ROLE_DEPTH | 1U << ROLE_G | 1U << ROLE_H | 1U << ROLE_F | 1U << ROLE_IGNORED;
    for (size_t i = 0; i < fields->names.count; i++)
        if (!(suitable >> fields->items[i].role & 1))
            return false;
    return fields_have(fields, ROLE_DEPTH) && fields->names.count <= MOST_NUMBER_COLUMNS &&
           !fields->state_part_count && fields->settings->order == ORDER_PRE;
}

static size_t column_of(const struct log_fields *fields, enum role role)
{
    return fields_have(fields, role) ? (size_t)(fields->of_role[role] - fields->items)
                                     : MOST_NUMBER_COLUMNS;
}

/* Adds the plainly written rows that come next, if there are any. */
static bool take_number_rows(struct csv_reader *reader)
{
    struct log_records *records = reader->records;
    struct log_fields *fields = &records->fields;
    size_t depth = column_of(fields, ROLE_DEPTH), g = column_of(fields, ROLE_G),
           h = column_of(fields, ROLE_H), f = column_of(fields, ROLE_F);
    double row[MOST_NUMBER_COLUMNS + 1] = {[MOST_NUMBER_COLUMNS] = NAN};
    struct log_event event = log_event(LINK_BY_DEPTH, TSB_LEAF);
    event.unless_parent = event.may_restart = true;
    while (table_reader_next_numbers(&reader->table, row, fields->names.count, depth)) {
        records->count++;
        event.place.depth = depth_for_place((uint64_t)(int64_t)row[depth]);
        if (!add_with_known_costs(fields, records->builder, &event, row[g], row[h], row[f]))
            return false;
    }
    return true;
}

/* ---- Rows ---- */

/* Quotes do not make a number text, since some programs quote every cell. An escape does. */
static inline void take_cell(const struct csv_reader *reader, struct log_field *field,
                             const struct cell *cell)
{
    char *text = cell->text;
    bool is_missing = !*text || (text[0] == 'N' && text[1] == 'A' && !text[2] && !cell->quoted);
    unsigned texts = 1U << ROLE_RUN | 1U << ROLE_ACTION | 1U << ROLE_STATE | 1U << ROLE_EXTRA;
    field->text = is_missing ? NULL : text;
    if (!(texts >> field->role & 1))
        return;
    field->is_text = !is_missing &&
                     (cell->quoted ? tsv_is_missing(text) : reader->escaped && strchr(text, '\\'));
    if (field->is_text && !cell->quoted)
        tsv_restore_text(text);
}

static bool take_row(struct csv_reader *reader, const struct row *row)
{
    struct log_records *records = reader->records;
    struct log_fields *fields = &records->fields;
    if (row->count > fields->names.count)
        return fail("the row has %zu cells where %zu is expected", row->count, fields->names.count);
    for (size_t i = 0; i < fields->names.count; i++)
        take_cell(reader, &fields->items[i], &row->cells[i]);
    if (fields->settings->order == ORDER_POST)
        records->line = source_line_number(reader->table.source);
    if (!records_add(records))
        return false;
    if (records->count == 1) {
        reader->only_numbers = has_only_numbers(fields);
        records->builder->to_come |= fields_promise(fields);
    }
    return !reader->only_numbers || take_number_rows(reader);
}

/* A log without a header must be a bare column of depths. */
static bool take_no_header(struct csv_reader *reader, const struct row *row)
{
    struct source *source = reader->table.source;
    const char *map = reader->records->fields.settings->map;
    if (map && row->count)
        return fail(
            "%s: --map %.200s: no header has such columns, with a depth or an id and a parent "
            "among them",
            source_name(source), map);
    if (!row->count || is_data(reader, row) == NOT_DATA)
        return source_line_number(source) == 0
                   ? source_fail(source, "the log is empty")
                   : fail("%s: this is no log of a known format; for TSV or CSV, " NAMING_ADVICE,
                          source_name(source));
    if (row->count > 1)
        return source_fail(source,
                           "no header above these numbers places the visits; " NAMING_ADVICE);
    return name_column(reader, "depth");
}

static void report_omissions(const struct csv_reader *reader)
{
    const char *name = source_name(reader->table.source);
    if (reader->unnamed_column)
        notice("%s: column %zu is left out, since it has no name", name, reader->unnamed_column);
    if (reader->table.comments)
        notice("%s: lines that start with # are taken for comments: %" PRIu64 " in all", name,
               reader->table.comments);
}

static bool read_rows(struct csv_reader *reader)
{
    struct table_reader *table = &reader->table;
    struct run_builder *builder = reader->records->builder;
    struct row row;
    if (!table_reader_next(table, &row) ||
        (!table->header.names.count && !interrupted() && !take_no_header(reader, &row)))
        return false;
    if (table->titles)
        notice("%s: what comes before line %" PRIu64 " is taken for a title",
               source_name(table->source),
               table->header.names.count ? table->header.line : source_line_number(table->source));
    while (!interrupted()) {
        if (table->header_is_new && !take_header(reader))
            return false;
        if (!row.count)
            break;
        if (!take_row(reader, &row))
            return source_fail_here(table->source);
        if (!table_reader_next(table, &row))
            return false;
    }
    report_omissions(reader);
    /* With --order post, some numbers are read only now. */
    return records_finish(reader->records, table->source) &&
           (interrupted() || decimal_check(delimited_marks(table->file), table->source,
                                           delimited_separator(table->file))) &&
           (builder->runs || builder_begin_run(builder, NULL));
}

static bool read_table(struct source *source, const char *sample,
                       const struct import_settings *settings, struct run_builder *builder)
{
    (void)sample;
    struct table_format format = fields_format(settings);
    format.is_header = is_header;
    format.is_data = is_data;
    format.is_comment = is_comment;
    struct csv_reader reader = {.records = records_new(settings, builder)};
    bool ok = reader.records && table_reader_open(&reader.table, source, &format, &reader);
    if (ok) {
        reader.escaped = delimited_separator(reader.table.file) == '\t';
        reader.records->fields.delimited = reader.table.file;
        ok = read_rows(&reader);
    }
    records_free(reader.records);
    table_reader_close(&reader.table);
    return ok;
}

static bool recognises_anything(const char *sample)
{
    (void)sample;
    return true;
}

const struct log_format tsv_format = {
    .recognises = recognises_anything, .read = read_table, .has_rows = true};
const struct log_format csv_format = {.read = read_table, .has_rows = true};
