#include "analysis/pool.h"

#include "base/memory.h"

#include <stdlib.h>
#include <string.h>

struct pool *pool_for(struct pools *pools, const char *method)
{
    size_t number;
    if (!RESERVE(pools->items, pools->capacity, pools->count + 1) ||
        !dictionary_add(&pools->methods, method, &number))
        return NULL;
    if (number == MAX_POOLS) {
        record_failure("there are more than %d methods to pool; give runs of one method the same "
                       "--label",
                       MAX_POOLS);
        return NULL;
    }
    if (number == pools->count)
        pools->items[pools->count++].report = pools->model;
    return &pools->items[number];
}

bool pool_admit(struct pool *pool, struct slice slice, const char *commands)
{
    struct report *report = &pool->report;
    if (status_runs(&report->status) && !slice.cuts != !report->slice.cuts)
        return fail("filtered runs cannot be added to whole ones; filter them all alike, or keep "
                    "them in separate tables");
    if (status_runs(&report->status) && strcmp(slice.depths, report->slice.depths) != 0)
        return fail("runs that were filtered to different depths cannot be added; filter them all "
                    "alike, or keep them in separate tables");
    slice.cuts |= report->slice.cuts;
    report->slice = slice;
    return report_add_commands(report, commands);
}

bool pool_report(struct pools *pools, struct pool *pool, const char *method)
{
    struct report *report = &pool->report;
    struct buffer coverage = {0};
    report->method = method;
    report->status.partial = coverage_is_partial(&pools->coverage, method);
    tsb_field field = coverage_field(&pools->coverage, method, &coverage);
    report_text(report, field.name, field.value);
    bool done = !coverage.failed && pool->analysis->kind->report(pool->analysis, report);
    report_reset(report);
    buffer_free(&coverage);
    return done;
}

bool pools_report(struct pools *pools)
{
    bool done = true;
    for (size_t i = 0; done && i < pools->count; i++) {
        const char *method = dictionary_text(&pools->methods, i);
        char *label =
            pools->count > 1 && *method ? format_text("all/%s", method) : copy_text("all");
        pools->items[i].report.label = label;
        done = label && pool_report(pools, &pools->items[i], method);
        free(label);
    }
    return done;
}

void pools_free(struct pools *pools)
{
    for (size_t i = 0; i < pools->count; i++) {
        if (pools->items[i].analysis)
            pools->items[i].analysis->kind->free(pools->items[i].analysis);
        report_free(&pools->items[i].report);
    }
    free(pools->items);
    dictionary_free(&pools->methods);
    coverage_free(&pools->coverage);
    *pools = (struct pools){.model = pools->model};
}
