#include "import/log_columns.h"

#include <string.h>
#include <strings.h>

#define NOT_IN_LIST SIZE_MAX

/* The next of the names between commas, or NULL. */
static const char *next_name(const char *list)
{
    const char *comma = strchr(list, ',');
    return comma ? comma + 1 : NULL;
}

static size_t place_in_list(const char *list, const char *name)
{
    for (size_t place = 0; list; list = next_name(list), place++) {
        size_t length = strcspn(list, ",");
        if (strncasecmp(list, name, length) == 0 && !name[length])
            return place;
    }
    return NOT_IN_LIST;
}

static void forget_roles(struct fields *fields, bool posthoc)
{
    fields->posthoc = posthoc;
    fields->has_extras = false;
    for (enum role role = 0; role < ROLE_COUNT; role++)
        fields->of_role[role] = &fields->none;
}

void fields_reset(struct fields *fields, bool posthoc)
{
    dictionary_free(&fields->names);
    forget_roles(fields, posthoc);
    const char *list = fields->settings->state;
    fields->state_part_count = 0;
    if (list && strcmp(list, "none") != 0)
        for (; list && fields->state_part_count < MOST_STATE_PARTS; list = next_name(list))
            fields->state_parts[fields->state_part_count++] = &fields->none;
}

const char *field_name(const struct fields *fields, const struct field *field)
{
    return dictionary_text(&fields->names, (size_t)(field - fields->items));
}

static bool assign_role(struct fields *fields, struct field *field)
{
    const char *name = field_name(fields, field);
    size_t part = place_in_list(fields->settings->state, name);
    field->in_state = part < fields->state_part_count;
    if (field->in_state)
        fields->state_parts[part] = field;
    bool ignored = place_in_list(fields->settings->ignore, name) != NOT_IN_LIST;
    field->role = ignored ? ROLE_IGNORED : role_of(name, fields->posthoc);
    fields->has_extras |= field->role == ROLE_EXTRA || field->role == ROLE_TIME;
    if (field->role >= ROLE_COUNT)
        return true;
    if (!fields_have(fields, field->role))
        fields->of_role[field->role] = field;
    else if (!fields->posthoc)
        return fail("the columns '%.60s' and '%.60s' both give the %s; rename one",
                    field_name(fields, fields->of_role[field->role]), name, role_name(field->role));
    return true;
}

bool fields_become_posthoc(struct fields *fields)
{
    forget_roles(fields, true);
    for (size_t i = 0; i < fields->names.count; i++)
        if (!assign_role(fields, &fields->items[i]))
            return false;
    return true;
}

void fields_adopt_id(struct fields *fields)
{
    if (fields_have(fields, ROLE_VISIT) ||
        (fields_have(fields, ROLE_DEPTH) && !fields_have(fields, ROLE_PARENT)))
        return;
    for (size_t i = 0; i < fields->names.count && !fields_have(fields, ROLE_ID); i++) {
        struct field *field = &fields->items[i];
        if (field->role == ROLE_EXTRA && names_node(field_name(fields, field))) {
            field->role = ROLE_ID;
            fields->of_role[ROLE_ID] = field;
        }
    }
}

void fields_adopt_stand_ins(struct fields *fields)
{
    for (size_t i = 0; i < fields->names.count; i++) {
        struct field *field = &fields->items[i];
        enum role role = stand_in_role(field_name(fields, field));
        if (field->role == ROLE_EXTRA && role != ROLE_EXTRA && !fields_have(fields, role)) {
            field->role = role;
            fields->of_role[role] = field;
        }
    }
}

struct field *fields_named(struct fields *fields, const char *name)
{
    size_t known = fields->names.count, number;
    if (!dictionary_add(&fields->names, name, &number))
        return NULL;
    if (number == MOST_FIELDS) {
        record_failure("there are over %d different columns", MOST_FIELDS);
        return NULL;
    }
    struct field *field = &fields->items[number];
    if (number < known)
        return field;
    *field = (struct field){0};
    return assign_role(fields, field) ? field : NULL;
}

bool fields_state(struct fields *fields, const char *usual, const char **state)
{
    *state = fields->settings->state ? NULL : usual;
    if (fields->state_part_count == 0)
        return true;
    fields->state.size = 0;
    for (size_t i = 0; i < fields->state_part_count; i++) {
        const char *part = fields->state_parts[i]->text;
        if (i > 0)
            buffer_append_char(&fields->state, ' ');
        buffer_append_text(&fields->state, part ? part : "NA");
        if (part)
            *state = part;
    }
    if (*state)
        *state = buffer_text(&fields->state);
    return !fields->state.failed;
}

bool fields_check_state(const struct fields *fields)
{
    const char *list = fields->settings->state;
    for (size_t i = 0; i < fields->state_part_count; i++, list = next_name(list))
        if (fields->state_parts[i] == &fields->none)
            return fail("--state: there is no column '%.*s'", (int)strcspn(list, ","), list);
    return fields->state_part_count < MOST_STATE_PARTS || !list ||
           fail("--state: a state may have at most %d parts", MOST_STATE_PARTS);
}

void fields_free(struct fields *fields)
{
    dictionary_free(&fields->names);
    buffer_free(&fields->state);
}
