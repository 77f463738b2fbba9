#include "explore/value_table.h"

#include "base/memory.h"
#include "table/row.h"

#include <stdlib.h>

bool value_table_grow(struct value_table *table, size_t row_count)
{
    if (!RESERVE_UNCLEARED(table->values, table->capacity, row_count * table->column_count))
        return false;
    for (; table->row_count < row_count; table->row_count++)
        for (size_t column = 0; column < table->column_count; column++)
            table->values[table->row_count * table->column_count + column] = missing_value();
    return true;
}

void value_table_set(struct value_table *table, size_t row, size_t column, tsb_type type,
                     tsb_value value)
{
    if (type == TSB_TEXT && !value.missing) {
        size_t start = table->texts.size;
        buffer_append_text(&table->texts, value.text);
        buffer_append_char(&table->texts, '\0');
        value = table->texts.failed ? missing_value() : count_value(start);
    }
    table->values[row * table->column_count + column] = value;
}

void value_table_end_text(struct value_table *table, size_t row, size_t column, size_t start)
{
    if (table->texts.size == start)
        return;
    buffer_append_char(&table->texts, '\0');
    if (!table->texts.failed)
        value_table_set(table, row, column, TSB_INTEGER, count_value(start));
}

tsb_value value_table_get(const struct value_table *table, size_t row, size_t column, tsb_type type)
{
    tsb_value value = table->values[row * table->column_count + column];
    if (type == TSB_TEXT && !value.missing)
        value.text = table->texts.bytes + value.integer;
    return value;
}

void write_column(struct json *json, const char *name, const struct value_table *table,
                  size_t column, tsb_type type)
{
    JSON_ARRAY(json, name, table->row_count,
               json_value(json, NULL, type, value_table_get(table, i, column, type)));
    json->text.failed |= table->texts.failed;
}

void value_table_free(struct value_table *table)
{
    free(table->values);
    buffer_free(&table->texts);
}
