#include "import/number_rows.h"

#include "import/log_values.h"

enum { MOST_COLUMNS = 8 };

bool number_rows_suit(const struct fields *fields)
{
    unsigned suitable =
        1U << ROLE_DEPTH | 1U << ROLE_G | 1U << ROLE_H | 1U << ROLE_F | 1U << ROLE_IGNORED;
    for (size_t i = 0; i < fields->names.count; i++)
        if (!(suitable >> fields->items[i].role & 1))
            return false;
    return fields_have(fields, ROLE_DEPTH) && fields->names.count <= MOST_COLUMNS &&
           !fields->state_part_count;
}

static size_t column_of(const struct fields *fields, enum role role)
{
    return fields_have(fields, role) ? (size_t)(fields->of_role[role] - fields->items)
                                     : MOST_COLUMNS;
}

bool number_rows_add(struct records *records)
{
    struct fields *fields = &records->fields;
    size_t depth = column_of(fields, ROLE_DEPTH), g = column_of(fields, ROLE_G),
           h = column_of(fields, ROLE_H), f = column_of(fields, ROLE_F);
    double row[MOST_COLUMNS + 1] = {[MOST_COLUMNS] = NAN};
    struct log_event event = log_event(LINK_BY_DEPTH, TSB_LEAF);
    event.unless_parent = event.may_restart = true;
    while (delimited_next_numbers(fields->delimited, row, fields->names.count, depth)) {
        records->count++;
        event.place.depth = depth_for_place((uint64_t)(int64_t)row[depth]);
        if (!add_with_known_costs(fields, records->builder, &event, row[g], row[h], row[f]))
            return false;
    }
    return true;
}
