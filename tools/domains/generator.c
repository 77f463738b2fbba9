#include "domains/generator.h"

#include "base/memory.h"
#include "base/number.h"
#include "cli/output.h"
#include "cli/progress.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

static bool option_shard(const struct option_spec *spec, const char *text)
{
    struct generator *generator = spec->target;
    char index[NUMBER_ROOM] = "";
    size_t length = strcspn(text, "/");
    if (length < sizeof index)
        memcpy(index, text, length);
    if (!text[length] || !parse_unsigned(index, &generator->shard) ||
        !parse_unsigned(text + length + 1, &generator->shards) || generator->shard < 1 ||
        generator->shard > generator->shards)
        return fail("expected I/N with I from 1 to N, such as 3/8, not '%s'", text);
    return true;
}

static bool join_options(struct generator *generator, const struct option_spec *own)
{
    bool is_random = !generator->kind->never_random;
    const struct option_spec shared[] = {
        {"count", "N",
         is_random ? "how many random problems (1), or how many of a list to keep"
                   : "keep only the first N problems",
         option_count, &generator->count, .given = &generator->count_given},
        {"seed", "S", is_random ? "the seed of random problems (1)" : "has no effect on this kind",
         option_count, .target = &generator->seed},
        {"shard", "I/N", "keep every Nth problem, from the Ith", option_shard, .target = generator},
        {0},
    };
    size_t count = 0;
    while (own && own[count].name)
        count++;
    generator->options = allocate(count + COUNT_OF(shared), sizeof *shared);
    if (!generator->options)
        return false;
    for (size_t i = 0; i < count; i++)
        generator->options[i] = own[i];
    memcpy(generator->options + count, shared, sizeof shared);
    generator->tool.options = generator->options;
    return true;
}

bool generator_start(struct generator *generator, const struct option_spec *options)
{
    struct tool *tool = &generator->tool;
    if (!join_options(generator, options) || !tool_start(tool, generator->argc, generator->argv))
        return false;
    if (tool->operand_count && !generator->kind->operands_help)
        return fail("unexpected '%s'; this kind takes only options", tool->operands[0]);
    /* Begun here, so that the stream is whole even if no problem follows. */
    return output_writer(tool) && output_provenance(tool, NULL);
}

static bool next_is_wanted(const struct generator *generator)
{
    return (generator->number - 1) % generator->shards == generator->shard - 1 &&
           (!generator->count_given || generator->number <= generator->count);
}

bool generator_emit(struct generator *generator, const tsb_problem *problem)
{
    bool wanted = next_is_wanted(generator);
    generator->number++;
    if (!wanted)
        return true;
    progress("%" PRIu64 " problems", generator->number - 1);
    tsb_writer *writer = output_writer(&generator->tool);
    return writer && output_check(&generator->tool, tsb_write_problem(writer, problem));
}

bool generator_emit_numbered(struct generator *generator, const char *stem, tsb_problem problem)
{
    char *name = format_text("%s-%" PRIu64, stem, generator->number);
    problem.name = name;
    bool emitted = name && generator_emit(generator, &problem);
    free(name);
    return emitted;
}

bool generator_repeat(struct generator *generator, problem_maker *make, void *settings)
{
    for (uint64_t i = 0; i < generator->count; i++) {
        struct random random = random_from(generator->seed, generator->number);
        if (!next_is_wanted(generator))
            generator->number++;
        else if (!make(generator, &random, settings))
            return false;
    }
    return true;
}

int generate_problems(const struct problem_kind *kind, int argc, char **argv)
{
    char name[32];
    snprintf(name, sizeof name, "ts-gen %s", kind->name);
    struct generator generator = {
        .tool = {.name = name,
                 .operands_help = kind->operands_help ? kind->operands_help : "",
                 .summary = kind->summary,
                 .details = kind->details,
                 .example = kind->example,
                 .product = PRODUCT_PROBLEMS},
        .count = 1,
        .seed = 1,
        .number = 1,
        .kind = kind,
        .argc = argc,
        .argv = argv,
        .shard = 1,
        .shards = 1,
    };
    int status = tool_finish(&generator.tool, kind->generate(&generator));
    free(generator.options);
    return status;
}
