/* The cells of a table's row, and a place to send rows to. */
#ifndef TABLE_ROW_H
#define TABLE_ROW_H

#include "base/number.h"

#include <math.h>
#include <tsb.h>

/* Takes tables, each followed by its rows. `commands` made the table's input, and may be NULL.
 * Both functions record why they fail. */
struct table_sink {
    bool (*begin)(void *context, const tsb_table *table, const char *commands);
    bool (*row)(void *context, const tsb_value *row);
    void *context;
};

static inline tsb_value missing_value(void)
{
    return (tsb_value){.missing = true};
}

static inline tsb_value count_value(uint64_t count)
{
    return (tsb_value){.integer = (int64_t)count};
}

static inline tsb_value real_value(double real)
{
    return (tsb_value){.missing = isnan(real), .real = real};
}

static inline tsb_value text_value(const char *text)
{
    return (tsb_value){.missing = !text || !*text, .text = text};
}

/* The action's name or, written in `room`, its number; NULL for TSB_NO_ACTION. */
static inline const char *action_name(const tsb_run *run, uint32_t action,
                                      char room[NUMBER_ROOM + 1])
{
    if (action < run->actions.count)
        return run->actions.items[action];
    *put_unsigned(room, action) = '\0';
    return action == TSB_NO_ACTION ? NULL : room;
}

/* A cell of an integer or real column; NaN if it is missing. */
static inline double value_as_real(tsb_type type, tsb_value value)
{
    return value.missing ? NAN : type == TSB_INTEGER ? (double)value.integer : value.real;
}

#endif
