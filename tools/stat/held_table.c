/* What is held is a series of marks. After HELD_BEGIN come the commands; after HELD_ROW come the
 * values, and then the texts among them. Each text ends with a NUL. */
#include "stat/held_table.h"

#include <string.h>

enum { HELD_BEGIN, HELD_ROW };

static bool begin_now(struct held_table *table, const char *commands)
{
    table->has_begun = true;
    return table_begin(table->tool, table->table, commands);
}

static bool is_text(const struct held_table *table, const tsb_value *row, size_t column)
{
    return table->table->columns[column].type == TSB_TEXT && !row[column].missing;
}

bool held_begin(struct held_table *table, const char *commands)
{
    if (!table->holds)
        return begin_now(table, commands);
    buffer_printf(&table->held, "%c%s%c", HELD_BEGIN, commands ? commands : "", 0);
    return !table->held.failed;
}

bool held_row(struct held_table *table, const tsb_value *row)
{
    if (!table->holds)
        return table_row(table->tool, row);
    buffer_append_char(&table->held, HELD_ROW);
    buffer_append(&table->held, row, table->table->column_count * sizeof *row);
    for (size_t i = 0; i < table->table->column_count; i++)
        if (is_text(table, row, i))
            buffer_append(&table->held, row[i].text, strlen(row[i].text) + 1);
    return !table->held.failed;
}

static const char *next_text(const char **at)
{
    const char *text = *at;
    *at += strlen(text) + 1;
    return text;
}

static bool release_row(struct held_table *table, const char **at)
{
    tsb_value row[TSB_MAX_TABLE_COLUMNS];
    size_t width = table->table->column_count;
    memcpy(row, *at, width * sizeof *row);
    *at += width * sizeof *row;
    for (size_t i = 0; i < width; i++)
        if (is_text(table, row, i))
            row[i].text = next_text(at);
    return table_row(table->tool, row);
}

bool held_release(struct held_table *table)
{
    if (table->held.size == 0)
        return true;
    const char *at = table->held.bytes, *end = at + table->held.size;
    held_discard(table);
    while (at < end)
        if (!(*at++ == HELD_BEGIN ? begin_now(table, next_text(&at)) : release_row(table, &at)))
            return false;
    return true;
}

void held_discard(struct held_table *table)
{
    table->held.size = 0;
}

bool held_ensure(struct held_table *table, const char *commands)
{
    return table->has_begun || begin_now(table, commands);
}

void held_free(struct held_table *table)
{
    buffer_free(&table->held);
}
