/* Parses the command line by a tool's options (options.h), and prints help for them. Only
 * tool_start needs these. Each records why it failed. */
#ifndef CLI_COMMAND_LINE_H
#define CLI_COMMAND_LINE_H

#include "cli/tool.h"

enum { MAX_OPTIONS = 96 };

/* Sets the tool's operands and command. Options after a bad one are applied too,
 * since they say where the failure must be sent. */
MUST_CHECK bool parse_command_line(struct tool *tool, const struct option_spec *options, int argc,
                                   char **argv);

/* Prints --help. Here and below, an option with no `help` is not shown. */
MUST_CHECK bool print_help(struct tool *tool, const struct option_spec *options);
/* For shell completion: a line for each spelling, with its argument after a tab. */
MUST_CHECK bool print_completions(struct tool *tool, const struct option_spec *options);

#endif
