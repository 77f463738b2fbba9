#include "scan/history.h"

#include "base/text.h"

#include <stdio.h>
#include <string.h>

const char *end_of_line(const char *line)
{
    return line + strcspn(line, "\n");
}

const char *find_command(const char *commands, const char *tool)
{
    for (const char *line = commands; line && *line; line = end_of_line(line)) {
        line += *line == '\n';
        if (starts_with(line, tool) && strchr(" \n", line[strlen(tool)]))
            return line;
    }
    return NULL;
}

bool is_own_search(const char *commands)
{
    return find_command(commands, "ts-solve") || find_command(commands, "ts-evaltree");
}

bool next_shell_word(const char **at, struct shell_word *word)
{
    const char *start = *at + strspn(*at, " "), *end = start;
    /* A backslash protects the next character, except within '...' that no $ comes before. */
    for (bool quoted = false; *end && *end != '\n' && (quoted || *end != ' '); end++)
        if (*end == '\'')
            quoted = !quoted;
        else if (*end == '\\' && (!quoted || *start == '$') && end[1] && end[1] != '\n')
            end++;
    *word = (struct shell_word){start, (size_t)(end - start)};
    *at = end;
    return end > start;
}

bool shell_word_is(struct shell_word word, const char *text)
{
    return strlen(text) == word.length && (!word.length || !memcmp(word.text, text, word.length));
}

struct shell_word option_argument(const char *line, const char *option)
{
    struct shell_word word, argument = {0};
    while (next_shell_word(&line, &word))
        if (shell_word_is(word, option) && next_shell_word(&line, &word))
            argument = word;
    return argument;
}

static void add_filter_option(struct slice *slice, struct shell_word option, const char **rest)
{
    struct shell_word range;
    if (shell_word_is(option, "--depth") && next_shell_word(rest, &range)) {
        bool keeps_root = *range.text == ':' || starts_with(range.text, "0:");
        slice->cuts |= keeps_root ? CUT_DEEP : CUT_DEEP | CUT_SHALLOW;
        snprintf(slice->depths, sizeof slice->depths, "%.*s",
                 (int)range.length - (*range.text == '0' && keeps_root),
                 range.text + (*range.text == '0' && keeps_root));
    } else if (shell_word_is(option, "--iteration")) {
        slice->cuts |= CUT_ITERATIONS;
    } else if (shell_word_is(option, "--visits")) {
        slice->cuts |= CUT_VISITS;
    } else if (shell_word_is(option, "--subtree")) {
        slice->cuts |= CUT_SUBTREE;
    } else if (!shell_word_is(option, "--run") && !shell_word_is(option, "--run-number")) {
        slice->cuts |= CUT_ANY;
    }
}

struct slice slice_made_by(const char *commands)
{
    struct slice slice = {0};
    for (const char *at = commands; (at = find_command(at, "ts-filter"));)
        for (struct shell_word word; next_shell_word(&at, &word);)
            if (word.length > 2 && starts_with(word.text, "--"))
                add_filter_option(&slice, word, &at);
    return slice;
}

struct slice slice_of(bool filtered, const char *commands)
{
    struct slice slice = filtered ? slice_made_by(commands) : (struct slice){0};
    if (filtered && !slice.cuts)
        slice.cuts = CUT_ANY;
    return slice;
}
