/* Writes the trace that a script on standard input spells out, so that tests can make any:
 *
 *     run LABEL [g] [h] [parent] [state]     which columns its events have
 *     iteration
 *     DEPTH [OUTCOME G H PARENT STATE]       the outcome as a number; -1 for no parent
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

static void begin_run(tsb_writer *writer, char *rest)
{
    static const struct {
        const char *name;
        unsigned bit;
    } columns[] = {{"g", TSB_G}, {"h", TSB_H}, {"parent", TSB_PARENT}, {"state", TSB_STATE}};
    tsb_run run = {.label = word(&rest), .columns = TSB_DEPTH | TSB_OUTCOME};
    while (rest) {
        const char *name = word(&rest);
        for (size_t i = 0; i < COUNT_OF(columns); i++)
            run.columns |= strcmp(name, columns[i].name) == 0 ? columns[i].bit : 0;
    }
    tsb_begin_run(writer, &run);
}

static void write_event(tsb_writer *writer, const char *depth, char *rest)
{
    tsb_event event = {.depth = (uint32_t)strtoul(depth, NULL, 10)};
    event.outcome = (tsb_outcome)number(&rest);
    event.g = number(&rest);
    event.h = number(&rest);
    event.parent = (uint64_t)(int64_t)number(&rest);
    event.state = word(&rest);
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
