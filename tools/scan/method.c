#include "scan/method.h"

#include "base/memory.h"
#include "base/number.h"
#include "base/text.h"
#include "scan/history.h"

#include <string.h>

/* ---- The method ---- */

/* Limits and seeds are not part of a method, nor is what only describes the recording. */
static bool changes_search(const char *name)
{
    static const char *const others[] = {"seed",    "costs",     "outcomes", "tree",
                                         "optimal", "objective", NULL};
    return !starts_with(name, "max-") && !starts_with(name, "log-") && !is_among(name, others);
}

static bool is_default(const tsb_run *run, tsb_field setting)
{
    const char *algorithm = run->algorithm ? run->algorithm : "";
    const tsb_field defaults[] = {
        {"weight", "1"},      {"tie-break", strcmp(algorithm, "astar") == 0 ? "low-h" : "fifo"},
        {"lookahead", "1"},   {"trials", "1"},
        {"sideways", "0"},    {"restarts", "0"},
        {"prune", algorithm}, {"reorder", "none"}};
    const char *usual = tsb_field_value((tsb_fields){defaults, COUNT_OF(defaults)}, setting.name);
    return usual && strcmp(usual, setting.value) == 0;
}

static void append_part(struct buffer *text, const char *part)
{
    if (part && *part && text->size)
        buffer_append_char(text, '/');
    buffer_append_text(text, part ? part : "");
}

static void describe_search(const tsb_run *run, struct buffer *text)
{
    append_part(text, run->algorithm);
    append_part(text, run->heuristic);
    for (size_t i = 0; i < run->settings.count; i++) {
        tsb_field setting = run->settings.items[i];
        if (is_default(run, setting) || !changes_search(setting.name))
            continue;
        append_part(text, setting.name);
        if (strcmp(setting.value, "yes") != 0)
            buffer_printf(text, "=%s", setting.value);
    }
}

/* Whether the search that made the run was given --label with this text. The labels of imported
 * runs and of the library's users do not count, since they often name the problem. */
static bool was_label_option(const char *commands, const char *label)
{
    struct buffer quoted = {0};
    buffer_append_shell_word(&quoted, label);
    const char *line = find_command(commands, "ts-solve");
    line = line ? line : find_command(commands, "ts-evaltree");
    bool found = line && *buffer_text(&quoted) &&
                 shell_word_is(option_argument(line, "--label"), buffer_text(&quoted));
    buffer_free(&quoted);
    return found;
}

/* A tool that passed the run on may have added -2 or the like, to make its label unique. */
static bool recover_label(const tsb_run *run, const char *commands, struct buffer *text)
{
    buffer_append_text(text, run->label);
    while (!was_label_option(commands, buffer_text(text))) {
        const char *dash = strrchr(buffer_text(text), '-');
        uint64_t repeat;
        bool is_repeat = dash && parse_unsigned(dash + 1, &repeat);
        text->size = is_repeat ? (size_t)(dash - text->bytes) : 0;
        if (!is_repeat)
            return false;
    }
    return true;
}

const char *run_method(const tsb_run *run, const char *commands, struct buffer *text)
{
    const char *named = tsb_field_value(run->settings, "method");
    text->size = 0;
    if (named && *named)
        buffer_append_text(text, named);
    else if (!commands || !strstr(commands, " --label ") || !recover_label(run, commands, text))
        describe_search(run, text);
    const char *method = buffer_text(text);
    return text->failed ? NULL : method;
}

/* ---- The status ---- */

struct run_status status_of_run(const tsb_run *run, const tsb_result *result)
{
    struct run_status status = {.filtered = run->filtered};
    status.runs[result ? (unsigned)result->ending : STILL_RUNNING] = 1;
    return status;
}

uint64_t status_runs(const struct run_status *status)
{
    uint64_t runs = 0;
    for (unsigned ending = 0; ending <= STILL_RUNNING; ending++)
        runs += status->runs[ending];
    return runs;
}

uint64_t status_cut_short(const struct run_status *status)
{
    return status->runs[TSB_LIMIT] + status->runs[TSB_INTERRUPTED];
}

bool status_add(struct run_status *sum, const struct run_status *more)
{
    if (status_runs(more) > INT64_MAX - status_runs(sum))
        return fail("the runs add up to more than a table can hold");
    for (unsigned ending = 0; ending <= STILL_RUNNING; ending++)
        sum->runs[ending] += more->runs[ending];
    sum->filtered |= more->filtered;
    sum->partial |= more->partial;
    return true;
}

static const char *ending_word(unsigned ending)
{
    return ending == STILL_RUNNING ? "running" : tsb_ending_name((tsb_ending)ending);
}

static char *put_word(const char *start, char *out, const char *word)
{
    return stpcpy(out == start ? out : stpcpy(out, "+"), word);
}

const char *status_text(const struct run_status *status, char text[STATUS_ROOM])
{
    char *out = text;
    bool counts = status_runs(status) > 1;
    for (unsigned ending = 0; ending <= STILL_RUNNING; ending++) {
        if (status->runs[ending])
            out = put_word(text, out, ending_word(ending));
        if (status->runs[ending] && counts)
            out = put_unsigned(stpcpy(out, "="), status->runs[ending]);
    }
    if (status->filtered)
        out = put_word(text, out, "filtered");
    if (status->partial)
        out = put_word(text, out, "partial");
    *out = '\0';
    return text;
}

static bool parse_word(char *word, struct run_status *status)
{
    struct run_status one = {.filtered = strcmp(word, "filtered") == 0,
                             .partial = strcmp(word, "partial") == 0};
    uint64_t count = 1;
    char *equals = strchr(word, '=');
    if (equals)
        *equals = '\0';
    if ((equals && !parse_unsigned(equals + 1, &count)) || count > INT64_MAX - status_runs(status))
        return false;
    for (unsigned ending = 0; ending <= STILL_RUNNING; ending++)
        one.runs[ending] = strcmp(word, ending_word(ending)) == 0 ? count : 0;
    return (one.filtered || one.partial || status_runs(&one)) && status_add(status, &one);
}

bool status_parse(const char *text, struct run_status *status)
{
    char copy[STATUS_ROOM], *rest = copy;
    *status = (struct run_status){0};
    if (strlen(text) >= sizeof copy)
        return false;
    stpcpy(copy, text);
    while (*text && rest)
        if (!parse_word(strsep(&rest, "+"), status))
            return false;
    return true;
}
