#include "writing/writer.h"

#include "container/records.h"

#include <math.h>
#include <stdlib.h>

static bool is_valid_run(tsb_writer *writer, const tsb_run *run)
{
    if (run->extras.count > TSB_MAX_EXTRAS)
        return tsb_writer_fail(writer, TSB_ERR_LIMIT,
                               "a run has %zu extra columns; the limit is %u", run->extras.count,
                               TSB_MAX_EXTRAS);
    if (run->search > TSB_SEARCH_LEARNING || run->columns > TSB_ALL_COLUMNS)
        return tsb_writer_fail(writer, TSB_ERR_USAGE, "a run's search or columns are out of range");
    for (size_t i = 0; i < run->extras.count; i++)
        if ((unsigned)tsb_extra_type(run, i) > TSB_TEXT)
            return tsb_writer_fail(writer, TSB_ERR_USAGE, "extra %zu has no valid type", i);
    return tsb_list_fits(writer, run->problem.fields.count) &&
           tsb_list_fits(writer, run->settings.count) && tsb_list_fits(writer, run->actions.count);
}

static tsb_status begin_run(tsb_writer *writer, tsb_run run)
{
    if (!tsb_holds_kind(writer, TSB_TRACES, "tsb_begin_run") || !is_valid_run(writer, &run) ||
        !tsb_output_is_ours(&writer->queue.output) || !tsb_post_asset(writer, run.problem.asset))
        return tsb_writer_status(writer);
    run.columns &= ~(unsigned)TSB_EXTRAS;
    run.columns |= TSB_DEPTH | TSB_OUTCOME | (run.extras.count ? TSB_EXTRAS : 0U);
    writer->run = (struct run_progress){
        .columns = run.columns,
        .extras = tsb_extra_types_of(&run),
        .is_typed = run.extra_types || run.extras_change,
        .extras_change = run.extras_change,
        .totals_only = run.totals_only,
        .posted_actions = run.actions.count,
        .totals.cost = NAN,
    };
    forget_parents(&writer->implied, NULL, NULL);
    writer->open_visits.size = 0;
    tsb_put_run(tsb_new_record(writer), &run);
    if (tsb_post_packed(writer, RECORD_RUN, &writer->record) && tsb_open_stage(writer))
        writer->place = IN_RUN;
    return writer->status;
}

tsb_status tsb_begin_sized_run(tsb_writer *writer, const tsb_run *run, size_t size)
{
    tsb_run whole = {0};
    memcpy(&whole, run, size < sizeof whole ? size : sizeof whole);
    return begin_run(writer, whole);
}

/* For programs compiled before the header passed the size. */
tsb_status(tsb_begin_run)(tsb_writer *writer, const tsb_run *run)
{
    return tsb_begin_sized_run(writer, run, offsetof(tsb_run, extra_types));
}

static bool may_set_extra(tsb_writer *writer, size_t position, tsb_type type)
{
    const struct run_progress *run = &writer->run;
    if (!run->extras_change)
        return tsb_writer_fail(writer, TSB_ERR_USAGE,
                               "tsb_set_extra needs a run with extras_change");
    if (position >= TSB_MAX_EXTRAS)
        return tsb_writer_fail(writer, TSB_ERR_LIMIT, "a run has more than %u extra columns",
                               TSB_MAX_EXTRAS);
    return (position <= run->extras.count && (unsigned)type <= TSB_TEXT &&
            (position == run->extras.count || type >= extra_type(&run->extras, position))) ||
           tsb_writer_fail(writer, TSB_ERR_USAGE,
                           "tsb_set_extra can only add an extra or widen one");
}

tsb_status tsb_set_extra(tsb_writer *writer, size_t position, const char *name, tsb_type type)
{
    struct run_progress *run = &writer->run;
    if (!tsb_takes_events(writer, __func__) || !may_set_extra(writer, position, type) ||
        !tsb_post_events(writer))
        return writer->status;
    tsb_column column = {position < run->extras.count ? "" : name, type};
    tsb_set_extra_type(&run->extras, position, type);
    run->columns |= TSB_EXTRAS;
    tsb_put_extra_change(tsb_new_record(writer), position, column);
    if (tsb_post(writer, RECORD_EXTRA, &writer->record))
        tsb_open_stage(writer);
    return writer->status;
}

bool tsb_gain_column(tsb_writer *writer, enum column column)
{
    if (!tsb_post_events(writer))
        return false;
    writer->run.columns |= 1U << column;
    tsb_put_extra_change(tsb_new_record(writer), TSB_MAX_EXTRAS + column, (tsb_column){0});
    return tsb_post(writer, RECORD_EXTRA, &writer->record) && tsb_open_stage(writer);
}

bool tsb_post_action_names(tsb_writer *writer)
{
    struct run_progress *run = &writer->run;
    if (!run->unposted_actions)
        return true;
    struct bytes *contents = tsb_new_record(writer);
    tsb_put_uint(contents, run->posted_actions);
    tsb_put_bytes(contents, writer->action_names.bytes, writer->action_names.size);
    run->posted_actions += run->unposted_actions;
    writer->action_names.size = run->unposted_actions = 0;
    return tsb_post_packed(writer, RECORD_ACTIONS, contents);
}

tsb_status tsb_name_action(tsb_writer *writer, const char *name)
{
    enum { NAMES_BYTES = 256 << 10 };
    if (!tsb_within_run(writer, __func__))
        return writer->status;
    /* It is checked first, so that a name that is refused is not written with the events. */
    size_t cost = action_name_cost(name ? name : "");
    if (cost > largest_record(RECORD_ACTIONS) - 2 * NAMES_BYTES ||
        (writer->run.action_bytes += cost) > MOST_ACTION_BYTES) {
        tsb_writer_fail(writer, TSB_ERR_LIMIT,
                        "an action's name is too long, or a run's take more than %d MiB",
                        MOST_ACTION_BYTES >> 20);
        return writer->status;
    }
    tsb_put_text(&writer->action_names, name);
    writer->run.unposted_actions++;
    if (writer->action_names.failed)
        tsb_writer_out_of_memory(writer);
    else if (writer->action_names.size >= NAMES_BYTES)
        tsb_post_action_names(writer);
    return writer->status;
}

tsb_status tsb_begin_iteration(tsb_writer *writer, const tsb_iteration *iteration)
{
    struct run_progress *run = &writer->run;
    if (!tsb_within_run(writer, __func__) || !tsb_post_events(writer))
        return writer->status;
    tsb_iteration next = {iteration->threshold, run->next_iteration, run->next_visit};
    if (iteration->index > next.index)
        next.index = iteration->index;
    if (iteration->first_visit > next.first_visit && (run->totals_only || run->columns & TSB_VISIT))
        next.first_visit = iteration->first_visit;
    if (next.index > TSB_MAX_COUNT || next.first_visit > TSB_MAX_COUNT)
        tsb_writer_fail(writer, TSB_ERR_LIMIT, "an iteration's numbers are over the limit of 2^62");
    run->next_iteration = next.index + 1;
    run->next_visit = next.first_visit;
    run->totals.iterations++;
    tsb_put_iteration(tsb_new_record(writer), &next);
    tsb_post(writer, RECORD_ITERATION, &writer->record);
    return writer->status;
}

tsb_status tsb_write_solution(tsb_writer *writer, const tsb_solution *solution)
{
    if (!tsb_within_run(writer, __func__) || !tsb_post_events(writer))
        return writer->status;
    if (solution->count && !solution->path) {
        tsb_writer_fail(writer, TSB_ERR_USAGE, "a solution has a count but no path");
        return writer->status;
    }
    tsb_result *totals = &writer->run.totals;
    totals->cost = solution->cost;
    totals->has_length = solution->count > 0;
    totals->length = solution->count - totals->has_length;

    struct bytes path = {0}, *payload = tsb_new_record(writer);
    tsb_put_solution(payload, solution);
    tsb_put_path(&path, solution);
    if (path.failed)
        tsb_writer_out_of_memory(writer);
    else if (tsb_pack_into(writer, RECORD_SOLUTION, payload, path.bytes, path.size))
        tsb_post(writer, RECORD_SOLUTION, payload);
    tsb_release(path.bytes);
    return writer->status;
}

tsb_status tsb_end_run(tsb_writer *writer, const tsb_result *result)
{
    if (!tsb_within_run(writer, __func__) || !tsb_post_events(writer))
        return writer->status;
    if (result->ending >= TSB_ENDING_COUNT)
        tsb_writer_fail(writer, TSB_ERR_USAGE, "a run's ending is out of range");
    const tsb_result *counted = &writer->run.totals;
    tsb_result complete = *result;
    if (!writer->run.totals_only) {
        complete.visits = counted->visits;
        complete.expanded = counted->expanded;
        complete.max_depth = counted->max_depth;
    }
    complete.iterations = counted->iterations ? counted->iterations : complete.visits > 0;
    complete.cost = counted->cost;
    complete.has_length = counted->has_length;
    complete.length = counted->length;
    writer->place = BETWEEN_ITEMS;
    writer->stage.room = writer->stage.wider_room = 0;
    tsb_put_result(tsb_new_record(writer), &complete);
    tsb_post(writer, RECORD_RESULT, &writer->record);
    return writer->status;
}
