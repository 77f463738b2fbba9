#include "import/log_fields.h"

#include "base/memory.h"
#include "base/text.h"
#include "import/event_words.h"
#include "import/log_values.h"

#include <stdio.h>
#include <string.h>
#include <strings.h>

/* The roles that --map can give are those up to the time, and the thread. */
enum { THREAD = ROLE_TIME + 1 };

static const struct column_role roles[] = {
    [ROLE_RUN] = {"run", "run_id problem problem_id instance instance_id"},
    [ROLE_ITERATION] = {"iteration", NULL},
    [ROLE_VISIT] = {"visit", NULL},
    [ROLE_ID] = {"id", "node node_id"},
    [ROLE_PARENT] = {"parent", "parent_id pid parent_node parent_state prev previous pred "
                               "predecessor came_from"},
    [ROLE_DEPTH] = {"depth", "ply"},
    [ROLE_OUTCOME] = {"outcome", "event event_type status type"},
    [ROLE_G] = {"g", "g_cost g_score g_value g_val cost path_cost cost_so_far dist distance"},
    [ROLE_H] = {"h", "h_cost h_score h_value h_val heuristic estimate"},
    [ROLE_F] = {"f", "f_cost f_score f_value f_val"},
    [ROLE_ACTION] = {"action", NULL},
    [ROLE_STATE] = {"state", NULL},
    [ROLE_TIME] = {"time", NULL},
    [THREAD] = {"thread", "thread_id tid worker"},
};

static const char *const coordinates[MOST_COORDINATES + 1] = {"x",   "y",      "z", "row",
                                                              "col", "column", "r", "c"};

/* ---- Names ---- */

struct table_format fields_format(const struct import_settings *settings)
{
    return (struct table_format){roles, COUNT_OF(roles), .map = settings->map};
}

static bool matches(struct column_role role, const char *map, const char *name)
{
    return table_role_of(&(struct table_format){&role, 1, .map = map}, name) != NO_ROLE;
}

/* Whether --map or, failing that, one of the role's names allows the column that role. */
static bool suits(const struct log_fields *fields, size_t role, const char *name)
{
    return matches(roles[role], fields->settings->map, name);
}

/* The next of the names between commas, or NULL. */
static const char *next_name(const char *list)
{
    const char *comma = strchr(list, ',');
    return comma ? comma + 1 : NULL;
}

static bool is_mapped(const struct log_fields *fields, size_t role)
{
    size_t length = strlen(roles[role].name);
    for (const char *map = fields->settings->map; map; map = next_name(map))
        if (strncasecmp(map + strspn(map, " "), roles[role].name, length) == 0 &&
            strchr("= ", map[strspn(map, " ") + length]))
            return true;
    return false;
}

size_t place_in_list(const char *list, const char *name)
{
    for (size_t place = 0; list; list = next_name(list), place++) {
        size_t length = strcspn(list, ",");
        if (strncasecmp(list, name, length) == 0 && !name[length])
            return place;
    }
    return NOT_IN_LIST;
}

/* Whether the name is one such as parent_x, for the coordinate x. */
static bool names_parent_coordinate(const char *name, const char *coordinate)
{
    char names[128];
    const char *c = coordinate;
    snprintf(names, sizeof names, "%s_parent prev_%s from_%s p%s", c, c, c, c);
    char first[32];
    snprintf(first, sizeof first, "parent_%s", c);
    return matches((struct column_role){first, names}, NULL, name);
}

bool fields_make_header(const struct import_settings *settings, const struct header *header)
{
    const size_t *columns = header->columns;
    bool has_identity = columns[ROLE_ID] != NO_COLUMN || columns[ROLE_VISIT] != NO_COLUMN ||
                        columns[ROLE_STATE] != NO_COLUMN;
    bool has_more = columns[ROLE_PARENT] != NO_COLUMN || columns[ROLE_OUTCOME] != NO_COLUMN ||
                    columns[ROLE_G] != NO_COLUMN || columns[ROLE_H] != NO_COLUMN ||
                    columns[ROLE_F] != NO_COLUMN;
    for (size_t i = 0; i < header->names.count; i++) {
        const char *name = header->names.cells[i].text;
        has_identity |= place_in_list(settings->state, name) != NOT_IN_LIST;
        for (size_t j = 0; coordinates[j]; j++)
            if (names_parent_coordinate(name, coordinates[j]))
                return true;
    }
    /* Above a bare column, a known name shows that it does not hold depths. */
    bool is_lone_name = header->names.count == 1 && (has_identity || has_more);
    return columns[ROLE_DEPTH] != NO_COLUMN || (has_identity && has_more) || is_lone_name;
}

const char *field_name(const struct log_fields *fields, const struct log_field *field)
{
    return dictionary_text(&fields->names, (size_t)(field - fields->items));
}

/* ---- Roles by name ---- */

static void forget_roles(struct log_fields *fields, bool posthoc)
{
    fields->posthoc = posthoc;
    fields->has_extras = fields->counts_plies = fields->logs_events = false;
    fields->adopted = fields->joined_id.count = fields->joined_parent.count = 0;
    fields->thread = NULL;
    for (enum role role = 0; role < ROLE_COUNT; role++)
        fields->of_role[role] = &fields->none;
}

void fields_reset(struct log_fields *fields, bool posthoc)
{
    dictionary_free(&fields->names);
    forget_roles(fields, posthoc);
    const char *list = fields->settings->state;
    fields->state_part_count = 0;
    if (list && strcmp(list, "none") != 0)
        for (; list && fields->state_part_count < MOST_STATE_PARTS; list = next_name(list))
            fields->state_parts[fields->state_part_count++] = &fields->none;
}

void fields_give_role(struct log_fields *fields, struct log_field *field, enum role role)
{
    field->role = role;
    fields->of_role[role] = field;
}

void fields_free_role(struct log_fields *fields, enum role role)
{
    fields->of_role[role]->role = ROLE_EXTRA;
    fields->of_role[role] = &fields->none;
    fields->has_extras = true;
}

static bool claim_role(struct log_fields *fields, struct log_field *field, enum role role)
{
    if (fields_have(fields, role) && !fields->posthoc)
        return fail("the columns '%.60s' and '%.60s' both give the %s; rename one",
                    field_name(fields, fields->of_role[role]), field_name(fields, field),
                    role_name(role));
    field->role = role;
    if (!fields_have(fields, role))
        fields->of_role[role] = field;
    return true;
}

static bool assign_role(struct log_fields *fields, struct log_field *field)
{
    const char *name = field_name(fields, field);
    size_t part = place_in_list(fields->settings->state, name);
    field->in_state = part < fields->state_part_count;
    if (field->in_state)
        fields->state_parts[part] = field;
    field->role = ROLE_IGNORED;
    if (place_in_list(fields->settings->ignore, name) != NOT_IN_LIST)
        return true;

    field->role = ROLE_EXTRA;
    for (enum role role = 0; role <= ROLE_TIME; role++)
        if (is_mapped(fields, role) && suits(fields, role, name) &&
            !claim_role(fields, field, role))
            return false;
    enum role own = role_of(name, fields->posthoc);
    enum role mappable = own == ROLE_PID ? ROLE_PARENT : own;
    if (field->role == ROLE_EXTRA && own != ROLE_EXTRA &&
        (mappable > ROLE_TIME || !is_mapped(fields, mappable)) && !claim_role(fields, field, own))
        return false;
    fields->has_extras |= field->role == ROLE_EXTRA || field->role == ROLE_TIME;
    return true;
}

bool fields_become_posthoc(struct log_fields *fields)
{
    forget_roles(fields, true);
    for (size_t i = 0; i < fields->names.count; i++)
        if (!assign_role(fields, &fields->items[i]))
            return false;
    return true;
}

struct log_field *fields_named(struct log_fields *fields, const char *name)
{
    size_t known = fields->names.count, number;
    if (!dictionary_add(&fields->names, name, &number))
        return NULL;
    if (number == MOST_FIELDS) {
        record_failure("there are over %d different columns", MOST_FIELDS);
        return NULL;
    }
    struct log_field *field = &fields->items[number];
    if (number < known)
        return field;
    *field = (struct log_field){0};
    return assign_role(fields, field) ? field : NULL;
}

/* ---- Roles by other usual names ---- */

/* The first new field after `after`, which may be NULL, that could take the role. */
static struct log_field *candidate(struct log_fields *fields, size_t role,
                                   const struct log_field *after)
{
    size_t i = after ? (size_t)(after - fields->items) + 1 : fields->adopted;
    for (; i < fields->names.count; i++)
        if (fields->items[i].role == ROLE_EXTRA &&
            suits(fields, role, dictionary_text(&fields->names, i)))
            return &fields->items[i];
    return NULL;
}

static void adopt_if_free(struct log_fields *fields, struct log_field *field, enum role role)
{
    if (field && !fields_have(fields, role))
        fields_give_role(fields, field, role);
}

/* For a name that might mean something else. */
static void adopt_with_notice(struct log_fields *fields, struct log_field *field, enum role role)
{
    fields_give_role(fields, field, role);
    notice("the column '%.60s' is read as the %s; --map or --ignore changes that",
           field_name(fields, field), role_name(role));
}

static double number_in(const struct log_fields *fields, const struct log_field *field)
{
    double value = NAN;
    return field->text && parse_value(fields->delimited, field->text, &value) ? value : NAN;
}

/* In a game, "depth" beside "ply" is the depth that is left to search. The exceptions are a root
 * at depth 0 in the middle of a game, and the rows that ts-view prints. */
static void adopt_ply(struct log_fields *fields)
{
    struct log_field *ply = candidate(fields, ROLE_DEPTH, NULL);
    if (!ply || fields->adopted)
        return;
    if (fields_have(fields, ROLE_DEPTH)) {
        if (strcasecmp(field_name(fields, ply), "ply") != 0 ||
            (fields_have(fields, ROLE_VISIT) && fields_have(fields, ROLE_OUTCOME)) ||
            (fields->settings->order == ORDER_PRE &&
             number_in(fields, fields->of_role[ROLE_DEPTH]) == 0 && number_in(fields, ply) != 0))
            return;
        fields_free_role(fields, ROLE_DEPTH);
    }
    fields_give_role(fields, ply, ROLE_DEPTH);
    fields->counts_plies = strcasecmp(field_name(fields, ply), "ply") == 0;
}

static void adopt_coordinates(struct log_fields *fields)
{
    struct joined_field *id = &fields->joined_id, *parent = &fields->joined_parent;
    struct log_field *end = fields->items + fields->names.count;
    for (struct log_field *own = fields->items; own < end && id->count < MOST_COORDINATES; own++) {
        if (own->role != ROLE_EXTRA || !is_among(field_name(fields, own), coordinates))
            continue;
        for (struct log_field *other = fields->items; other < end; other++) {
            if (other->role == ROLE_EXTRA &&
                names_parent_coordinate(field_name(fields, other), field_name(fields, own))) {
                other->role = ROLE_IGNORED;
                id->parts[id->count++] = own;
                parent->parts[parent->count++] = other;
                break;
            }
        }
    }
    if (id->count == 0)
        return;
    if (fields_have(fields, ROLE_ID))
        fields_free_role(fields, ROLE_ID);
    fields_give_role(fields, &id->field, ROLE_ID);
    fields_give_role(fields, &parent->field, ROLE_PARENT);
}

static void adopt_id_and_parent(struct log_fields *fields)
{
    struct log_field *id = candidate(fields, ROLE_ID, NULL);
    struct log_field *parent = candidate(fields, ROLE_PARENT, NULL);
    if (!fields_have(fields, ROLE_PARENT) && !fields->adopted)
        adopt_coordinates(fields);
    if (!fields_have(fields, ROLE_PARENT) && parent &&
        (id || fields_have(fields, ROLE_ID) || fields_have(fields, ROLE_STATE))) {
        bool names_state = ends_with(field_name(fields, parent), "state");
        if (names_state && fields_have(fields, ROLE_STATE) && !fields->adopted) {
            id = NULL;
            if (fields_have(fields, ROLE_ID))
                fields_free_role(fields, ROLE_ID);
        }
        adopt_with_notice(fields, parent, ROLE_PARENT);
    }
    if (!fields_have(fields, ROLE_VISIT) &&
        (fields_have(fields, ROLE_PARENT) || !fields_have(fields, ROLE_DEPTH)))
        adopt_if_free(fields, id, ROLE_ID);
}

/* A name such as g_cost leaves no doubt. One such as "distance" is g only if the root's is 0. */
static void adopt_cost(struct log_fields *fields, enum role role)
{
    struct log_field *field = NULL, *likely = NULL;
    while (!fields_have(fields, role) && (field = candidate(fields, role, field))) {
        const char *name = field_name(fields, field);
        double value = number_in(fields, field);
        if (strncasecmp(name, role_name(role), 1) == 0 && strncasecmp(name, "he", 2) != 0)
            fields_give_role(fields, field, role);
        else if (!likely && (role == ROLE_G ? value == 0 : !isnan(value)))
            likely = field;
    }
    if (likely && !fields_have(fields, role))
        adopt_with_notice(fields, likely, role);
}

void fields_adopt_costs(struct log_fields *fields, size_t first)
{
    size_t adopted = fields->adopted;
    fields->adopted = first;
    for (enum role role = ROLE_G; role <= ROLE_F; role++)
        adopt_cost(fields, role);
    fields->adopted = adopted;
}

static void adopt_outcome(struct log_fields *fields)
{
    struct log_field *field = NULL;
    while (!fields_have(fields, ROLE_OUTCOME) && (field = candidate(fields, ROLE_OUTCOME, field))) {
        field->may_be_outcome = true;
        if (find_event_word(field->text))
            fields_give_role(fields, field, ROLE_OUTCOME);
    }
    fields->logs_events =
        !fields_have(fields, ROLE_OUTCOME) ||
        role_of(field_name(fields, fields->of_role[ROLE_OUTCOME]), false) != ROLE_OUTCOME;
}

void fields_adopt(struct log_fields *fields)
{
    adopt_ply(fields);
    adopt_id_and_parent(fields);
    adopt_outcome(fields);
    if (fields->settings->order == ORDER_PRE)
        fields_adopt_costs(fields, fields->adopted);
    if (!fields->adopted) {
        adopt_if_free(fields, candidate(fields, ROLE_RUN, NULL), ROLE_RUN);
        fields->thread = candidate(fields, THREAD, NULL);
    }
    fields->adopted = fields->names.count;
}

unsigned fields_promise(const struct log_fields *fields)
{
    static const unsigned column_of_role[ROLE_COUNT] = {
        [ROLE_VISIT] = TSB_VISIT, [ROLE_G] = TSB_G,           [ROLE_H] = TSB_H,
        [ROLE_F] = TSB_G | TSB_H, [ROLE_ACTION] = TSB_ACTION, [ROLE_STATE] = TSB_STATE};
    unsigned columns = fields->state_part_count ? TSB_STATE : 0;
    for (enum role role = 0; role < ROLE_COUNT; role++)
        columns |= fields_have(fields, role) ? column_of_role[role] : 0;
    /* An f may stop being g + h at any row. */
    bool has_costs = fields_have(fields, ROLE_G) || fields_have(fields, ROLE_H);
    return columns | (fields_have(fields, ROLE_F) && has_costs ? TSB_EXTRAS : 0);
}

/* ---- States ---- */

bool fields_state(struct log_fields *fields, const char *usual, const char **state)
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

bool fields_check_options(const struct log_fields *fields)
{
    for (size_t role = 0; role < COUNT_OF(roles); role++) {
        bool found = !is_mapped(fields, role);
        for (size_t i = 0; !found && i < fields->names.count; i++)
            found = suits(fields, role, dictionary_text(&fields->names, i));
        if (!found)
            return fail("--map: there is no column of the name given for %s", roles[role].name);
    }
    const char *list = fields->settings->state;
    for (size_t i = 0; i < fields->state_part_count; i++, list = next_name(list))
        if (fields->state_parts[i] == &fields->none)
            return fail("--state: there is no column '%.*s'", (int)strcspn(list, ","), list);
    return fields->state_part_count < MOST_STATE_PARTS || !list ||
           fail("--state: a state may have at most %d parts", MOST_STATE_PARTS);
}

void fields_free(struct log_fields *fields)
{
    dictionary_free(&fields->names);
    buffer_free(&fields->state);
    buffer_free(&fields->joined_id.text);
    buffer_free(&fields->joined_parent.text);
}
