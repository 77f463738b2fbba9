#include "solve/solve.h"

#include "base/interrupt.h"
#include "base/memory.h"
#include "cli/input.h"
#include "cli/output.h"
#include "domains/kinds.h"
#include "solve/parallel_solve.h"
#include "solve/solver.h"

#define EXAMPLE_BOARD "724506831"

static bool solve_batch(struct tool *tool, struct solver *solver, const struct problem_batch *batch)
{
    tsb_writer *writer = output_writer(tool);
    if (!writer || !output_provenance(tool, batch->commands))
        return false;
    tsb_writer_set_threads(writer, batch->preparation->request.threads > 1);
    /* A writer's failure sticks, so any call gives its status. */
    return solver_solve(solver, batch, writer, NULL) ||
           (!has_failed() && output_check(tool, tsb_flush(writer)));
}

/* Takes over the first batch. */
static bool solve_in_turn(struct tool *tool, struct batch_reader *reader,
                          struct problem_batch *batch)
{
    struct solver *solver = solver_new(reader->settings);
    bool solved = solver && solve_batch(tool, solver, batch);
    /* A signal between runs marks the next, so a shortened stream never looks complete. */
    while (solved && has_more_batches(reader) && !solver_was_interrupted(solver)) {
        batch_free(batch);
        solved = (batch = next_batch(reader, 1)) && solve_batch(tool, solver, batch);
    }
    batch_free(batch);
    solver_free(solver);
    return solved;
}

static bool solve_all(struct tool *tool, struct batch_reader *reader)
{
    if (!has_more_batches(reader))
        return output_writer(tool);
    defer_interrupts();
    struct problem_batch *first = next_batch(reader, 1);
    if (!first)
        return false;
    if (reader->settings->threads > 1 && has_more_batches(reader) &&
        !solve_in_parallel(tool, reader, &first)) {
        batch_free(first);
        return false;
    }
    return !first || solve_in_turn(tool, reader, first);
}

bool solve_input(struct tool *tool, const struct search_settings *settings, bool example)
{
    if (example && tool->operand_count > 0)
        return fail("--example reads no input; drop it, or '%s'", tool->operands[0]);
    if (!example && input_is_absent(tool)) {
        notice("no input, so solving the example board " EXAMPLE_BOARD);
        example = true;
    }
    static const tsb_field fields[] = {
        {"size", "3x3"}, {"start", EXAMPLE_BOARD}, {"goal", "012345678"}};
    static const tsb_problem board = {"tiles", EXAMPLE_BOARD, {fields, COUNT_OF(fields)}, {0}};
    const struct input_request request = {.accept = ACCEPT_PROBLEMS, .select = TSB_ASSETS};
    struct batch_reader reader = {.settings = settings};
    if (example)
        batches_from_problem(&reader, &board);
    bool done = (example || batches_from_input(&reader, input_open(tool, request))) &&
                solve_all(tool, &reader);
    batch_reader_close(&reader);
    return done;
}

static bool is_first_of_domain(const struct problem_kind *const *kind)
{
    const struct problem_kind *const *first = problem_kinds;
    while ((*first)->domain != (*kind)->domain)
        first++;
    return (*kind)->domain && first == kind;
}

bool list_heuristics(struct tool *tool)
{
    bool printed = output_printf(tool, "domain\theuristic\tdescription\n");
    for (const struct problem_kind *const *kind = problem_kinds; *kind; kind++) {
        if (!is_first_of_domain(kind))
            continue;
        const struct domain *domain = (*kind)->domain;
        for (const struct heuristic *each = domain->heuristics; each->name; each++)
            printed = printed &&
                      output_printf(tool, "%s\t%s\t%s\n", domain->name, each->name, each->help);
    }
    return printed;
}
