#include "domains/kinds.h"

#include <string.h>

#define KIND(name) extern const struct problem_kind name##_kind;
#include "domains/kinds.def"
#undef KIND

const struct problem_kind *const problem_kinds[] = {
#define KIND(name) &name##_kind,
#include "domains/kinds.def"
    NULL,
};

const struct problem_kind *find_problem_kind(const char *name)
{
    const struct problem_kind *const *kind = problem_kinds;
    while (*kind && strcmp((*kind)->name, name) != 0)
        kind++;
    return *kind;
}
