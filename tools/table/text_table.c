#include "table/text_table.h"

#include "base/interrupt.h"
#include "base/memory.h"
#include "base/number.h"
#include "base/text.h"
#include "table/delimited.h"
#include "table/tsv.h"

#include <ctype.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Types are judged from this much of the start, so that memory stays constant. */
enum { SAMPLE_BYTES = 1 << 20, MAX_TITLE_ROWS = 20 };

/* The tools' own columns: a run called 7 is still text, and a mistyped count is an error. */
static const char *const text_columns[] = {"run",     "problem", "algorithm", "heuristic",
                                           "outcome", "action",  "state",     "check",
                                           "detail",  "prune",   "reorder",   NULL};
static const char *const number_columns[] = {
    "bin",      "frequency", "period",    "strength",        "depth",    "nodes", "expanded",
    "h",        "on_path",   "branching", "inner_branching", "interval", "count", "ghosts",
    "snapshot", "iteration", NULL};

/* In the sample, the texts of a row's `width` cells follow this, each with its NUL. */
struct row_mark {
    uint64_t line;
    size_t count, width;
};

struct text_table {
    struct source *source;
    struct delimited *file;
    struct buffer sample;
    size_t position; /* of the next row in the sample */
    bool sample_is_all;

    struct row row; /* the latest, and where it was */
    uint64_t line;
    struct cell sampled_cells[TSB_MAX_TABLE_COLUMNS];

    unsigned items_given;
    tsb_table table;
    tsb_column columns[TSB_MAX_TABLE_COLUMNS];
    tsb_value values[TSB_MAX_TABLE_COLUMNS];
};

static bool blame_row(const struct text_table *table)
{
    return fail_in("%s:%" PRIu64, source_name(table->source), table->line);
}

/* False at the end and on failure. */
static bool read_row(struct text_table *table)
{
    if (!delimited_next(table->file, &table->row))
        return false;
    table->line = source_line_number(table->source);
    if (table->row.width > TSB_MAX_TABLE_COLUMNS)
        table->row.width = TSB_MAX_TABLE_COLUMNS;
    if (table->row.count > TSB_MAX_TABLE_COLUMNS)
        return source_fail(table->source, "a table may have at most %u columns",
                           TSB_MAX_TABLE_COLUMNS);
    return table->row.count > 0;
}

static bool take_sample(struct text_table *table)
{
    const struct row *row = &table->row;
    struct buffer *sample = &table->sample;
    while (sample->size < SAMPLE_BYTES && !sample->failed && read_row(table)) {
        struct row_mark mark = {table->line, row->count, row->width};
        buffer_append(sample, &mark, sizeof mark);
        for (size_t i = 0; i < row->width; i++)
            buffer_append(sample, row->cells[i].text, strlen(row->cells[i].text) + 1);
    }
    table->sample_is_all = row->count == 0;
    return !has_failed();
}

static bool replay_row(struct text_table *table)
{
    if (table->position == table->sample.size)
        return false;
    struct row_mark mark;
    memcpy(&mark, table->sample.bytes + table->position, sizeof mark);
    table->position += sizeof mark;
    for (size_t i = 0; i < mark.width; i++) {
        table->sampled_cells[i].text = table->sample.bytes + table->position;
        table->position += strlen(table->sampled_cells[i].text) + 1;
    }
    table->row = (struct row){table->sampled_cells, mark.count, mark.width};
    table->line = mark.line;
    return true;
}

/* ---- The header ---- */

static bool is_known_column(const char *name)
{
    return is_among(name, text_columns) || is_among(name, number_columns);
}

static bool names_known_column(const struct row *row)
{
    for (size_t i = 0; i < row->count; i++)
        if (is_known_column(row->cells[i].text))
            return true;
    return false;
}

/* Passes over comments, and titles, which are narrower than the header below them. */
static bool seek_header(struct text_table *table)
{
    size_t header = 0, header_count = 0;
    bool settled = false;
    for (size_t rows = 0, at = 0; !settled && rows < MAX_TITLE_ROWS && replay_row(table); rows++) {
        const struct row *row = &table->row;
        bool known = row->count > 1 && names_known_column(row);
        if (*row->cells[0].text != '#' && row->count > header_count &&
            (header_count < 2 || known)) {
            header = at;
            header_count = row->count;
            settled = known;
        }
        at = table->position;
    }
    table->position = header;
    return header_count > 0 && replay_row(table);
}

static bool name_column(struct text_table *table, size_t index)
{
    char *name = table->row.cells[index].text;
    double number;
    if (!is_printable(name))
        return fail("this is neither a .tsb stream nor a table in UTF-8 text");
    if (parse_real(name, &number))
        return fail("the table has no header row; its first line must name the columns");
    tsv_restore_text(name);
    if (is_known_column(name))
        for (char *letter = name; *letter; letter++)
            *letter = (char)tolower((unsigned char)*letter);
    for (size_t i = 0; i < index; i++)
        if (strcmp(table->columns[i].name, name) == 0)
            return fail("two columns are called '%s'", name);
    tsb_type number_type = table->sample_is_all ? TSB_INTEGER : TSB_REAL;
    table->columns[index] =
        (tsb_column){name, is_among(name, text_columns) ? TSB_TEXT : number_type};
    return true;
}

static bool read_header(struct text_table *table)
{
    if (!seek_header(table))
        return fail("%s holds no table", source_name(table->source));
    table->table = (tsb_table){.name = "", table->columns, table->row.count};
    for (size_t i = 0; i < table->row.count; i++)
        if (!name_column(table, i))
            return blame_row(table);
    return true;
}

/* ---- Rows ---- */

/* As where files were joined. */
static bool repeats_header(const struct text_table *table)
{
    for (size_t i = 0; i < table->table.column_count; i++)
        if (strcasecmp(table->row.cells[i].text, table->columns[i].name) != 0)
            return false;
    return true;
}

/* False at the end and on failure. */
static bool next_row(struct text_table *table, bool sample_only)
{
    const struct row *row = &table->row;
    size_t wanted = table->table.column_count;
    while (replay_row(table) || (!sample_only && read_row(table))) {
        if (row->count > wanted || row->width < wanted) {
            size_t count = row->count > wanted ? row->count : row->width;
            record_failure("%zu cell%s, but the header has %zu", count, plural(count), wanted);
            return blame_row(table);
        }
        if (!repeats_header(table))
            return true;
    }
    return false;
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

static void widen_to_fit(tsb_column *column, const char *cell)
{
    int64_t integer;
    if (column->type == TSB_TEXT || tsv_is_missing(cell))
        return;
    if (!looks_numeric(cell) && !is_among(column->name, number_columns))
        column->type = TSB_TEXT;
    else if (!parse_integer(cell, &integer))
        column->type = TSB_REAL;
}

static bool judge_types(struct text_table *table)
{
    size_t first_row = table->position;
    while (next_row(table, true))
        for (size_t i = 0; i < table->table.column_count; i++)
            widen_to_fit(&table->columns[i], table->row.cells[i].text);
    table->position = first_row;
    return !has_failed();
}

static bool convert_cell(struct text_table *table, size_t index)
{
    const tsb_column *column = &table->columns[index];
    char *cell = table->row.cells[index].text;
    tsb_value *value = &table->values[index];
    *value = (tsb_value){.missing = tsv_is_missing(cell)};
    if (column->type == TSB_TEXT) {
        tsv_restore_text(cell);
        value->text = value->missing ? "" : cell;
        return true;
    }
    if (value->missing || (column->type == TSB_INTEGER
                               ? parse_integer(cell, &value->integer)
                               : delimited_real_at(table->file, table->line, cell, &value->real)))
        return true;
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
           source_name(table->source));
    return fail("interrupted");
}

static bool give_row(struct text_table *table, tsb_item *item)
{
    if (!next_row(table, false)) {
        item->type = TSB_ITEM_END;
        return !has_failed() && check_uninterrupted(table);
    }
    for (size_t i = 0; i < table->table.column_count; i++)
        if (!convert_cell(table, i))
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
    table->source = source;
    table->file = delimited_open(source, names_known_column);
    if (table->file && take_sample(table) && read_header(table) && judge_types(table))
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
    delimited_close(table->file);
    buffer_free(&table->sample);
    free(table);
}
