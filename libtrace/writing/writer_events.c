/* Events go from the stage or a batch, a chunk at a time, through checks into a builder. */
#include "writing/writer.h"

#include "vectorised.h"

#include <inttypes.h>

enum { STAGE_STATE_BYTES = 1 << 20 };

static bool post_block(tsb_writer *writer)
{
    struct block_builder *builder = writer->builder;
    if (!tsb_post_action_names(writer))
        return false;
    writer->builder = NULL;
    if (builder)
        tsb_post_block(&writer->queue, builder);
    return tsb_writer_status(writer) == TSB_OK;
}

VECTORISED bool tsb_tally(tsb_writer *writer, struct chunk *chunk)
{
    const tsb_batch in = chunk->events;
    uint32_t visits = 0, expanded = 0, deepest_visit = 0, depth_bits = 0, bad_outcomes = 0;
    for (size_t i = 0; i < in.count; i++) {
        uint32_t outcome = in.outcome[i], is_visit = tsb_is_visit(outcome);
        uint32_t depth = in.depth[i] & -is_visit;
        visits += is_visit;
        expanded += outcome == TSB_EXPANDED;
        bad_outcomes |= outcome >= TSB_OUTCOME_COUNT;
        depth_bits |= in.depth[i];
        deepest_visit = depth > deepest_visit ? depth : deepest_visit;
    }
    if (bad_outcomes)
        return tsb_writer_fail(writer, TSB_ERR_USAGE, "an event's outcome is out of range");
    if (depth_bits > TSB_MAX_DEPTH)
        return tsb_writer_fail(writer, TSB_ERR_LIMIT, "an event is deeper than the limit of %u",
                               TSB_MAX_DEPTH);
    chunk->visits = visits;
    add_to_totals(&writer->run, visits, expanded, deepest_visit);
    return true;
}

static bool check_visits(tsb_writer *writer, struct chunk *chunk)
{
    const tsb_batch in = chunk->events;
    uint64_t next = writer->run.next_visit;
    /* A block says where it begins, so a gap just before one costs nothing. */
    if (!writer->builder && in.visit[0] > next)
        next = in.visit[0];
    bool has_gaps = false;
    for (size_t i = 0; i < in.count; i++) {
        if (in.visit[i] < next || in.visit[i] > TSB_MAX_COUNT)
            return tsb_writer_fail(writer, TSB_ERR_USAGE,
                                   "visit %" PRIu64 " does not follow the visits before it",
                                   in.visit[i]);
        has_gaps |= in.visit[i] != next;
        next = in.visit[i] + tsb_is_visit(in.outcome[i]);
    }
    chunk->not_implied |= has_gaps ? TSB_VISIT : 0U;
    writer->run.next_visit = next;
    return true;
}

VECTORISED static bool check_parents(tsb_writer *writer, struct chunk *chunk)
{
    const tsb_batch in = chunk->events;
    uint64_t implied[CHUNK_EVENTS], differs = 0, too_late = 0;
    if (!tsb_imply_parents(&writer->implied, &in, implied))
        return tsb_writer_out_of_memory(writer);
    for (size_t i = 0; i < in.count; i++) {
        differs |= in.parent[i] ^ implied[i];
        too_late |= in.parent[i] + 1 > in.visit[i];
    }
    chunk->not_implied |= differs || writer->run.has_copies ? TSB_PARENT : 0U;
    return !too_late || tsb_writer_fail(writer, TSB_ERR_USAGE, "a parent is not an earlier visit");
}

static bool add_to_block(tsb_writer *writer, const struct chunk *chunk, uint64_t first_visit)
{
    struct run_progress *run = &writer->run;
    for (;;) {
        if (!writer->builder) {
            if (!(writer->builder = tsb_queue_builder(&writer->queue)))
                return tsb_writer_status(writer) == TSB_OK;
            tsb_builder_begin(writer->builder, current_iteration(run), first_visit, run->columns,
                              run->extras);
        }
        enum builder_answer answer = tsb_builder_add(writer->builder, chunk);
        if (answer != BUILDER_IS_FULL)
            return answer == BUILDER_TOOK_IT || tsb_writer_out_of_memory(writer);
        if (!post_block(writer))
            return false;
    }
}

static bool take_chunk(tsb_writer *writer, tsb_batch events)
{
    struct run_progress *run = &writer->run;
    struct chunk chunk = {.events = events};
    uint64_t visits[CHUNK_EVENTS];
    uint64_t first_visit = run->columns & TSB_VISIT ? events.visit[0] : run->next_visit;
    if (!tsb_tally(writer, &chunk))
        return false;
    if (run->columns & TSB_VISIT) {
        if (!check_visits(writer, &chunk))
            return false;
    } else {
        run->next_visit += chunk.visits;
        chunk.events.visit = visits;
        for (uint64_t i = 0, next = first_visit; run->columns & TSB_PARENT && i < events.count;
             i++) {
            visits[i] = next;
            next += tsb_is_visit(events.outcome[i]);
        }
    }
    return (!(run->columns & TSB_PARENT) || check_parents(writer, &chunk)) &&
           add_to_block(writer, &chunk, first_visit);
}

static bool state_fits(tsb_writer *writer, const char *state, size_t *total)
{
    size_t length = state ? strlen(state) : 0;
    *total += length + 1;
    return length <= TSB_MAX_STATE ||
           tsb_writer_fail(writer, TSB_ERR_LIMIT, "a state has %zu bytes; the limit is %u", length,
                           TSB_MAX_STATE);
}

static bool take_batch(tsb_writer *writer, const tsb_batch *batch)
{
    const double *extras[TSB_MAX_EXTRAS];
    for (size_t first = 0, count; first < batch->count; first += count) {
        size_t most = batch->count - first < CHUNK_EVENTS ? batch->count - first : CHUNK_EVENTS;
        size_t state_bytes = 0;
        count = writer->run.columns & TSB_STATE ? 0 : most;
        while (count < most && state_bytes < MOST_CHUNK_STATE_BYTES - TSB_MAX_STATE)
            if (!state_fits(writer, batch->state[first + count++], &state_bytes))
                return false;
        if (!take_chunk(writer, tsb_slice(batch, first, count, writer->run.extras, extras)))
            return false;
    }
    return true;
}

bool tsb_open_stage(tsb_writer *writer)
{
    struct stage *stage = &writer->stage;
    stage->room = writer->run.totals_only ? 0 : CHUNK_EVENTS;
    stage->has_rare_columns = writer->run.columns & ~(unsigned)STEP_COLUMNS;
    return tsb_bytes_scratch(&stage->extras, writer->run.extras * CHUNK_EVENTS, sizeof(double)) ||
           tsb_writer_out_of_memory(writer);
}

static double *staged_extra(struct stage *stage, size_t column)
{
    return (double *)(void *)stage->extras.bytes + column * CHUNK_EVENTS;
}

static bool take_stage(tsb_writer *writer)
{
    struct stage *stage = &writer->stage;
    if (stage->states.failed)
        return tsb_writer_out_of_memory(writer);
    const char *states[CHUNK_EVENTS];
    const double *extras[TSB_MAX_EXTRAS];
    for (size_t i = 0, at = 0; writer->run.columns & TSB_STATE && i < stage->count;
         at += strlen(states[i++]) + 1)
        states[i] = (char *)stage->states.bytes + at;
    for (size_t column = 0; column < writer->run.extras; column++)
        extras[column] = staged_extra(stage, column);
    tsb_batch batch = {stage->count,  stage->depth, stage->outcome, stage->visit,
                       stage->parent, stage->g,     stage->h,       stage->action,
                       states,        stage->time,  extras};
    stage->count = stage->states.size = stage->visits = 0;
    return take_batch(writer, &batch);
}

bool tsb_post_events(tsb_writer *writer)
{
    return take_stage(writer) && post_block(writer);
}

/* Empties the stage too. */
static bool accepts_events(tsb_writer *writer, const char *call)
{
    if (!tsb_within_run(writer, call))
        return false;
    if (writer->run.totals_only)
        return tsb_writer_fail(writer, TSB_ERR_USAGE, "%s was called in a run of totals only",
                               call);
    return take_stage(writer);
}

bool tsb_before_block(tsb_writer *writer, const char *call)
{
    return accepts_events(writer, call) && post_block(writer);
}

static inline void stage_usual_columns(struct stage *stage, const tsb_event *event)
{
    size_t i = stage->count++;
    stage->visits += tsb_is_visit(event->outcome);
    stage->depth[i] = event->depth;
    stage->action[i] = event->action;
    stage->g[i] = event->g;
    stage->h[i] = event->h;
    stage->outcome[i] = event->outcome < UINT8_MAX ? (uint8_t)event->outcome : UINT8_MAX;
}

__attribute__((noinline)) static tsb_status stage_any_event(tsb_writer *writer,
                                                            const tsb_event *event)
{
    struct stage *stage = &writer->stage;
    bool full = stage->count >= stage->room || stage->states.size > STAGE_STATE_BYTES;
    if (full && !accepts_events(writer, "tsb_write_event"))
        return writer->status;
    size_t i = stage->count, state_bytes = 0;
    stage->visit[i] = event->visit;
    stage->parent[i] = event->parent;
    stage->time[i] = event->time;
    if (writer->run.columns & TSB_STATE && state_fits(writer, event->state, &state_bytes))
        tsb_put_bytes(&stage->states, event->state ? event->state : "", state_bytes);
    if (writer->run.extras && !event->extras)
        tsb_writer_fail(writer, TSB_ERR_USAGE, "an event lacks the run's extra columns");
    for (size_t column = 0; event->extras && column < writer->run.extras; column++)
        staged_extra(stage, column)[i] = event->extras[column];
    stage_usual_columns(stage, event);
    return writer->status;
}

tsb_status tsb_write_event(tsb_writer *writer, const tsb_event *event)
{
    struct stage *stage = &writer->stage;
    if (stage->count >= stage->room || stage->has_rare_columns)
        return stage_any_event(writer, event);
    stage_usual_columns(stage, event);
    return TSB_OK;
}

tsb_status tsb_write_batch(tsb_writer *writer, const tsb_batch *batch)
{
    if (!accepts_events(writer, __func__) || !batch->count)
        return writer->status;
    if (tsb_batch_has(batch, writer->run.columns, writer->run.extras))
        take_batch(writer, batch);
    else
        tsb_writer_fail(writer, TSB_ERR_USAGE, "a batch lacks a column that its run declared");
    return writer->status;
}

uint64_t tsb_next_visit(const tsb_writer *writer)
{
    const struct stage *stage = &writer->stage;
    if (stage->count && writer->run.columns & TSB_VISIT)
        return stage->visit[stage->count - 1] + tsb_is_visit(stage->outcome[stage->count - 1]);
    return writer->run.next_visit + stage->visits;
}
