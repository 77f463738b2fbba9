/* Visits that get values when the search returns from them. Most return while their event is still
 * in memory, and are changed there. The others' values go in records of their own. */
#include "writing/writer.h"

#include "codec/late_values.h"

enum { LATE_RECORD_BYTES = 256 << 10 };

struct open_visit {
    uint64_t event; /* its position among the run's events */
    uint64_t block; /* once its block is posted: that block's first visit, and its position there */
    size_t position;
    size_t late_bytes; /* that the block has been given for the visits below this one */
    unsigned later;
    bool is_expanded;
};

static uint64_t events_before_stage(const tsb_writer *writer)
{
    return writer->run.posted_events + (writer->builder ? writer->builder->header.events : 0);
}

void tsb_mark_late_columns(tsb_writer *writer, struct block_header *header)
{
    const uint64_t start = writer->run.posted_events;
    struct open_visit *open = ITEMS(struct open_visit, writer->open_visits);
    size_t count = ITEM_COUNT(struct open_visit, writer->open_visits);
    for (; count > 0 && open[count - 1].event >= start; count--) {
        struct open_visit *visit = &open[count - 1];
        if (visit->event - start >= header->events)
            continue;
        visit->block = header->first_visit;
        visit->position = (size_t)(visit->event - start);
        header->late |= visit->later;
    }
}

bool tsb_post_late_values(tsb_writer *writer)
{
    struct bytes *values = &writer->late_values;
    if (values->failed)
        return tsb_writer_out_of_memory(writer);
    if (!values->size)
        return true;
    struct bytes *payload = tsb_new_record(writer);
    size_t size = values->size;
    values->size = 0;
    tsb_put_uint(payload, writer->late_block);
    return tsb_pack_into(writer, RECORD_LATE_VALUES, payload, values->bytes, size) &&
           tsb_post(writer, RECORD_LATE_VALUES, payload);
}

static bool is_visit_outcome(tsb_writer *writer, const tsb_event *event, const char *call)
{
    return tsb_is_visit(event->outcome) ||
           tsb_writer_fail(writer, TSB_ERR_USAGE, "%s needs the outcome of a visit", call);
}

tsb_status tsb_open_visit(tsb_writer *writer, const tsb_event *event, unsigned later)
{
    struct run_progress *run = &writer->run;
    if (!tsb_takes_events(writer, __func__) || !is_visit_outcome(writer, event, __func__))
        return writer->status;
    if (later & ~(unsigned)LATE_COLUMNS) {
        tsb_writer_fail(writer, TSB_ERR_USAGE,
                        "a visit's depth, number and parent cannot come later");
        return writer->status;
    }
    if (!run->opens_visits) {
        /* The events so far may be held as steps, which cannot be changed. */
        if (!tsb_post_events(writer))
            return writer->status;
        run->opens_visits = true;
    }
    if (tsb_write_event(writer, event) != TSB_OK)
        return writer->status;
    const struct open_visit visit = {
        .event = events_before_stage(writer) + writer->stage.count - 1,
        .later = run->extras_change ? later : later & run->columns,
        .is_expanded = event->outcome == TSB_EXPANDED,
    };
    tsb_put_bytes(&writer->open_visits, &visit, sizeof visit);
    if (writer->open_visits.failed)
        tsb_writer_out_of_memory(writer);
    return writer->status;
}

bool tsb_resume_steps(tsb_writer *writer)
{
    struct run_progress *run = &writer->run;
    if (!run->opens_visits || run->columns & ~(unsigned)STEP_COLUMNS)
        return true;
    bool posted = tsb_post_events(writer);
    run->opens_visits = false;
    return posted;
}

static void add_late_values(tsb_writer *writer, const struct open_visit *visit,
                            const tsb_event *event)
{
    struct bytes *values = &writer->late_values;
    if (visit->block != writer->late_block || values->size >= LATE_RECORD_BYTES)
        tsb_post_late_values(writer);
    writer->late_block = visit->block;
    size_t before = values->size;
    tsb_put_late_values(values, visit->position, event, visit->later, &writer->run.extras);
    size_t total = visit->late_bytes + values->size - before;
    size_t count = ITEM_COUNT(struct open_visit, writer->open_visits);
    struct open_visit *above =
        count ? &ITEMS(struct open_visit, writer->open_visits)[count - 1] : NULL;
    if (above && above->block == visit->block)
        above->late_bytes = total;
    if (total > MOST_LATE_BYTES) {
        values->size = before;
        tsb_writer_fail(writer, TSB_ERR_LIMIT, "the late values of one block exceed %d MiB",
                        MOST_LATE_BYTES >> 20);
    }
}

static void set_staged(struct stage *stage, size_t position, const tsb_event *event, unsigned later)
{
    if (later & TSB_OUTCOME)
        stage->outcome[position] = (uint8_t)event->outcome;
    if (later & TSB_G)
        stage->g[position] = event->g;
    if (later & TSB_H)
        stage->h[position] = event->h;
    if (later & TSB_ACTION)
        stage->action[position] = event->action;
    if (later & TSB_TIME)
        stage->time[position] = event->time;
    tsb_store_set(&stage->store, position, event, later);
}

static void set_values(tsb_writer *writer, const struct open_visit *visit, const tsb_event *event)
{
    struct run_progress *run = &writer->run;
    uint64_t staged = events_before_stage(writer);
    if (visit->event >= staged) {
        set_staged(&writer->stage, (size_t)(visit->event - staged), event, visit->later);
        return;
    }
    if (visit->later & TSB_OUTCOME)
        run->totals.expanded += (uint64_t)(event->outcome == TSB_EXPANDED) - visit->is_expanded;
    if (visit->event >= run->posted_events) {
        struct event_store *store = &writer->builder->store;
        tsb_store_set(store, (size_t)(visit->event - run->posted_events), event, visit->later);
        if (store->failed)
            tsb_writer_out_of_memory(writer);
        return;
    }
    add_late_values(writer, visit, event);
}

/* New texts take room beside those that they replace, so whatever holds too many moves on. */
static bool make_room_for_texts(tsb_writer *writer)
{
    return (writer->stage.store.texts.size <= BLOCK_TEXT_BYTES || tsb_take_stage(writer)) &&
           (!writer->builder || writer->builder->store.texts.size <= BLOCK_TEXT_BYTES ||
            tsb_post_built_block(writer));
}

tsb_status tsb_close_visit(tsb_writer *writer, const tsb_event *event)
{
    struct bytes *open = &writer->open_visits;
    if (!tsb_takes_events(writer, __func__) || !make_room_for_texts(writer))
        return writer->status;
    if (!open->size) {
        tsb_writer_fail(writer, TSB_ERR_USAGE, "tsb_close_visit was called with no visit open");
        return writer->status;
    }
    struct open_visit visit =
        ITEMS(struct open_visit, *open)[ITEM_COUNT(struct open_visit, *open) - 1];
    visit.later &= writer->run.columns;
    struct complete_event complete;
    if (!tsb_complete_event(writer, event, visit.later, &complete) ||
        (visit.later & TSB_OUTCOME && !is_visit_outcome(writer, event, __func__)) ||
        !tsb_accept_values(writer, &complete.event, visit.later))
        return writer->status;
    open->size -= sizeof visit;
    if (visit.later)
        set_values(writer, &visit, &complete.event);
    return writer->status;
}
