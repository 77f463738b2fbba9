#include "export/table_rows.h"

#include "base/number.h"
#include "cli/output.h"
#include "export/text_cell.h"

bool tables_begin(struct table_printer *tables, const tsb_table *table)
{
    return tables->json || table_begin(tables->tool, table, NULL);
}

static char *put_value(char *out, tsb_type type, const tsb_value *value)
{
    if (value->missing)
        return put_missing_cell(out, true);
    if (type == TSB_TEXT)
        return put_text_cell(out, value->text, true);
    return type == TSB_REAL ? put_real_cell(out, value->real, true)
                            : put_integer(out, value->integer);
}

static bool print_member(struct tool *tool, bool first, const tsb_column *column,
                         const tsb_value *value)
{
    const char *name = *column->name ? column->name : "NA";
    bool is_text = column->type == TSB_TEXT && !value->missing;
    size_t room = is_text ? text_cell_room(value->text, true) : NUMBER_ROOM;
    char *out = output_room(tool, sizeof ",:" + text_cell_room(name, true) + room);
    if (!out)
        return false;
    if (!first)
        *out++ = ',';
    out = put_text_cell(out, name, true);
    *out++ = ':';
    output_advance(tool, put_value(out, column->type, value));
    return true;
}

bool tables_row(struct table_printer *tables, const tsb_table *table, const tsb_value *row)
{
    if (!tables->json)
        return table_row(tables->tool, row);
    bool ok = output_bytes(tables->tool, "{", 1);
    for (size_t i = 0; ok && i < table->column_count; i++)
        ok = print_member(tables->tool, i == 0, &table->columns[i], &row[i]);
    return ok && output_bytes(tables->tool, "}\n", 2);
}
