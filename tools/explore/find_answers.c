/* The answers that look for visits which meet a condition. */
#include "explore/answers.h"

#include "base/memory.h"
#include "scan/event_expressions.h"

#include <stdlib.h>

enum {
    FIRST_STRETCH = 1 << 14,      /* of a search backward; each is four times the last */
    MOST_ANCESTORS_TO_SEEK = 4096 /* in a deeper run it is quicker to read from the start */
};

/* Set the first three, and zero the rest. */
struct finder {
    struct answer *answer;
    struct run_cursor *cursor;
    size_t most_matches; /* with room for them in `matches`; 0 to find only the last */
    uint64_t *matches;
    size_t match_count;
    uint64_t last_match;

    struct expression condition; /* every visit meets one that was never parsed */
    struct event_expressions columns;
    bool needs_whole_run; /* parents' values are known only to a reading from the start */
    uint64_t done, total; /* visits, for progress */
};

static void finder_free(struct finder *finder)
{
    event_expressions_free(&finder->columns);
    expression_free(&finder->condition);
}

/* In depth-first order with implied parents, only a visit's ancestors can be later visits' too. */
static bool parents_are_ancestors(struct finder *finder, bool *are_ancestors)
{
    struct answer *answer = finder->answer;
    *are_ancestors = false;
    if (finder->cursor->run.columns & TSB_PARENT ||
        finder->cursor->outline->result->max_depth > MOST_ANCESTORS_TO_SEEK)
        return true;
    if (!answer_take_run(answer))
        return false;
    *are_ancestors = run_index_extent(answer->run->index)->is_depth_first;
    give_back_run(&answer->explorer->open_runs, answer->run);
    answer->run = NULL;
    return true;
}

static bool set_condition(struct finder *finder, const char *text)
{
    bool can_seek = true;
    if (!text)
        return fail("say what to find, such as h > parent.h");
    if (!expression_parse(&finder->condition, text) ||
        !event_expressions_add(&finder->columns, &finder->condition) ||
        !event_expressions_bind(&finder->columns, &finder->cursor->run) ||
        (finder->columns.uses_parents && !parents_are_ancestors(finder, &can_seek)))
        return false;
    finder->needs_whole_run = !can_seek;
    return finder->condition.type != TSB_TEXT ||
           fail("that is a text, and not a condition; compare it, as in state == 'Arad'");
}

/* Gives the next batch to the expression. It is empty at the end of the run. */
static bool load_batch(struct finder *finder, size_t most, tsb_batch *batch)
{
    struct run_cursor *cursor = finder->cursor;
    tsb_iteration iteration = {0};
    const tsb_batch *read;
    if (!cursor_check(cursor, tsb_read_events(cursor->reader, &read, &iteration.index)))
        return false;
    *batch = read ? *read : (tsb_batch){0};
    batch->count = batch->count < most ? batch->count : most;
    const tsb_item item = {TSB_ITEM_EVENTS, .run = &cursor->run, .iteration = &iteration,
                           .batch = batch};
    return !read || event_expressions_load(&finder->columns, &item);
}

/* Prepares to read from that number on, with the parents that the condition may ask about. */
static bool start_at(struct finder *finder, uint64_t start)
{
    struct run_cursor *cursor = finder->cursor;
    const struct event_expressions *columns = &finder->columns;
    if (!event_expressions_bind(&finder->columns, &cursor->run))
        return false;
    tsb_reader_select(cursor->reader, TSB_SEEK | TSB_VISIT | columns->select);
    tsb_reader_select_extras(cursor->reader, columns->extras ? columns->extras : UINT64_MAX);
    if (finder->needs_whole_run)
        return cursor_check(cursor, tsb_seek(cursor->reader, 0));
    if (!cursor_check(cursor, tsb_seek(cursor->reader, start)))
        return false;
    if (!columns->uses_parents)
        return true;

    const tsb_batch *first;
    const uint64_t *found;
    uint64_t path[MOST_ANCESTORS_TO_SEEK + 1];
    size_t count = 0;
    if (!cursor_check(cursor, tsb_read_events(cursor->reader, &first, NULL)) ||
        (first && !cursor_check(
                      cursor, tsb_find_ancestors(cursor->reader, first->visit[0], &found, &count))))
        return false;
    if (count > COUNT_OF(path))
        return fail("the run is deeper than its result says");
    for (size_t i = 0; i < count; i++)
        path[i] = found[i];
    tsb_batch ancestor;
    for (size_t i = 0; i + 1 < count; i++)
        if (!cursor_check(cursor, tsb_seek(cursor->reader, path[i])) ||
            !load_batch(finder, 1, &ancestor))
            return false;
    return cursor_check(cursor, tsb_seek(cursor->reader, start));
}

static bool has_enough(const struct finder *finder)
{
    return finder->most_matches && finder->match_count == finder->most_matches;
}

static bool take_matches(struct finder *finder, const tsb_batch *batch, struct visit_interval range)
{
    uint32_t rows[TSB_BATCH_EVENTS];
    size_t count = batch->count;
    if (finder->condition.text) {
        const tsb_vector *truth = expression_evaluate(&finder->condition, count);
        if (!truth)
            return false;
        count = true_rows(truth, count, rows);
    }
    for (size_t i = 0; i < count && !has_enough(finder); i++) {
        uint64_t visit = batch->visit[finder->condition.text ? rows[i] : i];
        if (visit < range.first || visit >= range.end)
            continue;
        finder->last_match = visit;
        if (finder->most_matches)
            finder->matches[finder->match_count++] = visit;
    }
    return true;
}

static bool search_range(struct finder *finder, struct visit_interval range)
{
    finder->last_match = TSB_NO_VISIT;
    if (!start_at(finder, range.first))
        return false;
    for (tsb_batch batch; !has_enough(finder);) {
        if (!load_batch(finder, TSB_BATCH_EVENTS, &batch))
            return false;
        if (!batch.count || batch.visit[0] >= range.end)
            break;
        if ((batch.visit[batch.count - 1] >= range.first && !take_matches(finder, &batch, range)) ||
            !work_goes_on(finder->answer->work, "Searching", finder->done += batch.count,
                          finder->total))
            return false;
    }
    return true;
}

/* Blocks decode only forward, so it searches ever longer stretches before the visit. */
static bool search_backward(struct finder *finder, uint64_t visit)
{
    finder->last_match = TSB_NO_VISIT;
    uint64_t length = finder->needs_whole_run ? UINT64_MAX : FIRST_STRETCH;
    for (uint64_t end = visit + 1; end && finder->last_match == TSB_NO_VISIT; length *= 4) {
        uint64_t start = end > length ? end - length : 0;
        if (!search_range(finder, (struct visit_interval){start, end}))
            return false;
        end = start;
    }
    return true;
}

static bool search_from(struct finder *finder, uint64_t *visit)
{
    const uint64_t visits = finder->cursor->outline->result->visits;
    const bool is_backward = finder->answer->question->direction == BACKWARD;
    const uint64_t from = *visit != TSB_NO_VISIT ? *visit : is_backward ? TSB_MAX_COUNT : 0;
    /* Only roughly, where the numbers have gaps. */
    finder->total = from >= visits || finder->needs_whole_run ? visits
                    : is_backward                             ? from
                                                              : visits - from;
    finder->most_matches = !is_backward;
    finder->matches = visit;
    bool done = is_backward ? search_backward(finder, from)
                            : search_range(finder, (struct visit_interval){from, UINT64_MAX});
    *visit = finder->last_match;
    return done;
}

bool find_nearest_visit(struct answer *answer, struct run_cursor *cursor, uint64_t *visit)
{
    struct finder finder = {answer, .cursor = cursor};
    bool done = search_from(&finder, visit);
    finder_free(&finder);
    return done;
}

bool answer_find(struct answer *answer)
{
    if (!answer_open_cursor(answer))
        return false;
    struct finder finder = {answer, .cursor = answer->cursor};
    uint64_t visit = answer->question->visit;
    bool done = set_condition(&finder, answer->question->where) && search_from(&finder, &visit);
    json_count(answer->json, "visit", visit);
    finder_free(&finder);
    return done;
}

bool answer_matches(struct answer *answer)
{
    const size_t most = answer->question->count;
    if (!answer_open_cursor(answer))
        return false;
    struct finder finder = {answer, answer->cursor, most + 1,
                            .matches = allocate(most + 1, sizeof *finder.matches),
                            .total = answer->cursor->outline->result->visits};
    bool done = finder.matches && set_condition(&finder, answer->question->where) &&
                search_range(&finder, EVERY_VISIT);
    bool has_more = has_enough(&finder);
    JSON_ARRAY(answer->json, "visits", finder.match_count - has_more,
               json_count(answer->json, NULL, finder.matches[i]));
    json_bool(answer->json, "more", has_more);
    free(finder.matches);
    finder_free(&finder);
    return done;
}
