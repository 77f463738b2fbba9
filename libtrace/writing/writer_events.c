/* Events go from the stage or a batch, a chunk at a time, into the block that is being built. */
#include "writing/writer.h"

#include "vectorised.h"

#include <inttypes.h>
#include <math.h>

bool tsb_post_built_block(tsb_writer *writer)
{
    struct block_builder *builder = writer->builder;
    if (!tsb_post_action_names(writer))
        return false;
    writer->builder = NULL;
    if (builder) {
        tsb_mark_late_columns(writer, &builder->header);
        writer->run.posted_events += builder->header.events;
        tsb_post_block(&writer->queue, builder);
    }
    return tsb_post_late_values(writer) && tsb_writer_status(writer) == TSB_OK;
}

/* Calls to the public function cannot be inlined, since a program may put its own in its place. */
static inline uint64_t next_visit(const tsb_writer *writer)
{
    return writer->run.next_visit + writer->stage.visits;
}

/* ---- What is refused ---- */

static size_t text_bytes(const char *text)
{
    return text ? strlen(text) : 0;
}

static size_t extra_text_bytes(const struct extra_types *extras, const tsb_value *values)
{
    size_t bytes = 0;
    for (uint64_t texts = extras->texts; texts; texts &= texts - 1) {
        const tsb_value *value = &values[__builtin_ctzll(texts)];
        bytes += value->missing ? 0 : text_bytes(value->text);
    }
    return bytes;
}

bool tsb_accept_values(tsb_writer *writer, const tsb_event *event, unsigned columns)
{
    size_t state = columns & TSB_STATE ? text_bytes(event->state) : 0;
    size_t others = columns & TSB_EXTRAS ? extra_text_bytes(&writer->run.extras, event->values) : 0;
    if (columns & TSB_OUTCOME && (unsigned)event->outcome >= TSB_OUTCOME_COUNT)
        return tsb_writer_fail(writer, TSB_ERR_USAGE, "an event's outcome is out of range");
    return (state <= TSB_MAX_STATE && others <= TSB_MAX_STATE) ||
           tsb_writer_fail(writer, TSB_ERR_LIMIT, "%s %zu bytes; the limit is %u",
                           state > others ? "a state has" : "an event's texts have",
                           state > others ? state : others, TSB_MAX_STATE);
}

/* Whether the event may be the next. */
static bool accept_event(tsb_writer *writer, const tsb_event *event)
{
    const unsigned columns = writer->run.columns;
    uint64_t next = next_visit(writer), visit = columns & TSB_VISIT ? event->visit : next;
    if (event->depth > TSB_MAX_DEPTH)
        return tsb_writer_fail(writer, TSB_ERR_LIMIT, "an event is deeper than the limit of %u",
                               TSB_MAX_DEPTH);
    if (visit < next || visit > TSB_MAX_COUNT)
        return tsb_writer_fail(writer, TSB_ERR_USAGE,
                               "visit %" PRIu64 " does not follow the visits before it", visit);
    if (columns & TSB_PARENT && event->parent + 1 > visit)
        return tsb_writer_fail(writer, TSB_ERR_USAGE, "a parent is not an earlier visit");
    return tsb_accept_values(writer, event, columns);
}

/* A program that knows only `extras` gives reals, whatever the types. NaN is missing. */
static bool value_from_real(tsb_writer *writer, size_t extra, double real, tsb_value *value)
{
    tsb_type type = extra_type(&writer->run.extras, extra);
    if (type == TSB_REAL)
        *value = (tsb_value){.real = real};
    else if (isnan(real))
        *value = (tsb_value){.missing = true};
    else if (type == TSB_INTEGER && real >= -0x1p63 && real < 0x1p63 && real == trunc(real))
        *value = (tsb_value){.integer = (int64_t)real};
    else
        return tsb_writer_fail(writer, TSB_ERR_USAGE, "extra %zu holds %s, and cannot take %g",
                               extra, type == TSB_TEXT ? "text" : "integers", real);
    return true;
}

bool tsb_complete_event(tsb_writer *writer, const tsb_event *given, unsigned columns,
                        struct complete_event *complete)
{
    const struct run_progress *run = &writer->run;
    /* In any other run, the caller may have been compiled before events had `values`. */
    memcpy(&complete->event, given, run->is_typed ? sizeof *given : offsetof(tsb_event, values));
    if (!(columns & TSB_EXTRAS) || !run->extras.count || (run->is_typed && given->values))
        return true;
    if (!given->extras)
        return tsb_writer_fail(writer, TSB_ERR_USAGE, "an event lacks the run's extra columns");
    for (size_t i = 0; i < run->extras.count; i++)
        if (!value_from_real(writer, i, given->extras[i], &complete->values[i]))
            return false;
    complete->event.values = complete->values;
    return true;
}

/* ---- Chunks ---- */

VECTORISED bool tsb_tally(struct chunk *chunk)
{
    const tsb_batch in = chunk->events;
    uint32_t visits = 0, expanded = 0, deepest_visit = 0, bad_outcomes = 0;
    uint32_t least = UINT32_MAX, most = 0;
    for (size_t i = 0; i < in.count; i++) {
        uint32_t outcome = in.outcome[i], is_visit = tsb_is_visit(outcome);
        uint32_t depth = in.depth[i], visit_depth = depth & -is_visit;
        visits += is_visit;
        expanded += outcome == TSB_EXPANDED;
        bad_outcomes |= outcome >= TSB_OUTCOME_COUNT;
        least = depth < least ? depth : least;
        most = depth > most ? depth : most;
        deepest_visit = visit_depth > deepest_visit ? visit_depth : deepest_visit;
    }
    chunk->visits = visits;
    chunk->expanded = expanded;
    chunk->deepest_visit = deepest_visit;
    chunk->bounds = (struct block_bounds){least, most, TSB_NO_VISIT};
    return !bad_outcomes && most <= TSB_MAX_DEPTH;
}

/* Moves `next` past the chunk. False if its visits are out of order. */
static bool follow_visits(const tsb_writer *writer, struct chunk *chunk, uint64_t *next)
{
    const tsb_batch in = chunk->events;
    /* A block says where it begins, so a gap just before one costs nothing. */
    uint64_t expected = !writer->builder && in.visit[0] > *next ? in.visit[0] : *next;
    bool has_gaps = false, wrong = false;
    for (size_t i = 0; i < in.count; i++) {
        wrong |= (in.visit[i] < expected) | (in.visit[i] > TSB_MAX_COUNT);
        has_gaps |= in.visit[i] != expected;
        expected = in.visit[i] + tsb_is_visit(in.outcome[i]);
    }
    chunk->not_implied |= has_gaps ? TSB_VISIT : 0U;
    *next = expected;
    return !wrong;
}

/* False unless every parent is an earlier visit. */
VECTORISED static bool bound_parents(struct chunk *chunk)
{
    const tsb_batch in = chunk->events;
    uint64_t too_late = 0, least = TSB_NO_VISIT;
    for (size_t i = 0; i < in.count; i++) {
        too_late |= in.parent[i] + 1 > in.visit[i];
        least = in.parent[i] < least ? in.parent[i] : least;
    }
    chunk->bounds.least_parent = least;
    return !too_late;
}

static bool compare_with_implied_parents(tsb_writer *writer, struct chunk *chunk)
{
    uint64_t implied[CHUNK_EVENTS];
    if (!tsb_imply_parents(&writer->implied, &chunk->events, implied))
        return tsb_writer_out_of_memory(writer);
    if (writer->run.has_copies ||
        memcmp(implied, chunk->events.parent, chunk->events.count * sizeof *implied) != 0)
        chunk->not_implied |= TSB_PARENT;
    return true;
}

static bool add_to_block(tsb_writer *writer, const struct chunk *chunk, uint64_t first_visit)
{
    struct run_progress *run = &writer->run;
    for (;;) {
        if (!writer->builder) {
            if (!(writer->builder = tsb_queue_builder(&writer->queue)))
                return tsb_writer_status(writer) == TSB_OK;
            tsb_builder_begin(writer->builder,
                              &(struct block_header){
                                  .encoding = run->opens_visits ? ENCODING_PLAIN : ENCODING_STEPS,
                                  .iteration = current_iteration(run),
                                  .first_visit = first_visit,
                                  .columns = run->columns,
                                  .extras = run->extras,
                              });
        }
        enum builder_answer answer = tsb_builder_add(writer->builder, chunk);
        if (answer != BUILDER_IS_FULL)
            return answer == BUILDER_TOOK_IT || tsb_writer_out_of_memory(writer);
        if (!tsb_post_built_block(writer))
            return false;
    }
}

/* The events have visits and parents only if the run does. False, with nothing changed and no
 * failure, if one of them must be refused. */
static bool take_chunk(tsb_writer *writer, const tsb_batch *events)
{
    struct run_progress *run = &writer->run;
    const tsb_batch in = *events;
    struct chunk chunk = {.events = in};
    uint64_t visits[CHUNK_EVENTS], next = run->next_visit;
    uint64_t first_visit = in.visit ? in.visit[0] : next;
    if (!tsb_tally(&chunk) || (in.visit && !follow_visits(writer, &chunk, &next)))
        return false;
    if (!in.visit) {
        chunk.events.visit = visits;
        for (size_t i = 0; in.parent && i < in.count; i++) {
            visits[i] = next;
            next += tsb_is_visit(in.outcome[i]);
        }
        next = first_visit + chunk.visits;
    }
    if (in.parent && !(bound_parents(&chunk) && compare_with_implied_parents(writer, &chunk)))
        return false;
    run->next_visit = next;
    add_to_totals(run, chunk.visits, chunk.expanded, chunk.deepest_visit);
    return add_to_block(writer, &chunk, first_visit);
}

/* ---- The stage ---- */

bool tsb_open_stage(tsb_writer *writer)
{
    const struct run_progress *run = &writer->run;
    struct stage *stage = &writer->stage;
    bool is_usual = !(run->columns & ~(unsigned)STEP_COLUMNS);
    stage->room = !run->totals_only && is_usual ? CHUNK_EVENTS : 0;
    stage->wider_room = !run->totals_only && !is_usual && !run->extras.texts ? CHUNK_EVENTS : 0;
    return tsb_store_reset(&stage->store, run->columns & (TSB_STATE | TSB_EXTRAS), &run->extras,
                           ALL_EXTRAS, CHUNK_EVENTS) ||
           tsb_writer_out_of_memory(writer);
}

bool tsb_take_stage(tsb_writer *writer)
{
    struct stage *stage = &writer->stage;
    if (stage->store.failed)
        return tsb_writer_out_of_memory(writer);
    if (!stage->count)
        return true;
    const tsb_batch *stored = tsb_store_view(&stage->store, TSB_ALL_COLUMNS, 0, stage->count);
    const tsb_batch events = {
        .count = stage->count,
        .depth = stage->depth,
        .outcome = stage->outcome,
        .visit = writer->run.columns & TSB_VISIT ? stage->visit : NULL,
        .parent = writer->run.columns & TSB_PARENT ? stage->parent : NULL,
        .g = stage->g,
        .h = stage->h,
        .action = stage->action,
        .state = stored->state,
        .time = stage->time,
        .values = stored->values,
    };
    stage->count = stage->visits = 0;
    bool taken = take_chunk(writer, &events);
    tsb_store_clear(&stage->store);
    return taken;
}

bool tsb_post_events(tsb_writer *writer)
{
    return tsb_take_stage(writer) && tsb_post_built_block(writer);
}

bool tsb_takes_events(tsb_writer *writer, const char *call)
{
    return tsb_within_run(writer, call) &&
           (!writer->run.totals_only ||
            tsb_writer_fail(writer, TSB_ERR_USAGE, "%s was called in a run of totals only", call));
}

static inline void stage_usual_event(struct stage *stage, const tsb_event *event)
{
    size_t i = stage->count++;
    stage->visits += tsb_is_visit(event->outcome);
    stage->depth[i] = event->depth;
    stage->action[i] = event->action;
    stage->g[i] = event->g;
    stage->h[i] = event->h;
    stage->outcome[i] = (uint8_t)event->outcome;
}

static inline bool is_in_range(const tsb_event *event)
{
    return event->depth <= TSB_MAX_DEPTH && (unsigned)event->outcome < TSB_OUTCOME_COUNT;
}

/* All but what goes in the store. */
static inline void stage_numbers(tsb_writer *writer, const tsb_event *event, uint64_t visit)
{
    struct stage *stage = &writer->stage;
    stage->visits = visit - writer->run.next_visit;
    stage->visit[stage->count] = visit;
    stage->parent[stage->count] = event->parent;
    stage->time[stage->count] = event->time;
    stage_usual_event(stage, event);
}

__attribute__((noinline)) static tsb_status stage_any_event(tsb_writer *writer,
                                                            const tsb_event *given)
{
    struct stage *stage = &writer->stage;
    struct complete_event complete;
    const tsb_event *event = &complete.event;
    bool full = stage->count == CHUNK_EVENTS || stage->store.texts.size > BLOCK_TEXT_BYTES;
    if (!tsb_takes_events(writer, "tsb_write_event") || (full && !tsb_take_stage(writer)) ||
        !tsb_complete_event(writer, given, TSB_ALL_COLUMNS, &complete) ||
        !accept_event(writer, event))
        return writer->status;
    tsb_store_set(&stage->store, stage->count, event, TSB_ALL_COLUMNS);
    stage_numbers(writer, event,
                  writer->run.columns & TSB_VISIT ? event->visit : next_visit(writer));
    return TSB_OK;
}

/* The rest of stage_wider_event, where calls are needed. */
__attribute__((noinline)) static tsb_status
stage_stored_event(tsb_writer *writer, const tsb_event *event, uint64_t visit)
{
    struct stage *stage = &writer->stage;
    struct event_store *store = &stage->store;
    if (store->columns & TSB_STATE) {
        size_t length = text_bytes(event->state);
        if (length > TSB_MAX_STATE || store->texts.size > BLOCK_TEXT_BYTES)
            return stage_any_event(writer, event);
        ((const char **)store_column(store, COLUMN_STATE))[stage->count] =
            length ? tsb_store_copy_text(store, event->state, length) : NULL;
    }
    if (writer->run.is_typed && store->extras.count) {
        if (!event->values)
            return stage_any_event(writer, event);
        tsb_store_set(store, stage->count, event, TSB_EXTRAS);
    }
    stage_numbers(writer, event, visit);
    return TSB_OK;
}

/* The quick way for a run with further columns. It leaves to stage_any_event whatever must be
 * converted or refused, or needs room made. */
__attribute__((noinline)) static tsb_status stage_wider_event(tsb_writer *writer,
                                                              const tsb_event *event)
{
    const struct run_progress *run = &writer->run;
    struct stage *stage = &writer->stage;
    const size_t at = stage->count;
    uint64_t visit = next_visit(writer);
    if (run->columns & TSB_VISIT) {
        if (event->visit < visit || event->visit > TSB_MAX_COUNT)
            return stage_any_event(writer, event);
        visit = event->visit;
    }
    if (at >= stage->wider_room || !is_in_range(event) ||
        (event->parent + 1 > visit && run->columns & TSB_PARENT))
        return stage_any_event(writer, event);
    if (stage->store.columns) {
        const size_t reals = run->is_typed ? 0 : run->extras.count;
        if (reals && !event->extras)
            return stage_any_event(writer, event);
        for (size_t i = 0; i < reals; i++)
            ((double *)store_column(&stage->store, COLUMN_EXTRAS + i))[at] = event->extras[i];
        if (run->is_typed || run->columns & TSB_STATE)
            return stage_stored_event(writer, event, visit);
    }
    stage_numbers(writer, event, visit);
    return TSB_OK;
}

tsb_status tsb_write_event(tsb_writer *writer, const tsb_event *event)
{
    struct stage *stage = &writer->stage;
    if (stage->count >= stage->room || !is_in_range(event))
        return stage_wider_event(writer, event);
    stage_usual_event(stage, event);
    return TSB_OK;
}

uint64_t tsb_next_visit(const tsb_writer *writer)
{
    return next_visit(writer);
}

/* ---- Batches ---- */

static bool has_extras(const tsb_batch *batch, const struct extra_types *extras, bool as_values)
{
    for (size_t i = 0; i < extras->count; i++)
        if (as_values ? !batch->values[i].reals || batch->values[i].type != extra_type(extras, i)
                      : !batch->extras || !batch->extras[i])
            return false;
    return true;
}

/* The caller's batch as take_chunk needs it, with its extras as `values`. */
static bool complete_batch(tsb_writer *writer, const tsb_batch *given, struct batch_view *view)
{
    const struct run_progress *run = &writer->run;
    /* In any other run, the caller may have been compiled before batches had `values`. */
    bool as_values = run->is_typed && given->values;
    bool whole = has_extras(given, &run->extras, as_values);
    for (size_t column = 0; column < COLUMN_EXTRAS; column++)
        whole &= batch_column(given, column) || !has_column(run->columns, column);
    if (!whole)
        return tsb_writer_fail(writer, TSB_ERR_USAGE,
                               "a batch lacks a column that its run declared");
    memcpy(&view->batch, given, offsetof(tsb_batch, extras));
    view->batch.visit = run->columns & TSB_VISIT ? given->visit : NULL;
    view->batch.parent = run->columns & TSB_PARENT ? given->parent : NULL;
    view->batch.extras = NULL;
    view->batch.values = view->values;
    for (size_t i = 0; i < run->extras.count; i++)
        view->values[i] =
            as_values ? given->values[i] : (tsb_vector){TSB_REAL, .reals = given->extras[i]};
    return true;
}

/* The slow way, which converts reals to the run's types, and stops at an event that is refused. */
static bool take_one_by_one(tsb_writer *writer, const tsb_batch *in)
{
    const struct run_progress *run = &writer->run;
    tsb_value values[TSB_MAX_EXTRAS];
    double reals[TSB_MAX_EXTRAS];
    bool are_reals = true;
    for (size_t extra = 0; extra < run->extras.count; extra++)
        are_reals &= in->values[extra].type == TSB_REAL;
    for (size_t i = 0; i < in->count && writer->status == TSB_OK; i++) {
        const tsb_event event = {
            .depth = in->depth[i],
            .outcome = in->outcome[i],
            .visit = in->visit ? in->visit[i] : 0,
            .parent = in->parent ? in->parent[i] : 0,
            .g = run->columns & TSB_G ? in->g[i] : 0,
            .h = run->columns & TSB_H ? in->h[i] : 0,
            .action = run->columns & TSB_ACTION ? in->action[i] : 0,
            .state = run->columns & TSB_STATE ? in->state[i] : NULL,
            .time = run->columns & TSB_TIME ? in->time[i] : 0,
            .extras = reals,
            .values = are_reals ? NULL : values,
        };
        for (size_t extra = 0; extra < run->extras.count; extra++) {
            values[extra] = tsb_vector_value(&in->values[extra], i);
            reals[extra] = values[extra].real;
        }
        stage_any_event(writer, &event);
    }
    return writer->status == TSB_OK && tsb_take_stage(writer);
}

/* Whether the events' extras have the run's types, and their texts are small enough for a chunk. */
static bool fits_in_chunk(const struct run_progress *run, const tsb_batch *in)
{
    size_t bytes = 0;
    for (size_t i = 0; run->columns & TSB_STATE && i < in->count; i++)
        bytes += text_bytes(in->state[i]);
    for (size_t extra = 0; extra < run->extras.count; extra++) {
        if (in->values[extra].type != extra_type(&run->extras, extra))
            return false;
        for (size_t i = 0; in->values[extra].type == TSB_TEXT && i < in->count; i++)
            bytes += text_bytes(in->values[extra].texts[i]);
    }
    return bytes <= TSB_MAX_STATE;
}

tsb_status tsb_write_batch(tsb_writer *writer, const tsb_batch *batch)
{
    struct batch_view whole, part;
    bool going = tsb_takes_events(writer, __func__) && tsb_take_stage(writer) && batch->count &&
                 complete_batch(writer, batch, &whole);
    for (size_t first = 0; going && first < batch->count; first += CHUNK_EVENTS) {
        size_t left = batch->count - first;
        const tsb_batch *chunk = tsb_slice(&part, &whole.batch, writer->run.extras.count, first,
                                           left < CHUNK_EVENTS ? left : CHUNK_EVENTS);
        going = (fits_in_chunk(&writer->run, chunk) && take_chunk(writer, chunk)) ||
                take_one_by_one(writer, chunk);
    }
    return writer->status;
}
