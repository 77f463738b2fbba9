#include "plot/experiment_reader.h"

#include "base/memory.h"
#include "base/text.h"

#include <string.h>

enum { FEW_RUNS = 12, MOST_QUOTED_WORDS = 3 };

/* The columns of ts-stat that measure effort. The first that a table has is the default. */
static const struct {
    const char *column, *title;
} EFFORTS[] = {
    {"expanded", "nodes expanded"}, {"generated", "nodes generated"}, {"visits", "nodes visited"}};

static const char *effort_of(const struct plot_settings *settings, const tsb_table *table)
{
    const char *effort = settings->query.of[QUERY_Y];
    for (size_t i = 0; !effort && i < COUNT_OF(EFFORTS); i++)
        effort = table_has(table, EFFORTS[i].column) ? EFFORTS[i].column : NULL;
    return effort;
}

/* Any table can give a box plot, so that kind alone does not make it a table of runs. */
static bool fits(const struct plot_settings *settings, const tsb_item *item)
{
    if (item->type != TSB_ITEM_TABLE)
        return false;
    const tsb_table *table = item->table;
    bool is_asked_for = settings->kind && strcmp(settings->kind, "box") != 0;
    bool has_instances =
        settings->query.of[QUERY_INSTANCE] || instance_column(table->columns, table->column_count);
    return effort_of(settings, table) && (is_asked_for || has_instances);
}

static void *start(const struct plot_settings *settings, const tsb_item *item)
{
    struct query_texts texts = settings->query;
    texts.of[QUERY_X] = NULL;
    texts.of[QUERY_Y] = effort_of(settings, item->table);
    struct experiment *experiment = experiment_new(&texts);
    for (enum query_part part = 0; experiment && part < QUERY_PARTS; part++)
        experiment->has_own_query |= settings->query.of[part] != NULL;
    return experiment;
}

static bool add(void *data, struct input *input, const tsb_item *item)
{
    (void)input;
    return experiment_add(data, item);
}

static bool finish(void *data)
{
    return experiment_finish(data);
}

static void release(void *data)
{
    experiment_free(data);
}

const struct row_reader experiment_reader = {fits, start, add, finish, release};

bool has_many_instances(const struct experiment *experiment)
{
    size_t rows = experiment->run_count + experiment->repeats;
    return rows > FEW_RUNS && rows >= 2 * experiment->method_count &&
           (experiment->has_own_query || !experiment_is_by_length(experiment));
}

static void note_set_aside(struct page *page, const struct experiment *experiment)
{
    static const char *const REASONS[ASIDE_REASONS] = {[ASIDE_DAMAGED] = "the file was damaged",
                                                       [ASIDE_FILTERED] =
                                                           "a filter removed part of the effort",
                                                       [ASIDE_UNKNOWN] = "the outcome is unknown",
                                                       [ASIDE_NO_EFFORT] = "the effort is missing"};
    for (size_t i = 0; i < ASIDE_REASONS; i++)
        if (experiment->set_aside[i])
            page_warn(page, "%zu run%s left out: %s", experiment->set_aside[i],
                      plural(experiment->set_aside[i]), REASONS[i]);
}

static void note_outcomes(struct page *page, const struct experiment *experiment)
{
    const struct dictionary *words = &experiment->foreign_outcomes;
    struct buffer list = {0};
    for (size_t i = 0; i < words->count && i < MOST_QUOTED_WORDS; i++)
        buffer_printf(&list, "%s\"%.30s\"", i ? ", " : "", dictionary_text(words, i));
    if (words->count)
        page_warn(page, "counted as unsolved: %s%s", buffer_text(&list),
                  words->count > MOST_QUOTED_WORDS ? " and others" : "");
    buffer_free(&list);
    if (experiment->lacks_outcomes)
        page_warn(page, "the table has no outcomes, so each run counts as solved");
}

bool explain_experiment(struct page *page, const struct experiment *experiment, bool needs_solved)
{
    if (page->settings->query.of[QUERY_WHERE])
        page_notef(page, "only where %s", page->settings->query.of[QUERY_WHERE]);
    note_set_aside(page, experiment);
    note_outcomes(page, experiment);
    if (experiment->repeats)
        page_warn(page, "%zu repeated run%s joined with the first, by the median effort",
                  experiment->repeats, plural(experiment->repeats));
    const char *causes = buffer_text(&page->notices), *separator = *causes ? "; " : "";
    if (!experiment->run_count)
        return fail("there is no run to draw%s%s", separator, causes);
    return experiment->solved || !needs_solved ||
           fail("no run has the outcome \"solved\", so no effort can be compared%s%s", separator,
                causes);
}

bool effort_axis(const struct experiment *experiment, enum scale asked, struct axis *axis)
{
    const struct experiment_run *runs = experiment->runs, *end = runs + experiment->run_count;
    *axis = (struct axis){.title = row_query_title(&experiment->query, QUERY_Y), .whole = true};
    for (size_t i = 0; i < COUNT_OF(EFFORTS); i++)
        axis->title = strcmp(axis->title, EFFORTS[i].column) == 0 ? EFFORTS[i].title : axis->title;
    double least = HUGE_VAL;
    for (const struct experiment_run *run = runs; run < end; run++) {
        least = fmin(least, run->effort);
        axis->whole &= run->effort == floor(run->effort);
    }
    axis->log = is_log_scale(asked, least >= 0);
    axis->has_zero = axis->log && least == 0;
    for (const struct experiment_run *run = runs; run < end; run++)
        axis_include(axis, run->effort);
    return !axis->log || least >= 0 ||
           fail("a log scale has no place for an effort of %g; use a linear one", least);
}
