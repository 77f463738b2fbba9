#include "cli/analysis_driver.h"

#include "analysis/pool.h"
#include "cli/output.h"
#include "cli/table.h"

struct driver {
    const struct analysis_kind *kind;
    const void *settings;
    struct input *input;
    struct pools pools; /* without --pool, there is one, which each run has in turn */
    struct pool *pool;  /* of the current run */
    struct event_expressions expressions;           /* those of its analysis */
    tsb_subset *subset;                             /* for snapshots */
    struct analysis *on_threads[MOST_SCAN_THREADS]; /* for an analysis that can absorb them */
    bool is_binary; /* only then can the table be merged, and need its coverage */
};

static bool prepare(struct driver *driver, const char *method)
{
    struct pool *pool = driver->pool = pool_for(&driver->pools, method);
    return pool && (pool->analysis || (pool->analysis = driver->kind->create(driver->settings)));
}

static uint64_t part_of(const struct driver *driver, const tsb_item *item)
{
    return driver->pools.model.split == SPLIT_ITERATIONS ? item->iteration->index : 0;
}

static bool add_on_thread(void *context, unsigned thread, const tsb_item *item)
{
    struct driver *driver = context;
    struct analysis **own = &driver->on_threads[thread];
    return (*own || (*own = driver->kind->create(driver->settings))) &&
           driver->kind->add(*own, item->batch, part_of(driver, item));
}

static bool absorb_threads(struct driver *driver)
{
    for (size_t i = 0; i < MOST_SCAN_THREADS; i++)
        if (driver->on_threads[i] &&
            !driver->kind->absorb(driver->pool->analysis, driver->on_threads[i]))
            return false;
    return true;
}

/* Finds the columns that the analysis reads in this run, and asks the input for them. */
static bool select_columns(struct driver *driver, struct analysis *analysis, const tsb_item *item)
{
    const tsb_run *run = item->run;
    struct event_expressions *set = &driver->expressions;
    set->count = 0;
    for (size_t i = 0; i < analysis->expression_count; i++)
        if (!event_expressions_add(set, &analysis->expressions[i]))
            return false;
    bool reads_extras = analysis->select & TSB_EXTRAS || event_expressions_need_extras(set, run);
    if ((reads_extras && run->extras_change && !input_outline(driver->input)) ||
        !event_expressions_bind(set, run))
        return false;
    unsigned select = analysis->select | set->select;
    if (!(analysis->select & TSB_EXTRAS))
        select |= TSB_VALUES_ONLY;
    if (!(select & TSB_ALL_COLUMNS))
        select |= TSB_OUTCOME; /* or there would be no batches */
    if (set->uses_parents)
        select &= ~(unsigned)TSB_ANY_ORDER;
    if (select & (TSB_DEPTH | TSB_PARENT) && !run_has_depths(run))
        return fail("it " HAS_NO_DEPTHS);
    if (analysis->cuts && !(select & TSB_ANY_ORDER))
        select |= TSB_VISIT;
    if (driver->pools.model.every)
        select &= ~(unsigned)TSB_ANY_ORDER;
    uint64_t extras = analysis->select & TSB_EXTRAS ? 0 : set->extras;
    const bool is_shared = driver->kind->absorb && select & TSB_ANY_ORDER;
    return input_scan(driver->input, item,
                      &(struct scan_request){select, extras,
                                             .takes_batch = is_shared ? add_on_thread : NULL,
                                             .context = driver});
}

static bool begin_run(struct driver *driver, const tsb_item *item)
{
    if (!prepare(driver, driver->pools.model.pooled ? input_method(driver->input) : ""))
        return false;
    struct slice slice = slice_of(item->run->filtered, item->commands);
    driver->pool->analysis->cuts = slice.cuts;
    return select_columns(driver, driver->pool->analysis, item) &&
           pool_admit(driver->pool, slice, item->commands);
}

/* A batch is passed whole, unless a snapshot ends within it. */
static bool add_visits(struct driver *driver, const tsb_item *item)
{
    struct report *report = &driver->pool->report;
    const tsb_batch *batch = item->batch;
    if (driver->kind->absorb && !batch->depth) { /* the threads have added it */
        report->visits += batch->count;
        return true;
    }
    for (size_t first = 0, count; first < batch->count; first += count) {
        tsb_item visits = *item;
        uint64_t part = part_of(driver, item);
        count = batch->count - first;
        if (report->split == SPLIT_SNAPSHOTS) {
            uint64_t room = report->every - report->visits % report->every;
            part = report->visits / report->every;
            count = count < room ? count : room;
            visits.batch = tsb_subset_range(driver->subset, item->run, batch, first, count);
        }
        if (!event_expressions_load(&driver->expressions, &visits) ||
            !driver->kind->add(driver->pool->analysis, visits.batch, part))
            return false;
        report->visits += driver->pool->analysis->select & TSB_ALL_EVENTS ? 0 : count;
    }
    return true;
}

static bool end_run(struct driver *driver, const tsb_item *item)
{
    struct run_status status = status_of_run(item->run, item->result);
    if (driver->pool->analysis->select & TSB_ALL_EVENTS) /* its batches held more than visits */
        driver->pool->report.visits += item->result->visits;
    tsb_run run = *item->run;
    run.label = input_recorded_label(driver->input);
    return absorb_threads(driver) && status_add(&driver->pool->report.status, &status) &&
           (!driver->is_binary ||
            coverage_add_run(&driver->pools.coverage, &run, item->result->visits,
                             input_method(driver->input), item->commands)) &&
           (!driver->kind->end_run || driver->kind->end_run(driver->pool->analysis, item));
}

static bool gather(struct driver *driver, const tsb_item *item)
{
    switch (item->type) {
    case TSB_ITEM_EVENTS:
        return add_visits(driver, item);
    case TSB_ITEM_SOLUTION:
        return !driver->kind->add_solution ||
               driver->kind->add_solution(driver->pool->analysis, item->solution);
    case TSB_ITEM_RESULT:
        return end_run(driver, item);
    default:
        return true;
    }
}

static bool report_run(struct driver *driver, const char *label)
{
    struct report *report = &driver->pool->report;
    report->label = label;
    report->recorded_label = input_recorded_label(driver->input);
    bool done = pool_report(&driver->pools, driver->pool, input_method(driver->input));
    coverage_free(&driver->pools.coverage);
    return done;
}

/* An input with no runs gives a table with no rows. That makes the header of a text table, and
 * shows ts-merge that an empty shard was done. */
static bool finish(struct driver *driver)
{
    const char *empty = input_empty_commands(driver->input);
    bool has_runs = driver->pools.count > 0;
    if (driver->pools.model.pooled && !pools_report(&driver->pools))
        return false;
    pools_free(&driver->pools);
    return (has_runs && !*empty) ||
           (prepare(driver, "") && pool_admit(driver->pool, (struct slice){0}, empty) &&
            coverage_add_run(&driver->pools.coverage, NULL, 0, "", empty) &&
            pools_report(&driver->pools));
}

/* From its RUN item to its RESULT. */
static bool take_run(struct driver *driver, tsb_item *item)
{
    bool done = begin_run(driver, item);
    while (done && item->type != TSB_ITEM_RESULT) {
        if (!input_next(driver->input, item))
            return false;
        done = gather(driver, item);
    }
    if (!done)
        return fail_in("%s: run %s", input_name(driver->input), item->run->label);
    return driver->pools.model.pooled || report_run(driver, item->run->label);
}

static bool drive(struct driver *driver)
{
    for (tsb_item item; input_next(driver->input, &item);) {
        if (item.type == TSB_ITEM_END)
            return finish(driver);
        if (item.type == TSB_ITEM_STREAM && item.kind != TSB_TRACES)
            return fail("%s is a table, but the first input holds traces; give them apart",
                        input_name(driver->input));
        if (item.type == TSB_ITEM_RUN && !take_run(driver, &item))
            return false;
    }
    return false;
}

bool analyse_input(struct tool *tool, struct input *input, const struct analysis_kind *kind,
                   const void *settings, struct analysis_options common)
{
    struct driver driver = {
        .kind = kind,
        .settings = settings,
        .input = input,
        .is_binary = output_is_binary(tool),
        .pools.model = {.sink = table_sink_of(tool),
                        .shape = &kind->shape,
                        .pooled = common.pool,
                        .every = common.every,
                        .split = common.every          ? SPLIT_SNAPSHOTS
                                 : common.by_iteration ? SPLIT_ITERATIONS
                                                       : SPLIT_NONE},
    };
    if (common.every && !(driver.subset = tsb_subset_new()))
        return fail("out of memory");
    bool done = drive(&driver);
    input_end_scan(input);
    for (size_t i = 0; i < MOST_SCAN_THREADS; i++)
        if (driver.on_threads[i])
            kind->free(driver.on_threads[i]);
    event_expressions_free(&driver.expressions);
    tsb_subset_free(driver.subset);
    pools_free(&driver.pools);
    return done;
}

struct input_request analysis_request(struct analysis_options common)
{
    return (struct input_request){ACCEPT_TRACES, .needs_visits = true, .notes_filtered = true,
                                  .threads = common.threads ? common.threads : EVERY_CORE};
}

bool analyse(struct tool *tool, const struct analysis_kind *kind, const void *settings,
             struct analysis_options common)
{
    if (common.by_iteration && common.every)
        return fail("--by-iteration and --every divide a run in different ways; choose one");
    struct input *input = input_open(tool, analysis_request(common));
    bool done = input && analyse_input(tool, input, kind, settings, common);
    input_close(input);
    return done;
}
