/* The cost of each trial of a real-time search, a curve for each run. The trace is turned into the
 * rows of a table, so that many runs become bands as they do in any chart. */
#include "plot/chart.h"

#include "base/memory.h"
#include "base/text.h"
#include "scan/history.h"

#include <math.h>
#include <stdlib.h>

static const struct reading READING = {"trial", {"cost"}, .thin = true};

static const tsb_column COLUMNS[] = {{"run", TSB_TEXT},
                                     {"method", TSB_TEXT},
                                     {"status", TSB_TEXT},
                                     {"trial", TSB_REAL},
                                     {"cost", TSB_REAL}};
static const tsb_table TABLE = {"trials", COLUMNS, .column_count = COUNT_OF(COLUMNS)};

struct trial {
    double index, cost; /* NaN if it did not arrive */
    bool is_reported;   /* as a solution, which outranks a goal's g */
};

struct trials {
    struct dataset dataset;
    struct trial *of_run; /* held until the run's status is known */
    size_t count, capacity;
    size_t runs, unfinished;
    bool reads_goals;
};

static void *start(const struct plot_settings *settings)
{
    struct trials *trials = allocate(1, sizeof *trials);
    if (trials)
        trials->dataset = (struct dataset){&READING, .settings = settings};
    return trials;
}

/* A log may report only its best walk as a solution, so the last goal of each trial counts too. */
static void add_goals(struct trial *trial, const tsb_batch *batch)
{
    for (size_t i = 0; !trial->is_reported && batch->g && i < batch->count; i++)
        if (batch->outcome[i] == TSB_GOAL)
            trial->cost = batch->g[i];
}

static bool add_rows(struct trials *trials, const tsb_item *item)
{
    struct run_status status = status_of_run(item->run, item->result);
    struct buffer method = {0};
    char words[STATUS_ROOM];
    tsb_value row[COUNT_OF(COLUMNS)] = {{.text = item->run->label},
                                        {.text = run_method(item->run, item->commands, &method)},
                                        {.text = status_text(&status, words)}};
    bool done = row[1].text &&
                (trials->runs++ ||
                 dataset_add(&trials->dataset, &(tsb_item){TSB_ITEM_TABLE, .table = &TABLE}));
    for (const struct trial *at = trials->of_run; done && at < trials->of_run + trials->count;
         at++) {
        row[3].real = at->index;
        row[4].real = at->cost;
        trials->unfinished += isnan(at->cost) != 0;
        done =
            isnan(at->cost) ||
            dataset_add(&trials->dataset, &(tsb_item){TSB_ITEM_ROW, .table = &TABLE, .row = row});
    }
    buffer_free(&method);
    return done;
}

static bool add(void *state, const tsb_item *item)
{
    struct trials *trials = state;
    struct trial *latest = trials->count ? &trials->of_run[trials->count - 1] : NULL;
    if (item->type == TSB_ITEM_RUN) {
        trials->count = 0;
        trials->reads_goals = !is_own_search(item->commands);
    } else if (item->type == TSB_ITEM_ITERATION) {
        if (!RESERVE(trials->of_run, trials->capacity, trials->count + 1))
            return false;
        trials->of_run[trials->count++] =
            (struct trial){(double)item->iteration->index, .cost = NAN};
    } else if (item->type == TSB_ITEM_EVENTS && latest && trials->reads_goals) {
        add_goals(latest, item->batch);
    } else if (item->type == TSB_ITEM_SOLUTION && latest && !isnan(item->solution->cost)) {
        *latest = (struct trial){latest->index, item->solution->cost, .is_reported = true};
    }
    return item->type != TSB_ITEM_RESULT || add_rows(trials, item);
}

static bool draw(void *state, struct page *page)
{
    struct trials *trials = state;
    if (!dataset_finish(&trials->dataset))
        return false;
    if (!trials->dataset.count)
        return fail("no trial reached a goal at a known cost; try --kind climbs or time");
    if (trials->unfinished)
        page_warn(page, "%zu trial%s left out, for lack of a goal with a recorded cost",
                  trials->unfinished, trials->unfinished == 1 ? " is" : "s are");
    page->x = (struct axis){.title = "trial", .whole = true};
    page->y = (struct axis){.title = "cost of the trial"};
    return draw_chart(&(struct chart){&trials->dataset, page, .arrangement = ONE_PANEL});
}

static void release(void *state)
{
    struct trials *trials = state;
    dataset_free(&trials->dataset);
    free(trials->of_run);
    free(trials);
}

static bool suits(const tsb_run *run)
{
    return run->search == TSB_SEARCH_LEARNING;
}

/* One trial would be one point. */
static bool is_outgrown(const void *state, const tsb_item *item)
{
    const struct trials *trials = state;
    size_t arrivals = 0;
    for (size_t i = 0; item->type == TSB_ITEM_RESULT && i < trials->count; i++)
        arrivals += isnan(trials->of_run[i].cost) == 0;
    return !suits(item->run) || (item->type == TSB_ITEM_RESULT && !trials->runs && arrivals < 2);
}

const struct figure trials_figure = {"trials", "cost by trial (the default for real-time search)",
                                     CHART_OPTIONS,
                                     .trace = {TSB_OUTCOME | TSB_G, start, add, draw, release,
                                               .suits = suits, .is_outgrown = is_outgrown}};
