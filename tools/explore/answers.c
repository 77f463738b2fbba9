#include "explore/answers.h"

#include "base/memory.h"

#include <string.h>

static void suggest_searches(struct saved_searches *searches, unsigned columns)
{
    static const struct {
        const char *condition;
        unsigned needs;
    } usual[] = {
        {"outcome == 'goal'", 0},
        {"outcome == 'duplicate'", 0},
        {"h > parent.h", TSB_H},
        {"f < parent.f", TSB_G | TSB_H},
    };
    for (size_t i = 0; i < COUNT_OF(usual); i++)
        if (!(usual[i].needs & ~columns))
            searches->items[searches->count++] = usual[i].condition;
}

bool explorer_begin(struct explorer *explorer, const struct tool *tool,
                    const struct saved_searches *searches)
{
    explorer->open_runs = OPEN_RUNS_OF(&explorer->catalogue);
    explorer->searches = *searches;
    explorer->has_own_searches = searches->count > 0;
    if (!catalogue_read(&explorer->catalogue, tool))
        return false;
    unsigned common = TSB_ALL_COLUMNS;
    for (size_t i = 0; i < explorer->catalogue.run_count; i++)
        common &= explorer->catalogue.runs[i].columns;
    if (!searches->count)
        suggest_searches(&explorer->searches, common);
    return true;
}

void explorer_free(struct explorer *explorer)
{
    open_runs_free(&explorer->open_runs);
    catalogue_free(&explorer->catalogue);
}

const struct question_kind *question_kind_named(const char *name)
{
    static const struct question_kind kinds[] = {
        {"runs", .write = answer_runs},
        {"run", .write = answer_run},
        {"tree", .write = answer_tree},
        {"nodes", .write = answer_nodes},
        {"node", .write = answer_node},
        {"timeline", .write = answer_timeline},
        {"find", answer_find, .is_slow = true},
        {"findings", answer_findings, .is_slow = true, .is_kept = true},
        {"parting", answer_parting, .is_slow = true, .is_kept = true},
        {"map", answer_map, .is_slow = true},
        {"playback", answer_playback, .is_slow = true},
    };
    for (size_t i = 0; i < COUNT_OF(kinds); i++)
        if (strcmp(kinds[i].name, name) == 0)
            return &kinds[i];
    return NULL;
}

bool check_question(const struct explorer *explorer, const struct question *question)
{
    size_t count = explorer->catalogue.run_count;
    if (question->run >= count || question->other >= count)
        return fail("there is no such run; they are numbered from 0 to %zu", count - 1);
    if (question->from > question->to || question->first > question->last)
        return fail("the range ends before it starts");
    return true;
}

static bool check_has_visits(const struct answer *answer)
{
    return !answer->explorer->catalogue.runs[answer->question->run].totals_only ||
           fail("this run holds only totals, and no visits; solve it again without --record none");
}

bool answer_take_run(struct answer *answer)
{
    return check_has_visits(answer) &&
           (answer->run =
                take_run(&answer->explorer->open_runs, answer->question->run, answer->work));
}

bool answer_open_cursor(struct answer *answer)
{
    return check_has_visits(answer) &&
           (answer->cursor = cursor_open(&answer->explorer->catalogue, answer->question->run));
}

bool answer_question(struct explorer *explorer, answer_function *write,
                     const struct question *question, struct work *work, struct buffer *text)
{
    struct json json;
    if (!json_begin(&json))
        return false;
    struct answer answer = {explorer, question, work, .json = &json};
    json_object(&json, NULL);
    bool done = write(&answer);
    json_end_object(&json);
    done = json_finish(&json) && done;
    give_back_run(&explorer->open_runs, answer.run);
    if (answer.cursor)
        cursor_report_damage(answer.cursor);
    cursor_close(answer.cursor);
    if (!done)
        buffer_free(&json.text);
    *text = done ? json.text : (struct buffer){0};
    return done;
}

struct buffer error_answer(void)
{
    struct json json;
    if (json_begin(&json)) {
        json_object(&json, NULL);
        json_text(&json, "error", failure_text());
        json_end_object(&json);
        json.text.failed = !json_finish(&json);
    }
    return json.text;
}
