#include "search/solve.h"

#include "base/memory.h"
#include "cli/input.h"
#include "cli/interrupt.h"
#include "cli/output.h"
#include "domains/kinds.h"
#include "search/solver.h"

#define EXAMPLE_BOARD "724506831"

struct job {
    struct tool *tool;
    const struct search_settings *settings;
    struct solver *solver;
    struct preparation *preparation;
};

static bool solve(struct job *job, const tsb_problem *problem)
{
    defer_interrupts();
    if (!preparation_serves(job->preparation, problem, job->settings)) {
        preparation_free(job->preparation);
        job->preparation = prepare_for(problem, job->settings);
        if (!job->preparation)
            return false;
    }
    tsb_writer *writer = output_writer(job->tool);
    if (!writer)
        return false;
    if (solver_solve(job->solver, job->preparation, problem, writer))
        return true;
    /* A writer's failure sticks, so any call gives its status. */
    return has_failed() ? fail_in("%s", problem->name) : output_check(job->tool, tsb_flush(writer));
}

static bool solve_example(struct job *job)
{
    static const tsb_field fields[] = {
        {"size", "3x3"}, {"start", EXAMPLE_BOARD}, {"goal", "012345678"}};
    tsb_problem example = {"tiles", EXAMPLE_BOARD, {fields, COUNT_OF(fields)}, {0}};
    return output_provenance(job->tool, NULL) && solve(job, &example);
}

static bool solve_stream(struct job *job, struct input *input)
{
    for (tsb_item item; input_next(input, &item);) {
        if (item.type == TSB_ITEM_END)
            return output_writer(job->tool);
        if (item.type != TSB_ITEM_PROBLEM)
            continue;
        if (!output_provenance(job->tool, item.commands) || !solve(job, item.problem))
            return false;
        /* A signal between runs marks the next, so a shortened stream never looks complete. */
        if (solver_was_interrupted(job->solver))
            return true;
    }
    return false;
}

bool solve_input(struct tool *tool, const struct search_settings *settings, bool example)
{
    if (example && tool->operand_count > 0)
        return fail("--example reads no input; drop it, or '%s'", tool->operands[0]);
    if (!example && input_is_absent(tool)) {
        notice("no input, so solving the example board " EXAMPLE_BOARD);
        example = true;
    }
    struct job job = {.tool = tool, .settings = settings, .solver = solver_new(settings)};
    struct input *input = NULL;
    if (job.solver && !example)
        input = input_open(tool, (struct input_request){ACCEPT_PROBLEMS, TSB_ASSETS, false, false});
    bool done = job.solver && (example ? solve_example(&job) : input && solve_stream(&job, input));
    if (input)
        input_close(input);
    preparation_free(job.preparation);
    solver_free(job.solver);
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
