/* Which fields two runs are compared in. */
#include "analysis/divergence/matcher.h"
#include "base/memory.h"
#include "scan/search_kind.h"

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

bool is_ignored(const struct matcher *matcher, const char *name)
{
    const char *list = matcher->settings.ignored;
    for (size_t length; (length = next_word(&list)); list += length)
        if (is_word(list, length, name))
            return true;
    return false;
}

bool check_ignored(const struct matcher *matcher)
{
    const char *list = matcher->settings.ignored;
    for (size_t length; (length = next_word(&list)); list += length) {
        bool known = is_word(list, length, "result");
        for (size_t i = 0; i < COUNT_OF(usual); i++)
            known |= is_word(list, length, usual[i].name);
        for (size_t side = 0; side < SIDES; side++) {
            tsb_names extras = matcher->sides[side].item.run->extras;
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

static unsigned known_columns(const tsb_run *run)
{
    if (!run_has_depths(run))
        return (run->columns | TSB_OUTCOME) & ~(unsigned)(TSB_DEPTH | TSB_PARENT);
    /* A declared search that writes no parents is depth-first; a log that has none may not be. */
    return run->columns | TSB_DEPTH | TSB_OUTCOME |
           (run->search == TSB_SEARCH_UNKNOWN ? 0 : TSB_PARENT);
}

/* Takes a column that at least one of the runs has. */
static void offer_field(struct matcher *matcher, struct field field, bool in_a, bool in_b)
{
    if (is_ignored(matcher, field.name))
        return;
    if (in_a && in_b) {
        for (size_t side = 0; side < SIDES; side++)
            field.precision[side] = matcher->sides[side].precision;
        matcher->fields[matcher->field_count++] = field;
        matcher->columns |= field.column;
        return;
    }
    matcher->omitted[matcher->omitted_count++] = (struct lone_column){field.name, in_b};
}

/* Pairs each name with its very spelling if it can, and else with one in another letter case. */
static void pair_extras(tsb_names a, tsb_names b, size_t partners[], bool taken[])
{
    int (*const compare[])(const char *, const char *) = {strcmp, strcasecmp};
    for (size_t i = 0; i < a.count; i++)
        partners[i] = b.count;
    for (size_t round = 0; round < COUNT_OF(compare); round++)
        for (size_t i = 0; i < a.count; i++)
            for (size_t j = 0; j < b.count && partners[i] == b.count; j++)
                if (!taken[j] && compare[round](a.items[i], b.items[j]) == 0) {
                    partners[i] = j;
                    taken[j] = true;
                }
}

void choose_fields(struct matcher *matcher)
{
    const tsb_run *a = matcher->sides[0].item.run, *b = matcher->sides[1].item.run;
    unsigned in_a = known_columns(a), in_b = known_columns(b);
    /* Parents that both runs imply follow from their depths. */
    unsigned implied = (a->columns | b->columns) & TSB_PARENT ? 0 : TSB_PARENT;

    matcher->field_count = matcher->columns = 0;
    matcher->omitted_count = 0;
    for (size_t i = 0; i < COUNT_OF(usual); i++)
        if (usual[i].column & (in_a | in_b) & ~implied)
            offer_field(matcher, usual[i], usual[i].column & in_a, usual[i].column & in_b);

    size_t partners[TSB_MAX_EXTRAS];
    bool taken[TSB_MAX_EXTRAS] = {0};
    pair_extras(a->extras, b->extras, partners, taken);
    for (size_t i = 0; i < a->extras.count; i++)
        offer_field(matcher,
                    (struct field){a->extras.items[i], TSB_EXTRAS, .extra = {i, partners[i]}}, true,
                    partners[i] < b->extras.count);
    for (size_t j = 0; j < b->extras.count; j++)
        if (!taken[j])
            offer_field(matcher, (struct field){.name = b->extras.items[j]}, false, true);
}
