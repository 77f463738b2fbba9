/* The frame of every tool. A main fills in the first fields, then ends with
 *
 *     return tool_finish(&tool, tool_start(&tool, argc, argv) && work(&tool, &settings));
 */
#ifndef CLI_TOOL_H
#define CLI_TOOL_H

#include "cli/options.h"

#include <stddef.h>

enum product {
    PRODUCT_PROBLEMS,    /* binary */
    PRODUCT_TRACES,      /* binary */
    PRODUCT_TABLE,       /* TSV, unless binary is asked for */
    PRODUCT_PIPED_TABLE, /* the same, but binary into a pipe */
    PRODUCT_BYTES        /* any other text, or an image */
};

enum { EXIT_FOUND = 1, EXIT_ERROR = 2 };

enum form { FORM_USUAL, FORM_TSV, FORM_BINARY };

struct output;

struct tool {
    const char *name;
    const char *operands_help; /* such as "[FILE...]" */
    const char *summary;
    const char *details; /* optional: more text for --help */
    const char *example;
    /* --help, --version, -o and -q are added; for tables, --tsv and --binary too. */
    const struct option_spec *options;
    /* An option's parser may change this. It is final once output has begun. */
    enum product product;
    bool draws;       /* so -o may name a figure */
    bool writes_page; /* so -o may name an HTML file */

    /* Set by tool_start. */
    char **operands;
    size_t operand_count;
    const char *output_path; /* NULL for standard output */
    bool names_output;       /* -o was given, if only as "-o -" */
    char *command;           /* the command line as provenance records it */
    enum form form;          /* as --tsv or --binary asked */
    bool answered;           /* --help or the like was all that was wanted */
    struct output *output;

    /* Set by the work: the exit status is then 1. */
    bool found_something;
};

static inline bool makes_table(const struct tool *tool)
{
    return tool->product == PRODUCT_TABLE || tool->product == PRODUCT_PIPED_TABLE;
}

/* False when there is nothing more to do: after a failure, --help or --version. */
MUST_CHECK bool tool_start(struct tool *tool, int argc, char **argv);

/* Completes the output, or if anything has failed, abandons it so that later stages
 * fail too, and prints the error. Returns the exit status. */
int tool_finish(struct tool *tool, bool done);

#endif
