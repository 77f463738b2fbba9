#include "scan/roles.h"

#include "base/memory.h"

#include <strings.h>

static const char *const names[ROLE_COUNT] = {
    "run", "iteration", "visit", "id",   "parent", "depth", "outcome", "g",        "h",
    "f",   "action",    "state", "time", "type",   "pId",   "board",   "threshold"};

static const struct {
    const char *name;
    enum role role;
} synonyms[] = {
    {"parent_id", ROLE_PARENT},      {"parentid", ROLE_PARENT},      {"parent id", ROLE_PARENT},
    {"depth_limit", ROLE_THRESHOLD}, {"cost_limit", ROLE_THRESHOLD},
};

static enum role any_role_of(const char *name)
{
    for (enum role role = 0; role < ROLE_COUNT; role++)
        if (strcasecmp(name, names[role]) == 0)
            return role;
    for (size_t i = 0; i < COUNT_OF(synonyms); i++)
        if (strcasecmp(name, synonyms[i].name) == 0)
            return synonyms[i].role;
    return ROLE_EXTRA;
}

enum role role_of(const char *name, bool posthoc)
{
    enum role role = any_role_of(name);
    if (posthoc || role < ROLE_TYPE)
        return role;
    return role == ROLE_PID ? ROLE_PARENT : ROLE_EXTRA;
}

const char *role_name(enum role role)
{
    return names[role];
}
