#include "export/table_rows.h"

#include "base/number.h"
#include "cli/output.h"
#include "export/markup.h"
#include "export/text_cell.h"

#include <stdlib.h>
#include <strings.h>

/* ---- Choosing columns ---- */

/* Up to the next comma, unless that is inside brackets, as in the column min(g,h). */
static size_t name_length(const char *list)
{
    size_t length = 0;
    for (int open = 0; list[length] && (list[length] != ',' || open > 0); length++)
        open += (list[length] == '(') - (list[length] == ')');
    return length;
}

/* Letter case matters only where it tells two columns apart. */
static bool find_source(const tsb_table *table, const char *name, size_t length, size_t *source)
{
    for (int exact = 1; exact >= 0; exact--)
        for (*source = 0; *source < table->column_count; ++*source) {
            const char *known = table->columns[*source].name;
            if ((exact ? strncmp : strncasecmp)(known, name, length) == 0 && !known[length])
                return true;
        }
    struct buffer known = {0};
    for (size_t i = 0; i < table->column_count; i++)
        buffer_printf(&known, "%s%s", i ? ", " : "", table->columns[i].name);
    record_failure("--columns: there is no column '%.*s'; the columns are %s", (int)length, name,
                   buffer_text(&known));
    buffer_free(&known);
    return false;
}

static bool choose_columns(struct table_printer *tables, const tsb_table *table)
{
    const char *list = tables->settings->columns;
    for (tables->count = 0; !list && tables->count < table->column_count; tables->count++)
        tables->sources[tables->count] = tables->count;
    for (const char *next = list; next;) {
        const char *name = next + strspn(next, " ");
        size_t length = name_length(name);
        next = name[length] ? name + length + 1 : NULL;
        while (length > 0 && name[length - 1] == ' ')
            length--;
        if (tables->count == TSB_MAX_TABLE_COLUMNS)
            return fail("--columns: a table may have at most %u columns", TSB_MAX_TABLE_COLUMNS);
        if (!find_source(table, name, length, &tables->sources[tables->count++]))
            return false;
    }
    for (size_t i = 0; i < tables->count; i++)
        tables->columns[i] = table->columns[tables->sources[i]];
    return true;
}

double round_to_digits(double value, int digits)
{
    if (fabs(value) >= pow(10, digits - 1))
        return nearbyint(value);
    char text[NUMBER_ROOM];
    snprintf(text, sizeof text, "%.*g", digits, value);
    return strtod(text, NULL);
}

/* ---- Printing ---- */

static bool print_line(struct table_printer *tables)
{
    return !tables->line.failed &&
           output_bytes(tables->tool, tables->line.bytes, tables->line.size) &&
           output_keep_fresh(tables->tool);
}

static bool begin_markup(struct table_printer *tables, const tsb_table *table)
{
    struct buffer *names = &tables->line;
    names->size = 0;
    for (size_t i = 0; i < table->column_count; i++)
        buffer_append(names, table->columns[i].name, strlen(table->columns[i].name) + 1);
    if (names->failed)
        return false;
    if (tables->header.size)
        return (names->size == tables->header.size &&
                memcmp(names->bytes, tables->header.bytes, names->size) == 0) ||
               fail("tables with different columns cannot share one header; give them one at a "
                    "time, or choose --columns that they all have");
    buffer_append(&tables->header, names->bytes, names->size);
    tables->line.size = 0;
    markup_header(tables->settings->format, table, &tables->line);
    return !tables->header.failed && print_line(tables);
}

bool tables_begin(struct table_printer *tables, const tsb_table *table)
{
    if (!choose_columns(tables, table))
        return false;
    const tsb_table chosen = {table->name, tables->columns, .column_count = tables->count};
    enum view_format format = tables->settings->format;
    return format == VIEW_TSV ? table_begin(tables->tool, &chosen, NULL)
                              : !is_markup(format) || begin_markup(tables, &chosen);
}

static void append_object(const tsb_table *table, const tsb_value *row, struct buffer *line)
{
    for (size_t i = 0; i < table->column_count; i++) {
        const tsb_column *column = &table->columns[i];
        buffer_append_char(line, i ? ',' : '{');
        append_text_cell(line, *column->name ? column->name : "NA", true);
        buffer_append_char(line, ':');
        char number[NUMBER_ROOM], *end = number;
        if (row[i].missing)
            end = put_missing_cell(number, true);
        else if (column->type == TSB_TEXT)
            append_text_cell(line, row[i].text, true);
        else
            end = column->type == TSB_REAL ? put_real_cell(number, row[i].real, true)
                                           : put_integer(number, row[i].integer);
        buffer_append(line, number, (size_t)(end - number));
    }
    buffer_append_text(line, "}\n");
}

bool tables_row(struct table_printer *tables, const tsb_value *given)
{
    const struct view_settings *settings = tables->settings;
    tsb_value row[TSB_MAX_TABLE_COLUMNS];
    for (size_t i = 0; i < tables->count; i++) {
        row[i] = given[tables->sources[i]];
        if (settings->digits && tables->columns[i].type == TSB_REAL && !row[i].missing)
            row[i].real = round_to_digits(row[i].real, (int)settings->digits);
    }
    if (settings->format == VIEW_TSV)
        return table_row(tables->tool, row);
    const tsb_table chosen = {"", tables->columns, .column_count = tables->count};
    tables->line.size = 0;
    if (is_markup(settings->format))
        markup_row(settings->format, &chosen, row, &tables->line);
    else
        append_object(&chosen, row, &tables->line);
    return print_line(tables);
}

bool tables_end(struct table_printer *tables)
{
    return !tables->header.size ||
           output_printf(tables->tool, "%s", markup_closing(tables->settings->format));
}

void tables_free(struct table_printer *tables)
{
    buffer_free(&tables->header);
    buffer_free(&tables->line);
}
