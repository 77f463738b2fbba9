#include "filter/criteria.h"

#include "base/memory.h"

#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

static bool parse_end(const char *text, uint64_t *end)
{
    return !*text || option_count(&(struct option_spec){.target = end}, text);
}

bool option_one_text(const struct option_spec *spec, const char *text)
{
    return *(const char **)spec->target ? fail("given twice; it takes one value")
                                        : option_text(spec, text);
}

bool option_visit(const struct option_spec *spec, const char *text)
{
    struct chosen_visit *chosen = spec->target;
    if (chosen->given)
        return fail("given twice; it takes one value");
    chosen->given = true;
    return option_count(&(struct option_spec){.target = &chosen->visit}, text);
}

bool option_bounds(const struct option_spec *spec, const char *text)
{
    struct bounds *bounds = spec->target;
    if (bounds->given)
        return fail("given twice; use one range A:B");
    if (!*text)
        return fail("expected a number, or a range such as 3:7, 3: or :7");
    size_t length = strcspn(text, ":");
    char *first = format_text("%.*s", (int)length, text);
    *bounds = (struct bounds){true, 0, UINT64_MAX};
    bool done = first && parse_end(first, &bounds->first) &&
                parse_end(text[length] ? text + length + 1 : text, &bounds->last);
    free(first);
    return done && (bounds->first <= bounds->last ||
                    fail("the range %s is empty; put the smaller number first", text));
}

bool option_iteration(const struct option_spec *spec, const char *text)
{
    struct criteria *criteria = spec->target;
    if (picks_iterations(criteria))
        return fail("given twice; use one range A:B");
    criteria->last_iteration = strcmp(text, "last") == 0;
    return criteria->last_iteration ||
           option_bounds(&(struct option_spec){.target = &criteria->iterations}, text);
}

static bool add_outcome(unsigned *outcomes, const char *word, size_t length)
{
    for (unsigned outcome = 0; outcome < TSB_OUTCOME_COUNT; outcome++) {
        const char *name = tsb_outcome_name((tsb_outcome)outcome);
        if (strlen(name) == length && strncasecmp(name, word, length) == 0) {
            *outcomes |= 1U << outcome;
            return true;
        }
    }
    return fail("'%.*s' is not an outcome; choose from expanded, cutoff, leaf, duplicate, goal, "
                "queued, improved, rejected and skipped",
                (int)length, word);
}

bool option_outcomes(const struct option_spec *spec, const char *text)
{
    for (size_t length;; text += length + 1) {
        length = strcspn(text, ",");
        if (!add_outcome(spec->target, text, length))
            return false;
        if (!text[length])
            return true;
    }
}

bool wants_run(const struct criteria *criteria, const tsb_run *run, uint64_t number)
{
    const char *label = criteria->label;
    return within(criteria->run_numbers, number) &&
           (!label || strcmp(label, run->label) == 0 || fnmatch(label, run->label, 0) == 0);
}

bool picks_iterations(const struct criteria *criteria)
{
    return criteria->iterations.given || criteria->last_iteration;
}

bool picks_path(const struct criteria *criteria)
{
    return criteria->solution_path || criteria->ancestors.given;
}

bool picks_events(const struct criteria *criteria)
{
    return criteria->depths.given || criteria->visits.given || criteria->outcomes ||
           criteria->subtree.given || picks_path(criteria) || criteria->state || criteria->where;
}
