#include "subtrees/profile.h"

#include "base/memory.h"
#include "cli/input.h"
#include "cli/output.h"
#include "cli/table.h"
#include "scan/history.h"
#include "scan/method.h"
#include "tree/implied_fold.h"
#include "tree/run_fold.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { OWN_COLUMNS = 7, MOST_COLUMNS = OWN_COLUMNS + MOST_SUMS + 3 };

struct profile {
    struct tool *tool;
    struct profile_settings *settings;
    struct input *input;
    tsb_column columns[MOST_COLUMNS];
    size_t column_count;
    char *sum_names[MOST_SUMS];

    tsb_item item;
    struct subtrees tree;
    struct buffer path, frame;

    /* The sums are those of the expressions, and then the seconds. */
    struct event_expressions expressions;
    size_t sum_count;
    double *weights, late[MOST_SUMS + 1];
    bool is_timed;
    double last_time; /* of the visit before the batch */
};

/* ---- What each visit adds to the sums ---- */

static double weight_of(double value)
{
    return isnan(value) ? EMPTY_SUM : value + 0.0;
}

/* A visit lasts until the next, so a batch's last is charged with the batch after. */
static void weigh_times(struct profile *profile, const tsb_batch *batch)
{
    size_t sum = profile->sum_count - 1;
    double *weights = profile->weights + sum * TSB_BATCH_EVENTS;
    for (size_t row = 0; row < batch->count; row++)
        weights[row] = profile->is_timed && row + 1 < batch->count
                           ? weight_of(batch->time[row + 1] - batch->time[row])
                           : EMPTY_SUM;
    if (profile->is_timed && batch->count) {
        profile->late[sum] = weight_of(batch->time[0] - profile->last_time);
        profile->last_time = batch->time[batch->count - 1];
    }
}

static bool weigh(void *context, struct weighted_batch *visits, bool starts)
{
    struct profile *profile = context;
    const tsb_batch *batch = visits->batch;
    const tsb_item item = {.run = profile->item.run,
                           .iteration = &(tsb_iteration){.index = visits->iteration},
                           .batch = batch};
    if (starts)
        profile->last_time = NAN;
    if ((starts && !event_expressions_bind(&profile->expressions, item.run)) ||
        !event_expressions_load(&profile->expressions, &item))
        return false;
    for (size_t sum = 0; sum < profile->sum_count; sum++)
        profile->late[sum] = EMPTY_SUM;
    for (size_t sum = 0; sum < profile->settings->sum_count; sum++) {
        const tsb_vector *values = expression_evaluate(&profile->settings->sums[sum], batch->count);
        if (!values)
            return false;
        for (size_t row = 0; row < batch->count; row++)
            profile->weights[sum * TSB_BATCH_EVENTS + row] =
                weight_of(value_as_real(values->type, tsb_vector_value(values, row)));
    }
    if (profile->settings->seconds)
        weigh_times(profile, batch);
    visits->weights = profile->weights;
    visits->late = profile->late;
    return true;
}

/* Across a gap, the time until the next visit is not the visit's own. */
static bool can_time(const tsb_item *item)
{
    const tsb_run *run = item->run;
    unsigned gaps =
        slice_of(run->filtered, item->commands).cuts & ~(unsigned)(CUT_ITERATIONS | CUT_VISITS);
    if (!(run->columns & TSB_TIME))
        notice("run %s has no times, so its seconds are NA; record a column called time",
               run->label);
    else if (gaps)
        notice("run %s has gaps, so its seconds are NA; give the whole trace", run->label);
    return run->columns & TSB_TIME && !gaps;
}

static bool bind_sums(struct profile *profile)
{
    const struct profile_settings *settings = profile->settings;
    if (!input_bind(profile->input, &profile->item, &profile->expressions))
        return false;
    for (size_t sum = 0; sum < settings->sum_count; sum++)
        if (settings->sums[sum].type == TSB_TEXT)
            return fail("--sum %s: only numbers can be added, and this is text",
                        settings->sums[sum].text);
    profile->is_timed = settings->seconds && can_time(&profile->item);
    return true;
}

/* ---- Reading a run ---- */

static bool fold_by_seeking(struct profile *profile, unsigned select)
{
    const tsb_outline *outline = input_outline(profile->input);
    if (!outline)
        return false;
    const struct run_source source = {input_reader(profile->input),
                                      profile->item.run,
                                      outline->result->visits,
                                      input_name(profile->input),
                                      select,
                                      weigh,
                                      profile};
    return (profile->settings->by_path ? subtrees_by_path : subtrees_of_run)(&profile->tree,
                                                                             &source);
}

/* Goes on to the run's result, and folds whatever visits are selected. */
static bool read_on(struct profile *profile, unsigned select)
{
    struct implied_fold fold = {.may_start_again = tsb_can_seek(input_reader(profile->input))};
    const tsb_item *item = &profile->item;
    bool done = true;
    input_select(profile->input, select);
    while (done && item->type != TSB_ITEM_RESULT) {
        done = input_next(profile->input, &profile->item);
        if (done && item->type == TSB_ITEM_EVENTS && !fold.must_start_again) {
            struct weighted_batch visits = {item->batch, .iteration = item->iteration->index};
            done = (!profile->sum_count || weigh(profile, &visits, !profile->tree.visits)) &&
                   implied_fold_add(&fold, &profile->tree, &visits);
            if (fold.must_start_again) {
                subtrees_empty(&profile->tree);
                done = fold_by_seeking(profile, 0);
            }
        }
    }
    implied_fold_free(&fold);
    return done;
}

static bool fold_run(struct profile *profile)
{
    const struct profile_settings *settings = profile->settings;
    const tsb_run *run = profile->item.run;
    struct subtrees *tree = &profile->tree;
    if (!bind_sums(profile) ||
        !subtrees_begin(tree, run->columns, chosen_limits(settings->chosen), profile->sum_count))
        return false;
    unsigned select = profile->expressions.select | (profile->is_timed ? TSB_TIME : 0U);
    tsb_reader_select_extras(input_reader(profile->input), profile->expressions.extras);
    if (!settings->by_path && !(run->columns & TSB_PARENT))
        return read_on(profile, select | TSB_VISIT | TSB_DEPTH | tree->naming);
    return fold_by_seeking(profile, select) && read_on(profile, 0);
}

/* ---- Writing ---- */

static bool name_columns(struct profile *profile)
{
    static const tsb_column own[OWN_COLUMNS] = {{"run", TSB_TEXT},      {"iteration", TSB_INTEGER},
                                                {"visit", TSB_INTEGER}, {"depth", TSB_INTEGER},
                                                {"path", TSB_TEXT},     {"visits", TSB_INTEGER},
                                                {"share", TSB_REAL}};
    const struct profile_settings *settings = profile->settings;
    tsb_column *next = (tsb_column *)memcpy(profile->columns, own, sizeof own) + OWN_COLUMNS;
    for (size_t sum = 0; sum < settings->sum_count; sum++) {
        const struct expression *added = &settings->sums[sum];
        const char *text = expression_is_column(added) ? added->columns->name : added->text;
        if (!(profile->sum_names[sum] = format_text("sum_%s", text)))
            return false;
        for (size_t earlier = 0; earlier < sum; earlier++)
            if (strcmp(profile->sum_names[earlier], profile->sum_names[sum]) == 0)
                return fail("--sum %s is given twice", added->text);
        *next++ = (tsb_column){profile->sum_names[sum], TSB_REAL};
    }
    if (settings->seconds)
        *next++ = (tsb_column){"seconds", TSB_REAL};
    *next++ = (tsb_column){"method", TSB_TEXT};
    *next++ = (tsb_column){"status", TSB_TEXT};
    profile->column_count = (size_t)(next - profile->columns);
    return true;
}

static bool begin_table(struct profile *profile, const char *commands)
{
    const tsb_table table = {"subtrees", profile->columns, .column_count = profile->column_count};
    return profile->settings->folded || table_begin(profile->tool, &table, commands);
}

static bool write_row(struct profile *profile, uint32_t index, const char *path, const char *status)
{
    const struct subtrees *tree = &profile->tree;
    const struct subtree *node = &tree->nodes[index];
    const bool by_path = profile->settings->by_path;
    tsb_value row[MOST_COLUMNS] = {text_value(profile->item.run->label),
                                   by_path ? missing_value() : count_value(node->iteration),
                                   by_path ? missing_value() : count_value(node->visit),
                                   count_value(node->depth),
                                   text_value(path),
                                   count_value(node->visits),
                                   real_value((double)node->visits / (double)tree->visits)};
    tsb_value *next = row + OWN_COLUMNS;
    for (size_t sum = 0; sum < tree->sum_count; sum++) {
        double total = sums_of(tree, index)[sum];
        *next++ = total == 0 && signbit(total) ? missing_value() : real_value(total);
    }
    *next++ = text_value(input_method(profile->input));
    *next = text_value(status);
    return table_row(profile->tool, row);
}

/* The run's label is the outermost frame. */
static bool write_stack(struct profile *profile, const char *path, uint64_t visits)
{
    struct buffer *frame = &profile->frame;
    frame->size = 0;
    append_step(frame, *profile->item.run->label ? profile->item.run->label : "run");
    return !visits || (output_printf(profile->tool, "%s%s%s %" PRIu64 "\n", buffer_text(frame),
                                     *path ? ";" : "", path, visits) &&
                       !frame->failed);
}

static bool write_run(struct profile *profile)
{
    const struct subtrees *tree = &profile->tree;
    const tsb_item *item = &profile->item;
    const bool folded = profile->settings->folded;
    struct run_status ending = status_of_run(item->run, item->result);
    char status[STATUS_ROOM];
    status_text(&ending, status);
    uint32_t *order = subtrees_order(tree);
    bool done = order && begin_table(profile, item->commands) &&
                (!folded || write_stack(profile, "", tree->nodes[TOP].own));
    for (size_t i = 0; done && i + 1 < tree->count; i++) {
        const char *path = subtrees_path(tree, order[i], item->run, &profile->path);
        done = path && (folded ? write_stack(profile, path, tree->nodes[order[i]].own)
                               : write_row(profile, order[i], path, status));
    }
    free(order);
    return done;
}

static bool take_runs(struct profile *profile)
{
    for (bool has_runs = false; input_next(profile->input, &profile->item);) {
        if (profile->item.type == TSB_ITEM_END)
            return has_runs || begin_table(profile, input_empty_commands(profile->input));
        if (profile->item.type != TSB_ITEM_RUN)
            continue;
        if (!fold_run(profile) || !subtrees_finish(&profile->tree) || !write_run(profile))
            return false;
        has_runs = true;
    }
    return false;
}

bool profile_runs(struct tool *tool, struct profile_settings *settings)
{
    struct profile profile = {tool, settings, .sum_count = settings->sum_count + settings->seconds};
    if (settings->folded && profile.sum_count)
        return fail("--folded gives only visits; leave out --sum and --seconds");
    if (settings->folded && tool->form != FORM_USUAL)
        return fail("--folded gives no table; leave out --tsv and --binary");
    settings->by_path |= settings->folded;

    bool done = name_columns(&profile) &&
                (profile.weights = allocate(profile.sum_count * TSB_BATCH_EVENTS, sizeof(double)));
    for (size_t sum = 0; done && sum < settings->sum_count; sum++)
        done = event_expressions_add(&profile.expressions, &settings->sums[sum]);
    const struct input_request request = {ACCEPT_TRACES, .needs_visits = true, .needs_depths = true,
                                          .notes_filtered = true};
    done = done && (profile.input = input_open(tool, request)) && take_runs(&profile);

    input_close(profile.input);
    for (size_t sum = 0; sum < settings->sum_count; sum++)
        free(profile.sum_names[sum]);
    free(profile.weights);
    event_expressions_free(&profile.expressions);
    subtrees_free(&profile.tree);
    buffer_free(&profile.path);
    buffer_free(&profile.frame);
    return done;
}
