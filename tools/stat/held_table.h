/* Writes a table, and can hold its rows back until the stream that they came from proves whole. */
#ifndef STAT_HELD_TABLE_H
#define STAT_HELD_TABLE_H

#include "base/buffer.h"
#include "cli/table.h"

/* Start from {0}, with the first three fields set. */
struct held_table {
    struct tool *tool;
    const tsb_table *table;
    bool holds; /* otherwise everything is written at once */

    bool has_begun;
    struct buffer held;
};

/* As table_begin and table_row. */
MUST_CHECK bool held_begin(struct held_table *table, const char *commands);
MUST_CHECK bool held_row(struct held_table *table, const tsb_value *row);

/* These write, or forget, what is held. */
MUST_CHECK bool held_release(struct held_table *table);
void held_discard(struct held_table *table);

/* Begins the table if nothing has been written, so that an empty one has its header. */
MUST_CHECK bool held_ensure(struct held_table *table, const char *commands);

void held_free(struct held_table *table);

#endif
