/* Writes the trace that a script on standard input spells out, so that tests can make any:
 *
 *     run LABEL [g] [h] [parent] [state]     which columns its events have; also
 *         [TYPE:NAME...] [changing]          extras, whose type is integer, real or text
 *     extra POSITION TYPE:NAME               adds or widens one, in a run that is changing
 *     iteration
 *     flush                                  ends a block
 *     EVENT: DEPTH [OUTCOME G H PARENT STATE EXTRA...]
 *                                            the outcome as a number; -1 for no parent; ? if
 * missing open EVENT, close EVENT                a visit whose h and extras come with its close
 *     solution VISIT [H...]                  h along the path
 *     end [ENDING]                           as a number
 */
#include "base/memory.h"

#include <stdlib.h>
#include <string.h>
#include <tsb.h>

enum { MOST_WAYPOINTS = 4096 };

static char *word(char **rest)
{
    char *text = strsep(rest, " \n");
    return text ? text : "";
}

static double number(char **rest)
{
    return strtod(word(rest), NULL);
}

static tsb_type types[TSB_MAX_EXTRAS];
static size_t extra_count;

/* Takes TYPE:NAME, and returns the name. */
static const char *declare_extra(size_t position, const char *text)
{
    types[position] = *text == 'i' ? TSB_INTEGER : *text == 'r' ? TSB_REAL : TSB_TEXT;
    extra_count += position == extra_count;
    return strchr(text, ':') + 1;
}

static void set_extra(tsb_writer *writer, char *rest)
{
    size_t position = (size_t)number(&rest);
    const char *name = declare_extra(position, word(&rest));
    tsb_set_extra(writer, position, name, types[position]);
}

static void begin_run(tsb_writer *writer, char *rest)
{
    static const struct {
        const char *name;
        unsigned bit;
    } columns[] = {{"g", TSB_G}, {"h", TSB_H}, {"parent", TSB_PARENT}, {"state", TSB_STATE}};
    tsb_run run = {.label = word(&rest), .columns = TSB_DEPTH | TSB_OUTCOME};
    const char *extras[TSB_MAX_EXTRAS];
    extra_count = 0;
    while (rest) {
        const char *name = word(&rest);
        run.extras_change |= strcmp(name, "changing") == 0;
        if (strchr(name, ':')) {
            extras[run.extras.count++] = declare_extra(extra_count, name);
            run.extras.items = extras;
            run.extra_types = types;
        }
        for (size_t i = 0; i < COUNT_OF(columns); i++)
            run.columns |= strcmp(name, columns[i].name) == 0 ? columns[i].bit : 0;
    }
    tsb_begin_run(writer, &run);
}

static tsb_value value_of(tsb_type type, const char *text)
{
    bool missing = strcmp(text, "?") == 0;
    if (type == TSB_INTEGER)
        return (tsb_value){missing, .integer = strtoll(text, NULL, 10)};
    return type == TSB_REAL ? (tsb_value){missing, .real = strtod(text, NULL)}
                            : (tsb_value){missing, .text = text};
}

static void write_event(tsb_writer *writer, const char *first, char *rest)
{
    tsb_value values[TSB_MAX_EXTRAS];
    bool opens = strcmp(first, "open") == 0, closes = strcmp(first, "close") == 0;
    tsb_event event = {.depth = (uint32_t)strtoul(opens || closes ? word(&rest) : first, NULL, 10),
                       .values = values};
    event.outcome = (tsb_outcome)number(&rest);
    event.g = number(&rest);
    event.h = number(&rest);
    event.parent = (uint64_t)(int64_t)number(&rest);
    event.state = word(&rest);
    for (size_t i = 0; i < extra_count; i++)
        values[i] = value_of(types[i], word(&rest));
    if (opens)
        tsb_open_visit(writer, &event, TSB_H | TSB_EXTRAS);
    else if (closes)
        tsb_close_visit(writer, &event);
    else
        tsb_write_event(writer, &event);
}

static void write_solution(tsb_writer *writer, char *rest)
{
    static tsb_waypoint path[MOST_WAYPOINTS];
    tsb_solution solution = {.visit = (uint64_t)(int64_t)number(&rest), .path = path};
    for (; rest && *rest && solution.count < MOST_WAYPOINTS; solution.count++)
        path[solution.count] = (tsb_waypoint){.h = number(&rest), .action = TSB_NO_ACTION};
    tsb_write_solution(writer, &solution);
}

int main(void)
{
    tsb_writer *writer = tsb_writer_new(stdout, TSB_TRACES);
    if (!writer)
        return 2;
    char *line = NULL;
    for (size_t capacity = 0; getline(&line, &capacity, stdin) > 0;) {
        char *rest = line, *first = word(&rest);
        if (strcmp(first, "run") == 0)
            begin_run(writer, rest);
        else if (strcmp(first, "iteration") == 0)
            tsb_begin_iteration(writer, &(tsb_iteration){0});
        else if (strcmp(first, "extra") == 0)
            set_extra(writer, rest);
        else if (strcmp(first, "flush") == 0)
            tsb_flush(writer);
        else if (strcmp(first, "solution") == 0)
            write_solution(writer, rest);
        else if (strcmp(first, "end") == 0)
            tsb_end_run(writer, &(tsb_result){.ending = (tsb_ending)number(&rest)});
        else
            write_event(writer, first, rest);
    }
    bool done = tsb_finish(writer) == TSB_OK;
    if (!done)
        fprintf(stderr, "script_trace: %s\n", tsb_writer_error(writer));
    free(line);
    tsb_writer_free(writer);
    return done ? 0 : 2;
}
