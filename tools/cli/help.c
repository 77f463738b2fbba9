#include "cli/command_line.h"

#include "base/buffer.h"
#include "cli/output.h"

#include <string.h>

enum { HELP_COLUMN = 28, LINE_WIDTH = 80 };

/* Continues a line that is `column` wide, keeping to the right of HELP_COLUMN. */
static void append_wrapped(struct buffer *text, size_t column, const char *words)
{
    for (bool first = true; *words; first = false) {
        size_t length = strcspn(words, " \n");
        if (first ? column + 2 > HELP_COLUMN : column + 1 + length > LINE_WIDTH) {
            buffer_append_char(text, '\n');
            column = 0;
        }
        size_t gap = column < HELP_COLUMN ? HELP_COLUMN - column : 1;
        buffer_printf(text, "%*s%.*s", (int)gap, "", (int)length, words);
        column += gap + length;
        words += length + strspn(words + length, " \n");
    }
    buffer_append_char(text, '\n');
}

static void append_option(struct buffer *text, const struct option_spec *spec)
{
    size_t start = text->size;
    if (spec->letter)
        buffer_printf(text, "  -%c%s", spec->letter, spec->name ? ", " : "");
    if (spec->name)
        buffer_printf(text, "%s--%s", spec->letter ? "" : "      ", spec->name);
    if (spec->argument)
        buffer_printf(text, " %s", spec->argument);
    append_wrapped(text, text->size - start, spec->help);
}

static void append_lines(struct buffer *text, const char *indent, const char *lines)
{
    while (*lines) {
        size_t length = strcspn(lines, "\n");
        buffer_printf(text, "%s%.*s\n", indent, (int)length, lines);
        lines += length + (lines[length] == '\n');
    }
}

static bool print_and_free(struct tool *tool, struct buffer *text)
{
    bool printed = !text->failed && output_bytes(tool, text->bytes, text->size);
    buffer_free(text);
    return printed;
}

bool print_help(struct tool *tool, const struct option_spec *options)
{
    struct buffer text = {0};
    buffer_printf(&text, "Usage: %s [OPTION...] %s\n", tool->name,
                  tool->operands_help ? tool->operands_help : "");
    append_lines(&text, "", tool->summary);
    buffer_append_text(&text, "\nOptions:\n");
    for (const struct option_spec *spec = options; spec->parse; spec++)
        if (spec->help)
            append_option(&text, spec);
    if (tool->details) {
        buffer_append_char(&text, '\n');
        append_lines(&text, "", tool->details);
    }
    buffer_append_text(&text, "\nExample:\n");
    append_lines(&text, "  ", tool->example);
    buffer_printf(&text, "\nSee %.*s(1) and tsb-tools(7).\n", (int)strcspn(tool->name, " "),
                  tool->name);
    return print_and_free(tool, &text);
}

bool print_completions(struct tool *tool, const struct option_spec *options)
{
    struct buffer text = {0};
    for (const struct option_spec *spec = options; spec->parse; spec++) {
        const char *argument = spec->argument ? spec->argument : "";
        if (spec->help && spec->letter)
            buffer_printf(&text, "-%c\t%s\n", spec->letter, argument);
        if (spec->help && spec->name)
            buffer_printf(&text, "--%s\t%s\n", spec->name, argument);
    }
    return print_and_free(tool, &text);
}
