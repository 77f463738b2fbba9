#include "table/text_table.h"

#include "base/interrupt.h"
#include "base/memory.h"
#include "base/number.h"
#include "base/text.h"
#include "table/table_reader.h"
#include "table/tsv.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Types are judged from this much of the start, so that memory stays constant. */
enum { SAMPLE_BYTES = 1 << 20 };

/* The tools' own columns: a run called 7 is still text, and a mistyped count is an error. */
enum { TEXTS = 15, TEXTS_AND_COUNTS = TEXTS + 12 };
// clang-format off
static const struct column_role known_columns[] = {
    {.name = "run"}, {.name = "problem"}, {.name = "algorithm"}, {.name = "heuristic"},
    {.name = "method"}, {.name = "outcome"}, {.name = "action"}, {.name = "state"},
    {.name = "check"}, {.name = "detail"}, {.name = "prune"}, {.name = "reorder"},
    {.name = "path"}, {.name = "run_a"}, {.name = "run_b"},

    {.name = "bin"}, {.name = "depth"}, {.name = "nodes"}, {.name = "expanded"},
    {.name = "visits"}, {.name = "generated"}, {.name = "on_path"}, {.name = "interval"},
    {.name = "count"}, {.name = "ghosts"}, {.name = "snapshot"}, {.name = "iteration"},

    {.name = "frequency"}, {.name = "period"}, {.name = "strength"}, {.name = "h"},
    {.name = "branching"}, {.name = "inner_branching"}};
// clang-format on

struct text_table {
    struct table_reader reader;
    /* For each row, its line and then the text of each column, with a NUL. */
    struct buffer sample;
    size_t position; /* of the next row in the sample */
    bool sample_is_all;

    char *cells[TSB_MAX_TABLE_COLUMNS]; /* of the latest row */
    uint64_t line;

    struct buffer header; /* its names as they were written, each with a NUL */
    struct buffer names;  /* the same, as the table gives them */
    size_t width;         /* of the file, with the empty columns that the table leaves out */
    struct column_notes {
        size_t known; /* its place among known_columns, or NO_ROLE */
        bool used;    /* it has a name, or something in it */
        bool is_long; /* it has a whole number that a real would round */
        struct point_watch points;
    } notes[TSB_MAX_TABLE_COLUMNS];

    unsigned items_given;
    tsb_table table;
    tsb_column file_columns[TSB_MAX_TABLE_COLUMNS], columns[TSB_MAX_TABLE_COLUMNS];
    tsb_value values[TSB_MAX_TABLE_COLUMNS];
};

static bool blame_row(const struct text_table *table)
{
    return fail_in("%s:%" PRIu64, source_name(table->reader.source), table->line);
}

/* ---- The header ---- */

/* Columns may have any names but numbers, unless those are years. */
static bool is_header(void *context, const struct header *header)
{
    (void)context;
    return !row_has_quantity(&header->names) && (!header->commented || header->names.count > 1);
}

static const struct table_format format = {known_columns, COUNT_OF(known_columns),
                                           .one_column = true, .is_header = is_header};

static bool name_column(struct text_table *table, size_t index, char *name)
{
    if (!is_printable(name))
        return fail("this is neither a .tsb stream nor a table in UTF-8 text");
    if (index == 0 && starts_with(name + (*name == '['), "{\""))
        return fail("this is JSON, not a table; ts-import makes traces from logs");
    tsv_restore_text(name);
    size_t known = table_role_of(&format, name);
    if (known != NO_ROLE && strcasecmp(name, known_columns[known].name) != 0)
        known = NO_ROLE;
    table->notes[index] = (struct column_notes){.known = known, .used = *name};
    table->file_columns[index] = (tsb_column){known == NO_ROLE ? name : known_columns[known].name,
                                              known < TEXTS ? TSB_TEXT : TSB_INTEGER};
    return true;
}

static bool read_header(struct text_table *table)
{
    struct table_reader *reader = &table->reader;
    const struct row *names = &reader->header.names;
    struct row row;
    if (!names->count)
        return table_reader_next(reader, &row) &&
               (row.count ? source_fail(reader->source, "the table has no header row; its first "
                                                        "line must name the columns")
                          : fail("%s holds no table", source_name(reader->source)));
    if (reader->titles)
        notice("%s: what comes before line %" PRIu64 " is taken for a title",
               source_name(reader->source), reader->header.line);
    table->line = reader->header.line;
    table->width = names->count;
    if (table->width > TSB_MAX_TABLE_COLUMNS)
        return source_fail(reader->source, "a table may have at most %u columns",
                           TSB_MAX_TABLE_COLUMNS);
    for (size_t i = 0; i < table->width; i++)
        buffer_append(&table->header, names->cells[i].text, strlen(names->cells[i].text) + 1);
    buffer_append(&table->names, table->header.bytes, table->header.size);
    if (has_failed())
        return false;
    char *name = table->names.bytes;
    for (size_t i = 0; i < table->width; name += strlen(names->cells[i++].text) + 1)
        if (!name_column(table, i, name))
            return blame_row(table);
    return true;
}

static bool check_same_header(const struct text_table *table)
{
    const struct header *header = &table->reader.header;
    const char *name = table->header.bytes;
    bool same = header->names.count == table->width;
    for (size_t i = 0; same && i < table->width; i++, name += strlen(name) + 1)
        same = strcasecmp(name, header->names.cells[i].text) == 0;
    return same || fail("%s:%" PRIu64 ": a table with other columns begins here; give each table "
                        "its own file",
                        source_name(table->reader.source), header->line);
}

/* ---- Rows ---- */

/* False at the end and on failure. */
static bool read_row(struct text_table *table)
{
    struct row row;
    if (!table_reader_next(&table->reader, &row) || !row.count ||
        (table->reader.header_is_new && !check_same_header(table)))
        return false;
    table->line = source_line_number(table->reader.source);
    for (size_t i = 0; i < table->width; i++)
        table->cells[i] = row.cells[i].text;
    return true;
}

static bool replay_row(struct text_table *table)
{
    if (table->position == table->sample.size)
        return false;
    memcpy(&table->line, table->sample.bytes + table->position, sizeof table->line);
    table->position += sizeof table->line;
    for (size_t i = 0; i < table->width; i++) {
        table->cells[i] = table->sample.bytes + table->position;
        table->position += strlen(table->cells[i]) + 1;
    }
    return true;
}

static bool is_infinity(const char *cell)
{
    static const char *const spellings[] = {"Inf", "Infinity", NULL};
    return is_among(cell + (*cell == '-' || *cell == '+'), spellings);
}

static bool looks_numeric(const char *cell)
{
    double number;
    /* Leading zeros belong to codes, such as the board 012345678. */
    if (strlen(cell) >= 2 * NUMBER_ROOM || (cell[0] == '0' && is_digit(cell[1])))
        return false;
    return parse_real_either_mark(cell, &number) || is_infinity(cell);
}

static void judge_cell(struct text_table *table, size_t index)
{
    tsb_column *column = &table->file_columns[index];
    struct column_notes *notes = &table->notes[index];
    const char *cell = table->cells[index];
    int64_t integer;
    double real;
    notes->used |= *cell != '\0';
    if (column->type == TSB_TEXT || tsv_is_missing(cell))
        return;
    point_watch_add(&notes->points, table->line, cell);
    notes->is_long |= strlen(cell) > DBL_DIG && parse_real(cell, &real) && is_rounded(real, cell);
    if (notes->known == NO_ROLE && !looks_numeric(cell))
        column->type = TSB_TEXT;
    else if (!parse_integer(cell, &integer))
        column->type = TSB_REAL;
    if (notes->known != NO_ROLE && column->type == TSB_REAL)
        decimal_learn(delimited_marks(table->reader.file), cell);
}

static bool take_sample(struct text_table *table)
{
    struct buffer *sample = &table->sample;
    while (sample->size < SAMPLE_BYTES && !sample->failed &&
           !(table->sample_is_all = !read_row(table))) {
        buffer_append(sample, &table->line, sizeof table->line);
        for (size_t i = 0; i < table->width; i++) {
            buffer_append(sample, table->cells[i], strlen(table->cells[i]) + 1);
            judge_cell(table, i);
        }
    }
    return !has_failed();
}

static bool choose_columns(struct text_table *table)
{
    const struct table_reader *reader = &table->reader;
    size_t count = 0;
    for (size_t i = 0; i < table->width; i++) {
        tsb_column *column = &table->file_columns[i];
        const struct column_notes *notes = &table->notes[i];
        if (!notes->used)
            continue;
        if (column->type == TSB_REAL && notes->is_long && notes->known == NO_ROLE)
            column->type = TSB_TEXT;
        if (column->type != TSB_TEXT &&
            !point_watch_check(&notes->points, delimited_marks(reader->file), reader->source,
                               notes->known < TEXTS_AND_COUNTS))
            return false;
        if (column->type == TSB_INTEGER && !table->sample_is_all && !notes->is_long)
            column->type = TSB_REAL;
        for (size_t earlier = 0; earlier < count; earlier++)
            if (strcmp(table->columns[earlier].name, column->name) == 0)
                return fail("%s:%" PRIu64 ": two columns are called '%s'",
                            source_name(reader->source), reader->header.line, column->name);
        table->columns[count++] = *column;
    }
    table->table = (tsb_table){.name = "", table->columns, count};
    return count || fail("%s holds no table", source_name(reader->source));
}

static bool convert_cell(struct text_table *table, size_t index, tsb_value *value)
{
    const tsb_column *column = &table->file_columns[index];
    struct decimal_marks *marks = delimited_marks(table->reader.file);
    char *cell = table->cells[index];
    *value = (tsb_value){.missing = tsv_is_missing(cell)};
    if (column->type == TSB_TEXT) {
        tsv_restore_text(cell);
        value->text = value->missing ? "" : cell;
        return true;
    }
    if (value->missing)
        return true;
    if (column->type == TSB_INTEGER)
        return parse_integer(cell, &value->integer) ||
               fail("%s is '%s', but the first megabyte has only 64-bit integers there",
                    column->name, cell);
    if (decimal_parse_grouped(marks, table->line, cell, &value->real))
        return table->notes[index].known != NO_ROLE || !is_rounded(value->real, cell) ||
               fail("%s is %s, which would be rounded; put this row in the first megabyte",
                    column->name, cell);
    value->real = *cell == '-' ? -INFINITY : INFINITY;
    return is_infinity(cell) || fail("%s is '%s', which is not a number", column->name, cell);
}

/* A signal that reached this tool may have stopped the writer too, between two rows. */
static bool check_uninterrupted(const struct text_table *table)
{
    if (!interrupted())
        return true;
    notice("%s: interrupted text may be incomplete, so it is not used; to keep the work so far, "
           "give the stage before --binary",
           source_name(table->reader.source));
    return fail("interrupted");
}

static bool give_row(struct text_table *table, tsb_item *item)
{
    if (!replay_row(table) && !read_row(table)) {
        item->type = TSB_ITEM_END;
        if (table->reader.comments && !has_failed())
            notice("%s: lines that start with # are taken for comments: %" PRIu64 " in all",
                   source_name(table->reader.source), table->reader.comments);
        return !has_failed() && check_uninterrupted(table);
    }
    tsb_value *value = table->values;
    for (size_t i = 0; i < table->width; i++)
        if (table->notes[i].used ? !convert_cell(table, i, value++)
                                 : *table->cells[i] && !fail("column %zu has no name", i + 1))
            return blame_row(table);
    item->type = TSB_ITEM_ROW;
    item->row = table->values;
    return true;
}

struct text_table *text_table_open(struct source *source)
{
    struct text_table *table = allocate(1, sizeof *table);
    if (!table)
        return NULL;
    if (table_reader_open(&table->reader, source, &format, NULL) && read_header(table) &&
        take_sample(table) && choose_columns(table))
        return table;
    text_table_close(table);
    return NULL;
}

bool text_table_next(struct text_table *table, tsb_item *item)
{
    *item = (tsb_item){.kind = TSB_TABLES, .commands = "", .table = &table->table};
    if (table->items_given == 2)
        return give_row(table, item);
    item->type = table->items_given++ == 0 ? TSB_ITEM_STREAM : TSB_ITEM_TABLE;
    return true;
}

void text_table_close(struct text_table *table)
{
    if (!table)
        return;
    table_reader_close(&table->reader);
    buffer_free(&table->header);
    buffer_free(&table->names);
    buffer_free(&table->sample);
    free(table);
}

const struct text_table_reader text_table_reader = {text_table_open, text_table_next,
                                                    text_table_close};
