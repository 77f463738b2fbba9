/* Which fields two runs are compared in. */
#include "analysis/diff/comparison.h"
#include "base/memory.h"

#include <string.h>
#include <strings.h>

static const struct field usual[] = {
    {"parent", .column = TSB_PARENT},
    {"depth", .column = TSB_DEPTH},
    {"outcome", .column = TSB_OUTCOME},
    {"g", .column = TSB_G},
    {"h", .column = TSB_H},
    {"action", .column = TSB_ACTION},
    {"state", .column = TSB_STATE},
};

/* Moves to the list's next word, and gives its length, or 0 at the end. */
static size_t next_word(const char **list)
{
    *list += strspn(*list, ", ");
    size_t length = strcspn(*list, ",");
    while (length && (*list)[length - 1] == ' ')
        length--;
    return length;
}

static bool is_word(const char *word, size_t length, const char *name)
{
    return strncasecmp(word, name, length) == 0 && !name[length];
}

bool is_ignored(const struct comparison *comparison, const char *name)
{
    const char *list = comparison->settings.ignored;
    for (size_t length; (length = next_word(&list)); list += length)
        if (is_word(list, length, name))
            return true;
    return false;
}

bool check_ignored(const struct comparison *comparison)
{
    const char *list = comparison->settings.ignored;
    for (size_t length; (length = next_word(&list)); list += length) {
        bool known = is_word(list, length, "result");
        for (size_t i = 0; i < COUNT_OF(usual); i++)
            known |= is_word(list, length, usual[i].name);
        for (size_t side = 0; side < SIDES; side++) {
            tsb_names extras = comparison->sides[side].item.run->extras;
            for (size_t i = 0; i < extras.count; i++)
                known |= is_word(list, length, extras.items[i]);
        }
        if (!known)
            return fail(
                "--ignore: no field '%.*s' is compared; choose from parent, depth, outcome, "
                "g, h, action, state, result and the runs' own columns",
                (int)length, list);
    }
    return true;
}

/* A declared search that writes no parents is depth-first; a log that has none may not be. */
static unsigned known_columns(const tsb_run *run)
{
    return run->columns | (run->search == TSB_SEARCH_UNKNOWN ? 0 : TSB_PARENT);
}

static void add_field(struct comparison *comparison, struct field field)
{
    if (is_ignored(comparison, field.name) || comparison->field_count == MAX_FIELDS)
        return;
    comparison->fields[comparison->field_count++] = field;
    comparison->columns |= field.column;
}

void choose_fields(struct comparison *comparison)
{
    const tsb_run *a = comparison->sides[0].item.run, *b = comparison->sides[1].item.run;
    unsigned shared = known_columns(a) & known_columns(b) & (a->columns | b->columns);

    comparison->field_count = comparison->columns = 0;
    for (size_t i = 0; i < COUNT_OF(usual); i++)
        if (usual[i].column & (shared | TSB_DEPTH | TSB_OUTCOME))
            add_field(comparison, usual[i]);
    for (size_t i = 0; i < a->extras.count; i++)
        for (size_t j = 0; j < b->extras.count; j++)
            if (strcasecmp(a->extras.items[i], b->extras.items[j]) == 0)
                add_field(comparison, (struct field){a->extras.items[i], TSB_EXTRAS, {i, j}});
}
