#include "table/table_expressions.h"

#include "base/memory.h"

#include <stdlib.h>
#include <string.h>

struct column_values {
    union {
        int64_t integers[TSB_BATCH_EVENTS];
        double reals[TSB_BATCH_EVENTS];
        const char *texts[TSB_BATCH_EVENTS];
    };
    bool missing[TSB_BATCH_EVENTS];
};

/* Letter case matters only where it tells two columns apart. */
static bool bind_column(const struct data_table *table, const struct expression *expression,
                        struct expression_column *named)
{
    named->source = data_table_column(table, named->name);
    for (size_t i = 0; i < table->column_count; i++)
        if (strcmp(table->columns[i].name, named->name) == 0)
            named->source = i;
    if (named->source != NO_COLUMN && !named->of_parent) {
        named->values.type = table->columns[named->source].type;
        return true;
    }
    struct buffer known = {0};
    for (size_t i = 0; i < table->column_count; i++)
        buffer_printf(&known, "%s%s", i ? ", " : "", table->columns[i].name);
    bool found = expression_lacks(expression, named, buffer_text(&known));
    buffer_free(&known);
    return found;
}

bool table_expressions_bind(struct table_expressions *set, const tsb_table *table)
{
    if (!data_table_start(&set->batch, table->columns, table->column_count))
        return false;
    size_t columns = 0;
    for (struct expression *at = set->expressions; at < set->expressions + set->count; at++) {
        for (size_t column = 0; column < at->column_count; column++, columns++)
            if (!bind_column(&set->batch, at, &at->columns[column]))
                return false;
        if (!expression_check(at))
            return false;
    }
    return set->values || (set->values = allocate(columns, sizeof *set->values));
}

static void load_column(const struct data_table *batch, struct expression_column *named,
                        struct column_values *out)
{
    for (size_t row = 0; row < batch->row_count; row++) {
        tsb_value value = data_table_value(batch, row, named->source);
        out->missing[row] = value.missing;
        if (named->values.type == TSB_TEXT)
            out->texts[row] = value.missing || !*value.text ? NULL : value.text;
        else if (named->values.type == TSB_REAL)
            out->reals[row] = value_as_real(TSB_REAL, value);
        else
            out->integers[row] = value.missing ? 0 : value.integer;
    }
    named->values.integers = out->integers;
    named->values.missing = out->missing;
}

void table_expressions_load(struct table_expressions *set)
{
    struct column_values *out = set->values;
    for (struct expression *at = set->expressions; at < set->expressions + set->count; at++)
        for (size_t column = 0; column < at->column_count; column++)
            load_column(&set->batch, &at->columns[column], out++);
}

void table_expressions_free(struct table_expressions *set)
{
    data_table_free(&set->batch);
    free(set->values);
    set->values = NULL;
}
