#include "table/data_table.h"

#include "base/memory.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

bool data_table_start(struct data_table *table, const tsb_column *columns, size_t count)
{
    data_table_free(table);
    if (!(table->columns = allocate(count, sizeof *table->columns)))
        return false;
    for (size_t i = 0; i < count; i++) {
        const char *name = copy_text(columns[i].name);
        if (!name)
            return false;
        table->columns[table->column_count++] = (tsb_column){name, columns[i].type};
    }
    return true;
}

/* Most texts repeat the one above them, and comparing is quicker than hashing. */
static bool store_text(struct data_table *table, tsb_value *cell, const tsb_value *above)
{
    size_t number = above && !above->missing ? (size_t)above->integer : NOT_IN_DICTIONARY;
    bool repeats = number != NOT_IN_DICTIONARY &&
                   strcmp(dictionary_text(&table->texts, number), cell->text) == 0;
    if (!repeats && !dictionary_add(&table->texts, cell->text, &number))
        return false;
    cell->integer = (int64_t)number;
    return true;
}

bool data_table_append(struct data_table *table, const tsb_value *row)
{
    size_t width = table->column_count, first = table->row_count * width;
    if (!RESERVE_UNCLEARED(table->cells, table->capacity, first + width))
        return false;
    for (size_t i = 0; i < width; i++) {
        tsb_value *cell = &table->cells[first + i];
        *cell = row[i];
        if (!cell->missing && table->columns[i].type == TSB_TEXT &&
            !store_text(table, cell, first ? cell - width : NULL))
            return false;
    }
    table->row_count++;
    return true;
}

size_t data_table_column(const struct data_table *table, const char *name)
{
    for (size_t i = 0; i < table->column_count; i++)
        if (strcasecmp(table->columns[i].name, name) == 0)
            return i;
    return NO_COLUMN;
}

void data_table_clear(struct data_table *table)
{
    table->row_count = 0;
    dictionary_free(&table->texts);
}

void data_table_free(struct data_table *table)
{
    for (size_t i = 0; i < table->column_count; i++)
        free((char *)table->columns[i].name);
    free(table->columns);
    free(table->cells);
    dictionary_free(&table->texts);
    *table = (struct data_table){0};
}
