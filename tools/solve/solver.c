#include "solve/solver.h"

#include "base/memory.h"
#include "scan/method.h"
#include "search/algorithms.h"
#include "search/sweep/sweep.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

struct solver {
    const struct search_settings *settings;
    struct workspace workspace;
    struct event_batch events;
    struct sweep *sweep;
    struct setting_list setting_list;
    tsb_fields recorded_settings;
    struct buffer label, method;
    uint64_t visits;
    bool interrupted;
};

struct solver *solver_new(const struct search_settings *settings)
{
    struct solver *solver = allocate(1, sizeof *solver);
    if (!solver)
        return NULL;
    solver->settings = settings;
    solver->recorded_settings = list_settings(settings, &solver->setting_list);
    return solver;
}

bool solver_was_interrupted(const struct solver *solver)
{
    return solver->interrupted;
}

uint64_t solver_visits(const struct solver *solver)
{
    return solver->visits;
}

void solver_free(struct solver *solver)
{
    if (!solver)
        return;
    workspace_free(&solver->workspace);
    buffer_free(&solver->events.texts);
    sweep_free(solver->sweep);
    buffer_free(&solver->label);
    buffer_free(&solver->method);
    free(solver);
}

/* PROBLEM/METHOD as one word, unless the user gave a label. NULL on failure. */
static const char *label_for(struct solver *solver, const tsb_run *header)
{
    struct buffer *label = &solver->label;
    if (solver->settings->label)
        return solver->settings->label;
    const char *method = run_method(header, NULL, &solver->method);
    if (!method)
        return NULL;
    label->size = 0;
    buffer_append_text(label, header->problem.name);
    buffer_append_char(label, '/');
    buffer_append_text(label, method);
    for (size_t i = 0; i < label->size; i++)
        if ((unsigned char)label->bytes[i] <= ' ')
            label->bytes[i] = '_';
    const char *text = buffer_text(label);
    return label->failed ? NULL : text;
}

static uint64_t hash_text(const char *text)
{
    uint64_t hash = 0;
    while (*text)
        hash = mix_bits(hash + (unsigned char)*text++);
    return hash;
}

static tsb_search kind_of_search(const struct run *run)
{
    if (run->settings->algorithm->family != TSB_SEARCH_UNKNOWN)
        return run->settings->algorithm->family;
    return keeps_closed_set(run->settings, run->rules) ? TSB_SEARCH_GRAPH : TSB_SEARCH_TREE;
}

static unsigned columns_of(const struct search_settings *settings)
{
    unsigned columns = TSB_DEPTH | TSB_OUTCOME | TSB_G | TSB_H | TSB_ACTION;
    if (!settings->algorithm->implies_parents)
        columns |= TSB_PARENT;
    if (settings->record_states)
        columns |= TSB_STATE;
    if (settings->record_time && !settings->record_none)
        columns |= TSB_TIME;
    return columns;
}

static void advise_on_memory(const struct run *run)
{
    notice("%s: out of memory after %" PRIu64 " visits and %.1f MiB; try --idastar, a stronger "
           "--heuristic, --weight 2 or a larger --max-memory",
           run->label, run->result.visits, (double)run->workspace->charged / (1 << 20));
}

static bool search_space(struct solver *solver, const struct space *space, tsb_run header,
                         tsb_writer *writer)
{
    const struct search_settings *settings = solver->settings;
    const struct rules *rules = space->engines->rules;
    if (settings->algorithm->needs_walls && !rules->move_toward)
        return fail("%s problems have no walls to follow; use --wall on a maze or a grid, or "
                    "--dfs here",
                    header.problem.domain);
    struct run run = {.settings = settings,
                      .space = space,
                      .rules = rules,
                      .state_size = rules->state_size ? rules->state_size : space->state_size,
                      .label = label_for(solver, &header),
                      .stream = hash_text(header.problem.name),
                      .writer = writer,
                      .workspace = &solver->workspace,
                      .events = &solver->events,
                      .sweep = &solver->sweep};
    header.label = run.label;
    header.search = kind_of_search(&run);
    header.actions = space->actions;
    if (!run.label || !run_begin(&run, &header))
        return false;
    bool finished = space->unsolvable && !is_bounded(settings)
                        ? run_stop(&run, TSB_UNSOLVABLE, NULL)
                        : settings->algorithm->search(&run);
    if (run.out_of_memory && !(run.workspace->job && job_is_cancelled(run.workspace->job)))
        advise_on_memory(&run);
    solver->visits += run.result.visits;
    solver->interrupted = run.result.ending == TSB_INTERRUPTED;
    return run_end(&run, finished);
}

static bool solve_problem(struct solver *solver, const struct preparation *preparation,
                          const tsb_problem *problem, tsb_writer *writer)
{
    const struct search_settings *settings = solver->settings;
    const struct domain *domain = preparation->domain;
    struct request request = preparation->request;
    request.problem = problem;
    struct space *space = domain->open(&request, preparation->shared);
    if (!space)
        return false;
    tsb_run header = {.algorithm = settings->algorithm->name,
                      .heuristic = domain->heuristics[request.heuristic].name,
                      .problem = *problem,
                      .settings = solver->recorded_settings,
                      .seed = settings->seed,
                      .columns = columns_of(settings),
                      .totals_only = settings->record_none};
    bool solved = search_space(solver, space, header, writer);
    if (domain->close)
        domain->close(space);
    else
        free(space);
    return solved;
}

bool solver_solve(struct solver *solver, const struct problem_batch *batch, tsb_writer *writer,
                  const struct job *job)
{
    const struct search_settings *settings = solver->settings;
    solver->workspace.job = job;
    solver->workspace.share = settings->memory_budget / 8 / (job ? settings->threads : 1);
    solver->visits = 0;
    solver->interrupted = false;
    for (size_t i = 0; i < batch->count && !solver->interrupted; i++) {
        /* Another thread's failure is not this problem's. */
        if (!solve_problem(solver, batch->preparation, batch->problems[i], writer))
            return failed_on_this_thread() && fail_in("%s", batch->problems[i]->name);
    }
    workspace_trim(&solver->workspace);
    return true;
}
