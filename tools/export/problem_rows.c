#include "export/problem_rows.h"

#include "base/memory.h"

#include <stdlib.h>

static const char *const leading_names[] = {"problem", "domain"};
enum { LEADING = COUNT_OF(leading_names), MOST_NAMES = TSB_MAX_TABLE_COLUMNS - 1 };

static bool begin(struct problem_printer *printer, struct table_printer *tables, tsb_fields fields)
{
    struct dictionary *names = &printer->names;
    size_t number;
    for (size_t i = 0; i < LEADING + fields.count && names->count < MOST_NAMES; i++) {
        const char *name = i < LEADING ? leading_names[i] : fields.items[i - LEADING].name;
        if (!dictionary_add(names, name, &number))
            return false;
    }
    size_t count = names->count + 1;
    printer->columns = allocate(count, sizeof *printer->columns);
    printer->row = allocate(count, sizeof *printer->row);
    if (!printer->columns || !printer->row)
        return false;
    for (size_t i = 0; i < names->count; i++)
        printer->columns[i] = (tsb_column){dictionary_text(names, i), TSB_TEXT};
    printer->columns[names->count] = (tsb_column){"other", TSB_TEXT};
    printer->table = (tsb_table){"problems", printer->columns, .column_count = count};
    return tables_begin(tables, &printer->table);
}

static void place_field(struct problem_printer *printer, const tsb_field *field)
{
    struct buffer *other = &printer->other_fields;
    size_t column = dictionary_find(&printer->names, field->name);
    if (column != NOT_IN_DICTIONARY && printer->row[column].missing)
        printer->row[column] = text_value(field->value);
    else
        buffer_printf(other, "%s%s=%s", other->size ? "; " : "", field->name, field->value);
}

bool problems_add(struct problem_printer *printer, struct table_printer *tables,
                  const tsb_problem *problem)
{
    if (!printer->row && !begin(printer, tables, problem->fields))
        return false;
    size_t last = printer->names.count;
    printer->row[0] = text_value(problem->name);
    printer->row[1] = text_value(problem->domain);
    for (size_t i = LEADING; i < last; i++)
        printer->row[i] = missing_value();
    printer->other_fields.size = 0;
    for (size_t i = 0; i < problem->fields.count; i++)
        place_field(printer, &problem->fields.items[i]);
    printer->row[last] = text_value(buffer_text(&printer->other_fields));
    return !printer->other_fields.failed && tables_row(tables, printer->row);
}

bool problems_finish(struct problem_printer *printer, struct table_printer *tables)
{
    return printer->row || begin(printer, tables, (tsb_fields){0});
}

void problems_free(struct problem_printer *printer)
{
    dictionary_free(&printer->names);
    buffer_free(&printer->other_fields);
    free(printer->columns);
    free(printer->row);
}
