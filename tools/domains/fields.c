#include "domains/fields.h"

#include "base/number.h"

#include <inttypes.h>

const char *problem_text(const tsb_problem *problem, const char *name)
{
    const char *text = tsb_field_value(problem->fields, name);
    return text ? text : "";
}

bool problem_count(const tsb_problem *problem, const char *name, uint64_t least, uint64_t most,
                   uint64_t *count)
{
    const char *text = problem_text(problem, name);
    if (!parse_unsigned(text, count) || *count < least || *count > most)
        return fail("the problem's %s must be from %" PRIu64 " to %" PRIu64 ", not '%.40s'", name,
                    least, most, text);
    return true;
}
