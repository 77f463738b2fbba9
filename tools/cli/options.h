/* A tool lists its options in one array of struct option_spec. Parsing, --help and shell completion
 * all follow from that array. */
#ifndef CLI_OPTIONS_H
#define CLI_OPTIONS_H

#include "base/error.h"

#include <stdint.h>

struct option_spec;

/* Stores `text` (NULL for a flag) in spec->target, or fails with what was expected;
 * the option's name is put before that. */
typedef bool option_parser(const struct option_spec *spec, const char *text);

/* A table ends with {0}. Defaults are whatever the targets held before. */
struct option_spec {
    const char *name;     /* without the dashes */
    const char *argument; /* as --help shows it; NULL for a flag */
    const char *help;
    option_parser *parse;
    void *target;
    char letter;
    int value;          /* what option_select stores */
    double least, most; /* for numbers; a `most` of 0 means no bound above */
    bool *given;        /* optional: set when the option appears */
    bool unrecorded;    /* it cannot change the output, so provenance leaves it out */
};

option_parser option_flag;      /* bool: true */
option_parser option_select;    /* int: `value`; two flags that select differently conflict */
option_parser option_text;      /* const char * */
option_parser option_names;     /* const char *: with commas, so a second is refused */
option_parser option_condition; /* const char *: one expression, whose syntax is checked */
option_parser option_count;     /* uint64_t: also 1e6, 5k, 20M, 3G, in powers of ten */
option_parser option_bytes;     /* uint64_t: also 512M, 4G, 4GiB, in powers of two */
option_parser option_real;      /* double */
option_parser option_choice;    /* int or enum: the position of the word in `argument`, "a|b|c" */

#endif
