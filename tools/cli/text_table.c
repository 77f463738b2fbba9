#include "cli/text_table.h"

#include "base/memory.h"
#include "base/number.h"
#include "base/text.h"
#include "cli/cells.h"
#include "cli/interrupt.h"
#include "cli/tsv.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

/* Types are judged from this much of the start, so that memory stays constant. */
enum { SAMPLE_BYTES = 1 << 20, MAX_TITLE_LINES = 20 };

/* The tools' own columns: a run called 7 is still text, and a mistyped count is an error. */
static const char *const text_columns[] = {"run",     "problem", "algorithm", "heuristic",
                                           "outcome", "action",  "state",     "check",
                                           "detail",  "prune",   "reorder",   NULL};
static const char *const number_columns[] = {
    "bin",      "frequency", "period",    "strength",        "depth",    "nodes", "expanded",
    "h",        "on_path",   "branching", "inner_branching", "interval", "count", "ghosts",
    "snapshot", "iteration", NULL};

struct text_table {
    struct source *source;
    struct buffer sample; /* the first lines, each with a NUL after it */
    size_t position;      /* of the next line in the sample */
    bool sample_is_all;
    uint64_t line_number;
    struct buffer line; /* a copy of a sample's line, to split */
    char separator;
    char *header, *names; /* as it came, and split */
    unsigned items_given;
    tsb_table table;
    tsb_column columns[TSB_MAX_TABLE_COLUMNS];
    char *cells[TSB_MAX_TABLE_COLUMNS];
    tsb_value row[TSB_MAX_TABLE_COLUMNS];
};

static bool blame_line(const struct text_table *table)
{
    return fail_in("%s:%" PRIu64, source_name(table->source), table->line_number);
}

static bool take_sample(struct text_table *table)
{
    size_t length;
    while (table->sample.size < SAMPLE_BYTES && !table->sample_is_all && !has_failed()) {
        const char *line = source_line(table->source, &length);
        if (line)
            buffer_append(&table->sample, line, length + 1);
        table->sample_is_all = !line;
    }
    return !has_failed();
}

/* NULL at the end and on failure. */
static char *next_line(struct text_table *table, bool sample_only)
{
    table->line_number++;
    if (table->position == table->sample.size)
        return sample_only ? NULL : source_line(table->source, NULL);
    const char *line = table->sample.bytes + table->position;
    size_t size = strlen(line) + 1;
    table->position += size;
    table->line.size = 0;
    buffer_append(&table->line, line, size);
    return table->line.failed ? NULL : table->line.bytes;
}

static bool is_blank(const char *line)
{
    return !isalnum((unsigned char)*line) && !line[strspn(line, " \t;,\"")];
}

/* ---- The header ---- */

static bool has_several_cells(const char *line)
{
    char separator = guess_separator(line);
    return separator && !is_blank(strchr(line, separator));
}

static bool is_header_of_ours(const char *line)
{
    line += strspn(line, " \"");
    return strncasecmp(line, "run", 3) == 0 && !isalnum((unsigned char)line[3]) &&
           has_several_cells(line);
}

/* Passes over titles and comments to the first line that `suits`, or else goes nowhere. */
static bool seek_header(struct text_table *table, bool (*suits)(const char *))
{
    const char *line;
    while (table->line_number <= MAX_TITLE_LINES && (line = next_line(table, true)))
        if (*line != '#' && suits(line))
            return true;
    table->position = 0;
    table->line_number = 0;
    return false;
}

static bool is_filled(const char *line)
{
    return !is_blank(line);
}

static bool name_column(struct text_table *table, size_t index)
{
    char *name = table->cells[index];
    double number;
    if (!is_printable(name))
        return fail("this is neither a .tsb stream nor a table in UTF-8 text");
    if (parse_cell_number(name, &number))
        return fail("the table has no header row; its first line must name the columns");
    tsv_restore_text(name);
    bool is_text = is_among(name, text_columns);
    if (is_text || is_among(name, number_columns))
        for (char *letter = name; *letter; letter++)
            *letter = (char)tolower((unsigned char)*letter);
    for (size_t i = 0; i < index; i++)
        if (strcmp(table->columns[i].name, name) == 0)
            return fail("two columns are called '%s'", name);
    tsb_type number_type = table->sample_is_all ? TSB_INTEGER : TSB_REAL;
    table->columns[index] = (tsb_column){name, is_text ? TSB_TEXT : number_type};
    return true;
}

static bool read_header(struct text_table *table)
{
    if (!seek_header(table, is_header_of_ours) && !seek_header(table, has_several_cells) &&
        !seek_header(table, is_filled))
        return fail("%s holds no table", source_name(table->source));
    if (!(table->header = copy_text(table->line.bytes)) ||
        !(table->names = copy_text(table->header)))
        return false;
    table->separator = guess_separator(table->header);
    size_t count;
    if (!split_cells(table->names, table->separator, table->cells, TSB_MAX_TABLE_COLUMNS, &count))
        return blame_line(table);
    if (count > TSB_MAX_TABLE_COLUMNS) {
        record_failure("a table may have at most %u columns", TSB_MAX_TABLE_COLUMNS);
        return blame_line(table);
    }
    while (count > 1 && !*table->cells[count - 1])
        count--;
    for (size_t i = 0; i < count; i++)
        if (!name_column(table, i))
            return blame_line(table);
    table->table = (tsb_table){.name = "", .columns = table->columns, .column_count = count};
    return true;
}

/* ---- Rows ---- */

static bool split_row(struct text_table *table, char *line)
{
    const char *cause = tsv_failure_in(line);
    if (cause)
        return fail("the table is incomplete, because an earlier stage failed: %s", cause);
    size_t count, wanted = table->table.column_count;
    return split_cells(line, table->separator, table->cells, wanted, &count) &&
           (count == wanted ||
            fail("%zu cell%s, but the header has %zu", count, plural(count), wanted));
}

/* False at the end and on failure. The header comes again where files were joined. */
static bool next_cells(struct text_table *table, bool sample_only)
{
    for (char *line; (line = next_line(table, sample_only));)
        if (!is_blank(line) && strcmp(line, table->header) != 0)
            return split_row(table, line) || blame_line(table);
    return false;
}

static void widen_to_fit(tsb_column *column, const char *cell)
{
    int64_t integer;
    double real;
    if (column->type == TSB_TEXT || tsv_is_missing(cell))
        return;
    bool is_code = cell[0] == '0' && isdigit((unsigned char)cell[1]);
    if ((is_code || !parse_cell_number(cell, &real)) && !is_among(column->name, number_columns))
        column->type = TSB_TEXT;
    else if (!parse_integer(cell, &integer))
        column->type = TSB_REAL;
}

static bool judge_types(struct text_table *table)
{
    size_t position = table->position;
    uint64_t line_number = table->line_number;
    while (next_cells(table, true))
        for (size_t i = 0; i < table->table.column_count; i++)
            widen_to_fit(&table->columns[i], table->cells[i]);
    table->position = position;
    table->line_number = line_number;
    return !has_failed();
}

static bool convert_cell(const tsb_column *column, char *cell, tsb_value *value)
{
    *value = (tsb_value){.missing = tsv_is_missing(cell)};
    if (column->type == TSB_TEXT) {
        tsv_restore_text(cell);
        value->text = value->missing ? "" : cell;
        return true;
    }
    if (value->missing || (column->type == TSB_INTEGER ? parse_integer(cell, &value->integer)
                                                       : parse_cell_number(cell, &value->real)))
        return true;
    return fail("%s is '%s', which is not a number; write it like 1234.5", column->name, cell);
}

static bool next_row(struct text_table *table, tsb_item *item)
{
    if (!next_cells(table, false)) {
        item->type = TSB_ITEM_END;
        /* Text has no end mark, so the same signal may have cut it short unseen. */
        return !has_failed() && (!interrupted() || fail("interrupted"));
    }
    for (size_t i = 0; i < table->table.column_count; i++)
        if (!convert_cell(&table->columns[i], table->cells[i], &table->row[i]))
            return blame_line(table);
    item->type = TSB_ITEM_ROW;
    item->row = table->row;
    return true;
}

struct text_table *text_table_open(struct source *source)
{
    struct text_table *table = allocate(1, sizeof *table);
    if (!table)
        return NULL;
    table->source = source;
    if (take_sample(table) && read_header(table) && judge_types(table))
        return table;
    text_table_close(table);
    return NULL;
}

bool text_table_next(struct text_table *table, tsb_item *item)
{
    *item = (tsb_item){.kind = TSB_TABLES, .commands = "", .table = &table->table};
    if (table->items_given == 2)
        return next_row(table, item);
    item->type = table->items_given++ == 0 ? TSB_ITEM_STREAM : TSB_ITEM_TABLE;
    return true;
}

void text_table_close(struct text_table *table)
{
    if (!table)
        return;
    buffer_free(&table->sample);
    buffer_free(&table->line);
    free(table->header);
    free(table->names);
    free(table);
}
