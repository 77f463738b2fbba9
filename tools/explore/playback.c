/* What the page needs to play the start of a run: where each visit lay, and from when until when
 * each successor was on the open list. */
#include "explore/answers.h"

#include "base/memory.h"
#include "explore/successor_table.h"
#include "figure/waiting_nodes.h"
#include "scan/history.h"
#include "table/row.h"

#include <stdlib.h>

enum { VISIT_NUMBER, VISIT_PLACE, VISIT_COLUMNS };

/* So that wide searches and long states stay within memory, there are limits for each visit. */
enum { SUCCESSORS_TO_A_VISIT = 3, TEXT_BYTES_TO_A_VISIT = 200 };

#define NO_ROW UINT32_MAX

struct stay {
    uint64_t since, until;
};

struct playback {
    struct run_states states;
    struct waiting_nodes open_list;
    struct value_table visits, successors;
    struct stay *stays; /* one for each successor */
    size_t stay_capacity;
    uint32_t *rows; /* of each event of this iteration among the successors, or NO_ROW */
    size_t event_count, row_capacity;

    uint64_t most_visits, visit_count;
    uint64_t now; /* the latest visit of this iteration, or TSB_NO_VISIT */
    uint64_t end; /* the visits below this number are covered */
    bool is_cut_short;
};

static bool is_full(const struct playback *playback)
{
    const uint64_t most = playback->most_visits;
    return playback->visit_count == most ||
           playback->successors.row_count > most * SUCCESSORS_TO_A_VISIT ||
           playback->successors.texts.size > most * TEXT_BYTES_TO_A_VISIT;
}

static bool add_visit(struct playback *playback, const tsb_batch *batch, size_t event)
{
    struct value_table *visits = &playback->visits;
    const size_t row = visits->row_count, start = visits->texts.size;
    playback->now = batch->visit[event];
    playback->end = playback->now + 1;
    playback->visit_count++;
    if (!playback->states.has_map)
        return true;
    if (!value_table_grow(visits, row + 1) ||
        !append_place(&playback->states, batch, event, &visits->texts))
        return false;
    value_table_end_text(visits, row, VISIT_PLACE, start);
    value_table_set(visits, row, VISIT_NUMBER, TSB_INTEGER, count_value(playback->now));
    return true;
}

static void end_stay(struct playback *playback, size_t event, uint64_t now)
{
    uint32_t row = playback->rows[event];
    if (row != NO_ROW && playback->stays[row].until == TSB_NO_VISIT)
        playback->stays[row].until = now;
}

static bool take_event(struct playback *playback, const tsb_batch *batch, size_t event)
{
    struct waiting_nodes *list = &playback->open_list;
    const unsigned outcome = batch->outcome[event];
    const size_t row = playback->successors.row_count;
    if (!RESERVE(playback->rows, playback->row_capacity, playback->event_count + 1) ||
        !RESERVE(playback->stays, playback->stay_capacity, row + 1) ||
        !(tsb_is_visit(outcome)
              ? add_visit(playback, batch, event)
              : add_successor(&playback->successors, &playback->states, batch, event)) ||
        (waiting_is_tracked(list) && !waiting_take(list, batch, event)))
        return false;
    playback->rows[playback->event_count++] = tsb_is_visit(outcome) ? NO_ROW : (uint32_t)row;

    /* What is queued before an iteration's first visit belongs to that visit's moment. */
    const uint64_t now = playback->now == TSB_NO_VISIT ? batch->visit[event] : playback->now;
    const bool joins = waiting_is_tracked(list) && list->change.rival == NO_EVENT &&
                       (outcome == TSB_QUEUED || outcome == TSB_IMPROVED);
    playback->stays[row] = (struct stay){now, joins ? TSB_NO_VISIT : now};
    for (size_t i = 0; waiting_is_tracked(list) && i < list->change.ended_count; i++)
        end_stay(playback, list->change.ended[i], now);
    return true;
}

static bool take_events(struct playback *playback, const tsb_item *item)
{
    tsb_batch batch = *item->batch;
    if (!run_states_fill(&playback->states, &batch, item->iteration->index))
        return false;
    for (size_t i = 0; i < batch.count; i++) {
        if (tsb_is_visit(batch.outcome[i]) && is_full(playback)) {
            playback->is_cut_short = true;
            break;
        }
        if (!take_event(playback, &batch, i))
            return false;
    }
    return true;
}

static void begin_iteration(struct playback *playback, const tsb_iteration *iteration)
{
    for (size_t event = 0; event < playback->event_count; event++)
        end_stay(playback, event, iteration->first_visit);
    playback->event_count = 0;
    playback->now = TSB_NO_VISIT;
    waiting_begin_iteration(&playback->open_list);
}

static bool read_playback(struct answer *answer, struct playback *playback)
{
    struct run_cursor *cursor = answer->cursor;
    const tsb_item *item = &cursor->item;
    if (!run_states_begin(&playback->states, cursor))
        return false;
    tsb_item with_states = *item;
    with_states.run = &playback->states.run;
    unsigned select = waiting_begin_run(&playback->open_list, &with_states);
    waiting_report_changes(&playback->open_list);
    tsb_reader_select(cursor->reader,
                      select | SUCCESSOR_SELECTION | run_states_restart(&playback->states, false));
    while (item->type != TSB_ITEM_RESULT && !playback->is_cut_short) {
        if (!cursor_next(cursor) ||
            (item->type == TSB_ITEM_EVENTS && !take_events(playback, item)) ||
            !work_goes_on(answer->work, "Preparing playback", playback->visit_count,
                          playback->most_visits))
            return false;
        if (item->type == TSB_ITEM_ITERATION)
            begin_iteration(playback, item->iteration);
    }
    return true;
}

static const char *why_no_open_list(const struct waiting_nodes *list, const char *commands)
{
    switch (list->doubt) {
    case DOUBT_NO_QUEUE:
        return "This kind of search keeps no open list.";
    case DOUBT_FILTERED:
        return "This run was filtered, so its open list cannot be rebuilt.";
    case DOUBT_NO_STATES:
        return "The trace does not say which paths lead to one state. Record each node's state to "
               "see the open list.";
    case DOUBT_NEVER_QUEUED:
        return is_own_search(commands) ? "Give ts-solve --record generated to see the open list."
                                       : "Record each node as it is queued to see the open list.";
    default:
        return NULL;
    }
}

static void write_playback(struct json *json, const struct playback *playback, const char *why_not)
{
    const struct stay *stays = playback->stays;
    const size_t count = playback->successors.row_count;
    json_count(json, "end", playback->end);
    json_bool(json, "whole", !playback->is_cut_short);
    json_object(json, "visits");
    write_column(json, "visit", &playback->visits, VISIT_NUMBER, TSB_INTEGER);
    write_column(json, "place", &playback->visits, VISIT_PLACE, TSB_TEXT);
    json_end_object(json);
    json_text(json, "why_no_open_list", why_not);
    json_object(json, "waiting");
    write_successors(json, &playback->successors);
    JSON_ARRAY(json, "since", count, json_count(json, NULL, stays[i].since));
    JSON_ARRAY(json, "until", count,
               json_count(json, NULL, why_not ? stays[i].since : stays[i].until));
    json_end_object(json);
}

bool answer_playback(struct answer *answer)
{
    struct playback playback = {.visits.column_count = VISIT_COLUMNS,
                                .most_visits = answer->question->played,
                                .now = TSB_NO_VISIT};
    bool done = answer_open_cursor(answer) && read_playback(answer, &playback);
    if (done)
        write_playback(answer->json, &playback,
                       why_no_open_list(&playback.open_list, answer->cursor->item.commands));
    run_states_free(&playback.states);
    waiting_free(&playback.open_list);
    value_table_free(&playback.visits);
    value_table_free(&playback.successors);
    free(playback.stays);
    free(playback.rows);
    return done;
}
