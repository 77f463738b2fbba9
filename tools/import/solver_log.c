#include "import/solver_log.h"

#include "base/interrupt.h"
#include "import/log_values.h"

#include <string.h>

static const char blanks[] = " \t";
static const double solver_infinity = 1e20;

bool read_solver_lines(struct source *source, line_taker *take, void *reader)
{
    for (char *line; !interrupted() && (line = source_line(source, NULL));) {
        line += strspn(line, blanks);
        if (*line && *line != '#' && !take(reader, line))
            return source_fail_here(source);
    }
    return !has_failed();
}

char *next_word(char **line)
{
    char *word = *line + strspn(*line, blanks), *end = word + strcspn(word, blanks);
    *line = end + (*end != '\0');
    *end = '\0';
    return word;
}

bool read_bound(const char *text, const char *what, double *value)
{
    if (!*text || !parse_value(NULL, text, value))
        return fail("the %s is '%.60s', which is not a number", what, text);
    if (fabs(*value) >= solver_infinity)
        *value = copysign(INFINITY, *value);
    return true;
}

static bool enter_run(struct builder *builder)
{
    builder->to_come = TSB_G | TSB_H | TSB_ACTION;
    return builder_in_run(builder) || builder_begin_run(builder, NULL);
}

bool add_solver_event(struct builder *builder, struct log_event *event, double bound, double time)
{
    size_t series;
    if (!enter_run(builder) || !builder_series(builder, "time", &series))
        return false;
    builder_use_bound(builder, event, bound);
    builder->run.result.has_generated = true;
    return builder_add(builder, event) && builder_set(builder, series, time);
}

bool add_incumbent(struct builder *builder, double cost)
{
    return enter_run(builder) && builder_solve_for(builder, cost);
}
