#include "solve/preparation.h"

#include "base/memory.h"
#include "domains/kinds.h"
#include "search/algorithms.h"

#include <stdlib.h>
#include <string.h>

static const char *pack_text(char **end, const char *text)
{
    char *copy = *end;
    *end = stpcpy(copy, text) + 1;
    return copy;
}

tsb_problem *copy_problem(const tsb_problem *problem, bool with_asset)
{
    tsb_fields fields = problem->fields;
    size_t header = sizeof *problem + fields.count * sizeof *fields.items;
    size_t asset_at = header + -header % _Alignof(max_align_t);
    size_t asset_size = with_asset ? problem->asset.size : 0;
    size_t size = asset_at + asset_size + strlen(problem->domain) + strlen(problem->name) + 2;
    for (size_t i = 0; i < fields.count; i++)
        size += strlen(fields.items[i].name) + strlen(fields.items[i].value) + 2;
    tsb_problem *copy = allocate(1, size);
    if (!copy)
        return NULL;

    tsb_field *items = (tsb_field *)(copy + 1);
    char *end = (char *)copy + asset_at + asset_size;
    *copy = *problem;
    if (asset_size > 0)
        copy->asset.bytes = memcpy((char *)copy + asset_at, problem->asset.bytes, asset_size);
    copy->domain = pack_text(&end, problem->domain);
    copy->name = pack_text(&end, problem->name);
    copy->fields.items = items;
    for (size_t i = 0; i < fields.count; i++) {
        items[i].name = pack_text(&end, fields.items[i].name);
        items[i].value = pack_text(&end, fields.items[i].value);
    }
    return copy;
}

static const struct domain *find_domain(const char *name)
{
    for (const struct problem_kind *const *kind = problem_kinds; *kind; kind++)
        if ((*kind)->domain && strcmp((*kind)->domain->name, name) == 0)
            return (*kind)->domain;
    if (find_problem_kind(name))
        record_failure("%s problems are trees to evaluate, not to search; use ts-evaltree", name);
    else
        record_failure("unknown kind of problem '%s'; ts-solve --list shows the kinds", name);
    return NULL;
}

/* Its position in the domain's list, or that of the list's end. */
static size_t find_heuristic(const struct domain *domain, const tsb_problem *problem,
                             const struct search_settings *settings)
{
    const char *name = settings->heuristic;
    if (!name && domain->default_heuristic)
        name = domain->default_heuristic(problem, settings->algorithm->climbs);
    size_t at = 0;
    while (name && domain->heuristics[at].name && strcmp(domain->heuristics[at].name, name) != 0)
        at++;
    return at;
}

static bool refuse_heuristic(const struct domain *domain, const char *name)
{
    struct buffer names = {0};
    for (const struct heuristic *known = domain->heuristics; known->name; known++)
        buffer_printf(&names, "%s%s", names.size ? ", " : "", known->name);
    record_failure("%s problems have no heuristic '%s'; choose from %s", domain->name, name,
                   buffer_text(&names));
    buffer_free(&names);
    return false;
}

static bool fill(struct preparation *preparation, const tsb_problem *problem,
                 const struct search_settings *settings)
{
    const struct domain *domain = find_domain(problem->domain);
    if (!domain)
        return false;
    struct request *request = &preparation->request;
    preparation->domain = domain;
    *request = (struct request){.heuristic = find_heuristic(domain, problem, settings),
                                .local = settings->algorithm->climbs,
                                .threads = (unsigned)settings->threads};
    if (domain->local_only && !request->local)
        return fail("%s problems are for local search; use --hill steepest, stochastic or first",
                    domain->name);
    if (!domain->heuristics[request->heuristic].name)
        return refuse_heuristic(domain, settings->heuristic);
    request->problem = copy_problem(problem, true);
    if (request->problem && domain->prepare)
        preparation->shared = domain->prepare(request);
    return request->problem && (preparation->shared || !domain->prepare);
}

struct preparation *prepare_for(const tsb_problem *problem, const struct search_settings *settings)
{
    struct preparation *preparation = allocate(1, sizeof *preparation);
    if (preparation && fill(preparation, problem, settings))
        return preparation;
    preparation_free(preparation);
    return NULL;
}

static bool agree_in(const tsb_problem *a, const tsb_problem *b, const char *field)
{
    const char *of_a = tsb_field_value(a->fields, field), *of_b = tsb_field_value(b->fields, field);
    return of_a && of_b ? strcmp(of_a, of_b) == 0 : of_a == of_b;
}

bool preparation_serves(const struct preparation *preparation, const tsb_problem *problem,
                        const struct search_settings *settings)
{
    if (!preparation)
        return false;
    const struct domain *domain = preparation->domain;
    const tsb_problem *first = preparation->request.problem;
    if (strcmp(first->domain, problem->domain) != 0 || first->asset.size != problem->asset.size ||
        first->asset.digest != problem->asset.digest)
        return false;
    for (const char *const *field = domain->shared_fields; field && *field; field++)
        if (!agree_in(first, problem, *field))
            return false;
    return find_heuristic(domain, problem, settings) == preparation->request.heuristic;
}

struct preparation *preparation_share(struct preparation *preparation)
{
    preparation->other_holders++;
    return preparation;
}

void preparation_free(struct preparation *preparation)
{
    if (!preparation || preparation->other_holders-- > 0)
        return;
    if (preparation->shared)
        preparation->domain->release(preparation->shared);
    free((void *)preparation->request.problem);
    free(preparation);
}
