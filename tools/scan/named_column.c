#include "scan/named_column.h"

#include "base/buffer.h"
#include "base/memory.h"

#include <math.h>
#include <string.h>

static const struct {
    const char *name;
    unsigned select;
} standard[] = {{"depth", TSB_DEPTH}, {"g", TSB_G},          {"h", TSB_H},
                {"f", TSB_G | TSB_H}, {"visit", TSB_VISIT},  {"parent", TSB_PARENT},
                {"time", TSB_TIME},   {"action", TSB_ACTION}};

static bool has_columns(const tsb_run *run, unsigned columns)
{
    return !(columns & ~(run->columns | TSB_DEPTH | TSB_VISIT | TSB_PARENT));
}

/* What to select, or 0. */
static unsigned standard_column(const tsb_run *run, const char *name)
{
    for (size_t i = 0; i < COUNT_OF(standard); i++)
        if (strcmp(name, standard[i].name) == 0)
            return has_columns(run, standard[i].select) ? standard[i].select : 0;
    return 0;
}

bool has_standard_column(const tsb_run *run, const char *name)
{
    return standard_column(run, name);
}

static bool refuse_name(const tsb_run *run, const char *name, bool is_text)
{
    struct buffer known = {0};
    for (size_t i = 0; i < COUNT_OF(standard); i++)
        if (has_columns(run, standard[i].select))
            buffer_printf(&known, "%s%s", i ? ", " : "", standard[i].name);
    for (size_t i = 0; i < run->extras.count; i++)
        if (tsb_extra_type(run, i) != TSB_TEXT)
            buffer_printf(&known, ", %s", run->extras.items[i]);
    if (is_text)
        record_failure("%s is text; the columns of numbers are %s", name, buffer_text(&known));
    else
        record_failure("the trace has no %s; its columns of numbers are %s", name,
                       buffer_text(&known));
    buffer_free(&known);
    return false;
}

bool find_named_column(const tsb_run *run, const char *name, struct named_column *column)
{
    *column = (struct named_column){standard_column(run, name), 0};
    if (column->select)
        return true;
    for (size_t i = 0; i < run->extras.count; i++) {
        if (strcmp(name, run->extras.items[i]) == 0) {
            *column = (struct named_column){TSB_EXTRAS, UINT64_C(1) << i};
            return tsb_extra_type(run, i) != TSB_TEXT || refuse_name(run, name, true);
        }
    }
    return refuse_name(run, name,
                       strcmp(name, "outcome") == 0 ||
                           (strcmp(name, "state") == 0 && run->columns & TSB_STATE));
}

const double *column_numbers(const struct named_column *column, const tsb_batch *batch,
                             double room[TSB_BATCH_EVENTS])
{
    const tsb_batch in = *batch;
    switch (column->select) {
    case TSB_G:
        return in.g;
    case TSB_H:
        return in.h;
    case TSB_TIME:
        return in.time;
    case TSB_EXTRAS:
        return in.extras[__builtin_ctzll(column->extras)];
    case TSB_G | TSB_H:
        for (size_t i = 0; i < in.count; i++)
            room[i] = in.g[i] + in.h[i];
        return room;
    case TSB_DEPTH:
    case TSB_ACTION: {
        const uint32_t *numbers = column->select == TSB_DEPTH ? in.depth : in.action;
        for (size_t i = 0; i < in.count; i++)
            room[i] = numbers[i] == TSB_NO_ACTION ? (double)NAN : (double)numbers[i];
        return room;
    }
    default: {
        const uint64_t *numbers = column->select == TSB_VISIT ? in.visit : in.parent;
        for (size_t i = 0; i < in.count; i++)
            room[i] = numbers[i] == TSB_NO_VISIT ? (double)NAN : (double)numbers[i];
        return room;
    }
    }
}
