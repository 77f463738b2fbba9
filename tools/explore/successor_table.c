#include "explore/successor_table.h"

#include "base/memory.h"
#include "table/row.h"

static const tsb_column columns[] = {
    {"parent", TSB_INTEGER}, {"outcome", TSB_INTEGER}, {"depth", TSB_INTEGER}, {"g", TSB_REAL},
    {"h", TSB_REAL},         {"f", TSB_REAL},          {"action", TSB_TEXT},   {"state", TSB_TEXT},
    {"place", TSB_TEXT},     {"board", TSB_TEXT},
};

/* The page draws boards only in a small run, and many would double the answer. */
enum { MOST_BOARDS = 10000 };

bool add_successor(struct value_table *table, struct run_states *states, const tsb_batch *batch,
                   size_t event)
{
    char digits[NUMBER_ROOM + 1];
    const double g = batch->g ? batch->g[event] : NAN, h = batch->h ? batch->h[event] : NAN;
    const uint64_t parent = batch->parent[event];
    const tsb_value values[] = {
        parent == TSB_NO_VISIT ? missing_value() : count_value(parent),
        count_value(batch->outcome[event]),
        count_value(batch->depth[event]),
        real_value(g),
        real_value(h),
        real_value(g + h),
        text_value(batch->action ? action_name(&states->run, batch->action[event], digits) : NULL),
        text_value(batch->state ? batch->state[event] : NULL),
    };
    const size_t row = table->row_count;
    table->column_count = COUNT_OF(columns);
    if (!value_table_grow(table, row + 1))
        return false;
    for (size_t i = 0; i < COUNT_OF(values); i++)
        value_table_set(table, row, i, columns[i].type, values[i]);
    size_t start = table->texts.size;
    bool done = append_place(states, batch, event, &table->texts);
    value_table_end_text(table, row, COUNT_OF(values), start);
    start = table->texts.size;
    if (batch->state && row < MOST_BOARDS)
        append_board(states, batch->state[event], &table->texts);
    value_table_end_text(table, row, COUNT_OF(values) + 1, start);
    return done;
}

void write_successors(struct json *json, const struct value_table *table)
{
    for (size_t i = 0; i < COUNT_OF(columns); i++)
        write_column(json, columns[i].name, table, i, columns[i].type);
}
