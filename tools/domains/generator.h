/* What a kind of problem gives ts-gen, and what it gets in return. A kind is one
 * `const struct problem_kind NAME_kind`, and one line in kinds.def:
 *
 *     static bool generate(struct generator *generator)
 *     {
 *         struct settings settings = {.size = 8};
 *         const struct option_spec options[] = {{"size", "N", ...}, {0}};
 *         return generator_start(generator, options) &&
 *                generator_repeat(generator, make_one, &settings);
 *     }
 */
#ifndef DOMAINS_GENERATOR_H
#define DOMAINS_GENERATOR_H

#include "base/random.h"
#include "cli/tool.h"

#include <tsb.h>

struct domain;
struct generator;

struct problem_kind {
    const char *name;
    /* For --help, as in struct tool. A kind with no operands_help takes no operands. */
    const char *operands_help, *summary, *details, *example;
    bool (*generate)(struct generator *generator);
    /* How ts-solve searches its problems, or NULL. Kinds may share a domain. */
    const struct domain *domain;
    bool never_random; /* its problems are only read or built in */
};

struct generator {
    struct tool tool; /* holds the operands that follow the kind's name */
    uint64_t count, seed;
    bool count_given;
    uint64_t number; /* of the next problem, from 1, whatever the shard: use it in names */

    /* The rest is private. */
    const struct problem_kind *kind;
    int argc;
    char **argv;
    struct option_spec *options;
    uint64_t shard, shards;
};

/* Parses the command line: `options` (may be NULL), --count, --seed and --shard.
 * Call it first. False as for tool_start. */
MUST_CHECK bool generator_start(struct generator *generator, const struct option_spec *options);

/* Offers the next problem. It is written unless --shard or --count leaves it out. */
MUST_CHECK bool generator_emit(struct generator *generator, const tsb_problem *problem);

/* The same, naming it STEM-N after its place in the stream. */
MUST_CHECK bool generator_emit_numbered(struct generator *generator, const char *stem,
                                        tsb_problem problem);

/* Makes one problem from `random` alone, and emits it. */
typedef bool problem_maker(struct generator *generator, struct random *random, void *settings);

/* Calls `make` for each of the --count problems (1 by default) that is in this shard. */
MUST_CHECK bool generator_repeat(struct generator *generator, problem_maker *make, void *settings);

/* The whole of `ts-gen KIND ...`, where argv[0] is the kind. Returns the exit status. */
int generate_problems(const struct problem_kind *kind, int argc, char **argv);

#endif
