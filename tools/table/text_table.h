/* Reads a table in text, as the tools write it or as a spreadsheet saves it again. */
#ifndef TABLE_TEXT_TABLE_H
#define TABLE_TEXT_TABLE_H

#include "base/source.h"

#include <tsb.h>

struct text_table;

/* The source stays the caller's. NULL on failure. */
MUST_CHECK struct text_table *text_table_open(struct source *source);

/* Gives STREAM, one TABLE with an empty name and no fields, each ROW, and END. A column of
 * numbers is TSB_INTEGER only if all of it is known to be whole, which takes a short table. */
MUST_CHECK bool text_table_next(struct text_table *table, tsb_item *item);

void text_table_close(struct text_table *table);

/* The three above, for an input_request. */
extern const struct text_table_reader {
    struct text_table *(*open)(struct source *source);
    bool (*next)(struct text_table *table, tsb_item *item);
    void (*close)(struct text_table *table);
} text_table_reader;

#endif
