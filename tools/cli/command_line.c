#include "cli/command_line.h"

#include "base/memory.h"
#include "base/text.h"

#include <getopt.h>
#include <stdio.h>
#include <string.h>

/* What getopt_long returns for an operand, and for the first long option. */
enum { OPERAND = 1, FIRST_LONG = 256 };

struct parser {
    struct tool *tool;
    const struct option_spec *options;
    size_t count;
    char **argv;
    bool seen[MAX_OPTIONS];
    struct option longs[MAX_OPTIONS + 1];
    char letters[2 * MAX_OPTIONS + sizeof "-:"];
    struct buffer command;
};

struct spelling {
    char text[64];
};

static struct spelling spell(const struct option_spec *spec, bool as_letter)
{
    struct spelling spelling;
    if (as_letter || !spec->name)
        snprintf(spelling.text, sizeof spelling.text, "-%c", spec->letter);
    else
        snprintf(spelling.text, sizeof spelling.text, "--%s", spec->name);
    return spelling;
}

static void prepare_getopt(struct parser *parser)
{
    char *letter = stpcpy(parser->letters, "-:");
    struct option *next = parser->longs;
    for (const struct option_spec *spec = parser->options; spec->parse; spec++) {
        int code = FIRST_LONG + (int)parser->count++;
        if (spec->name)
            *next++ = (struct option){spec->name, spec->argument != NULL, NULL, code};
        if (spec->letter)
            *letter++ = spec->letter;
        if (spec->letter && spec->argument)
            *letter++ = ':';
    }
    optind = 0;
}

static const struct option_spec *find_option(const struct option_spec *options, int code)
{
    if (code >= FIRST_LONG)
        return &options[code - FIRST_LONG];
    for (const struct option_spec *spec = options; code && spec->parse; spec++)
        if (spec->letter == code)
            return spec;
    return NULL;
}

static void record_word(struct parser *parser, const char *word)
{
    buffer_append_char(&parser->command, ' ');
    buffer_append_shell_word(&parser->command, word);
}

static void record_option(struct parser *parser, const struct option_spec *spec, bool as_letter)
{
    record_word(parser, spell(spec, as_letter).text);
    if (!spec->argument)
        return;
    bool attached = as_letter && optarg != parser->argv[optind - 1];
    if (!attached)
        buffer_append_char(&parser->command, ' ');
    buffer_append_shell_word(&parser->command, optarg);
}

static bool check_conflicts(const struct parser *parser, const struct option_spec *spec)
{
    for (size_t i = 0; spec->parse == option_select && i < parser->count; i++) {
        const struct option_spec *other = &parser->options[i];
        if (parser->seen[i] && other->parse == option_select && other->target == spec->target &&
            other->value != spec->value)
            return fail("%s conflicts with %s; give only one", spell(spec, false).text,
                        spell(other, false).text);
    }
    return true;
}

static void apply_option(struct parser *parser, const struct option_spec *spec, bool as_letter)
{
    if (!check_conflicts(parser, spec))
        return;
    parser->seen[spec - parser->options] = true;
    if (spec->given)
        *spec->given = true;
    if (!spec->unrecorded)
        record_option(parser, spec, as_letter);
    bool had_failed = has_failed();
    if (!spec->parse(spec, spec->argument ? optarg : NULL) && !had_failed)
        record_place("%s", spell(spec, as_letter).text);
}

static void refuse_long_option(const struct parser *parser, const char *word)
{
    int length = (int)strcspn(word, "=");
    struct buffer matches = {0};
    for (const struct option *option = parser->longs; option->name; option++)
        if (length > 2 && strncmp(option->name, word + 2, (size_t)length - 2) == 0)
            buffer_printf(&matches, "%s--%s", matches.size ? " or " : "", option->name);
    if (matches.size)
        record_failure("%.*s is ambiguous; write %s", length, word, buffer_text(&matches));
    else
        record_failure("unknown option %.*s; see %s --help", length, word, parser->tool->name);
    buffer_free(&matches);
}

static void refuse_option(const struct parser *parser)
{
    const struct option_spec *spec = find_option(parser->options, optopt);
    if (spec && spec->argument)
        record_failure("%s needs a value: %s", spell(spec, optopt < FIRST_LONG).text,
                       spec->argument);
    else if (spec)
        record_failure("%s takes no value", spell(spec, false).text);
    else if (optopt)
        record_failure("unknown option -%c; see %s --help", optopt, parser->tool->name);
    else
        refuse_long_option(parser, parser->argv[optind - 1]);
}

static void add_operand(struct parser *parser, char *word)
{
    parser->tool->operands[parser->tool->operand_count++] = word;
    record_word(parser, word);
}

bool parse_command_line(struct tool *tool, const struct option_spec *options, int argc, char **argv)
{
    tool->operands = allocate((size_t)argc + 1, sizeof *tool->operands);
    if (!tool->operands)
        return false;
    struct parser parser = {.tool = tool, .options = options, .argv = argv};
    prepare_getopt(&parser);
    buffer_append_text(&parser.command, tool->name);
    for (int code; (code = getopt_long(argc, argv, parser.letters, parser.longs, NULL)) != -1;) {
        const struct option_spec *spec = find_option(options, code);
        if (code == OPERAND)
            add_operand(&parser, optarg);
        else if (spec)
            apply_option(&parser, spec, code < FIRST_LONG);
        else
            refuse_option(&parser);
    }
    if (optind < argc)
        record_word(&parser, "--");
    while (optind < argc)
        add_operand(&parser, argv[optind++]);
    tool->command = copy_text(buffer_text(&parser.command));
    buffer_free(&parser.command);
    return !has_failed();
}
