/* ts-gen: make or read problems. Each kind has options of its own. */
#include "base/buffer.h"
#include "domains/kinds.h"

static bool refuse(const struct tool *tool)
{
    if (!tool->operand_count)
        return fail("no kind of problem was named; try 'ts-gen tiles 724506831', or --help");
    if (find_problem_kind(tool->operands[0]))
        return fail("the kind comes first; write 'ts-gen %s', then the options", tool->operands[0]);
    return fail("unknown kind of problem '%s'; --help lists them", tool->operands[0]);
}

/* With no kind, there is only --help, --version or an error. */
static int explain(int argc, char **argv)
{
    struct buffer kinds = {0};
    buffer_append_text(&kinds, "Kinds, each with its own 'ts-gen KIND --help':");
    for (const struct problem_kind *const *kind = problem_kinds; *kind; kind++)
        buffer_printf(&kinds, "\n  %-10s %s", (*kind)->name, (*kind)->summary);
    struct tool tool = {
        .name = "ts-gen",
        .operands_help = "KIND [ARGUMENT...]",
        .summary = "Make or read search problems.",
        .details = buffer_text(&kinds),
        .example = "ts-gen tiles 724506831 | ts-solve --idastar | ts-stat",
        .options = (const struct option_spec[]){{0}},
        .product = PRODUCT_PROBLEMS,
    };
    /* What follows a misspelt kind would only be reported as unknown options. */
    if (argc > 2 && argv[1][0] != '-')
        argc = 2;
    int status = tool_finish(&tool, tool_start(&tool, argc, argv) && refuse(&tool));
    buffer_free(&kinds);
    return status;
}

int main(int argc, char **argv)
{
    const struct problem_kind *kind = argc > 1 ? find_problem_kind(argv[1]) : NULL;
    return kind ? generate_problems(kind, argc - 1, argv + 1) : explain(argc, argv);
}
