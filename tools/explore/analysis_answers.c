/* The answers that ts-check and ts-diff would give. */
#include "explore/answers.h"

#include "analysis/check/checker.h"
#include "analysis/divergence/matcher.h"

/* ---- Findings ---- */

static bool write_finding(void *json, const tsb_value *row)
{
    json_object(json, NULL);
    json_value(json, "check", TSB_TEXT, row[VERDICT_CHECK]);
    json_value(json, "kind", TSB_TEXT, row[VERDICT_KIND]);
    json_value(json, "count", TSB_INTEGER, row[VERDICT_COUNT]);
    json_value(json, "visit", TSB_INTEGER, row[VERDICT_VISIT]);
    json_value(json, "detail", TSB_TEXT, row[VERDICT_DETAIL]);
    json_end_object(json);
    return true;
}

static bool check_run(struct answer *answer, struct checker *checker)
{
    struct run_cursor *cursor = answer->cursor;
    const uint64_t visits = cursor->outline->result->visits;
    const struct check_settings settings = {.tolerance = NAN};
    tsb_reader_select(cursor->reader, checker_begin(checker, &cursor->run, settings));
    while (cursor->item.type != TSB_ITEM_RESULT)
        if (!cursor_next(cursor) || !checker_take(checker, &cursor->item) ||
            !work_goes_on(answer->work, "Checking the run", checker->visits, visits))
            return false;
    return true;
}

bool answer_findings(struct answer *answer)
{
    struct json *json = answer->json;
    const struct table_sink sink = {.row = write_finding, .context = json};
    struct checker checker = {0};
    struct check_totals totals = {0};
    json_array(json, "rows");
    bool done = answer_open_cursor(answer) && check_run(answer, &checker) &&
                write_verdicts(sink, &checker, answer->cursor->item.result, &totals);
    json_end_array(json);
    json_count(json, "passed", totals.passed);
    json_count(json, "failed", totals.failed);
    json_count(json, "not_made", totals.not_made);
    json_count(json, "notes", totals.notes);
    checker_free(&checker);
    return done;
}

/* ---- Where two runs part ---- */

static bool read_events(struct run_cursor *cursor, struct side *side)
{
    do
        if (!cursor_next(cursor))
            return false;
    while (cursor->item.type != TSB_ITEM_EVENTS && cursor->item.type != TSB_ITEM_RESULT);
    side->item = cursor->item;
    return true;
}

static bool match_runs(struct work *work, struct matcher *matcher,
                       struct run_cursor *const cursors[SIDES])
{
    uint64_t visits = UINT64_MAX;
    for (size_t i = 0; i < SIDES; i++)
        matcher->sides[i].item = cursors[i]->item;
    if (!matcher_begin(matcher))
        return false;
    for (size_t i = 0; i < SIDES; i++) {
        if (cursors[i]->outline->result->visits < visits)
            visits = cursors[i]->outline->result->visits;
        tsb_reader_select(cursors[i]->reader, matcher_selection(matcher, i));
        if (!read_events(cursors[i], &matcher->sides[i]))
            return false;
    }
    for (size_t counts[SIDES]; matcher_compare(matcher, counts);) {
        if (matcher->diverged || (!counts[0] && !counts[1]))
            return true;
        for (size_t i = 0; i < SIDES; i++)
            if (side_advance(&matcher->sides[i], counts[i]) &&
                !read_events(cursors[i], &matcher->sides[i]))
                return false;
        if (!work_goes_on(work, "Comparing the runs", matcher->matched, visits))
            break;
    }
    return false;
}

static void write_parting(struct json *json, const struct matcher *matcher)
{
    const struct visit_copy *visits = matcher->divergence;
    json_count(json, "matched", matcher->matched);
    json_bool(json, "parted", matcher->diverged);
    JSON_ARRAY(json, "visits", SIDES,
               json_count(json, NULL, visits[i].present ? visits[i].event.visit : TSB_NO_VISIT));
    json_array(json, "differs");
    for (size_t i = 0; i < matcher->field_count; i++)
        if (matcher->differs[i] && visits[0].present && visits[1].present)
            json_text(json, NULL, matcher->fields[i].name);
    json_end_array(json);
}

bool answer_parting(struct answer *answer)
{
    struct question other_question = {.run = answer->question->other};
    struct answer other = {answer->explorer, .question = &other_question};
    struct matcher matcher = {.settings.ignored = ""};
    bool done = answer_open_cursor(answer) && answer_open_cursor(&other) &&
                match_runs(answer->work, &matcher,
                           (struct run_cursor *const[]){answer->cursor, other.cursor});
    if (done)
        write_parting(answer->json, &matcher);
    matcher_free(&matcher);
    cursor_close(other.cursor);
    return done;
}
