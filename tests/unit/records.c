/* What surrounds the events survives a writer and a reader, and a branch on the way. */
#include "tape.h"

#include <math.h>

static size_t occurrences(const struct tape *tape, const char *text)
{
    size_t count = 0;
    for (size_t at = 0; at + strlen(text) <= tape->size; at++)
        count += memcmp(tape->bytes + at, text, strlen(text)) == 0;
    return count;
}

static void assets_and_commands_are_stored_once(void **state)
{
    (void)state;
    const char *maps[] = {"first map", "first map", "", "first map", "other map"};
    const char *commands[] = {"make one", "make one", "make two", "", ""};
    struct tape *tape = tape_new();
    tsb_writer *writer = tape_record(tape, TSB_PROBLEMS);
    for (size_t i = 0; i < LENGTH(maps); i++) {
        tsb_write_commands(writer, commands[i]);
        tsb_write_problem(writer, &(tsb_problem){.asset = tsb_asset_of(maps[i], strlen(maps[i]))});
    }
    tape_finish(tape);
    assert_int_equal(occurrences(tape, "first map"), 1);
    assert_int_equal(occurrences(tape, "make one"), 1);

    for (unsigned selection = 0; selection <= TSB_ASSETS; selection += TSB_ASSETS) {
        tsb_reader_select(tape_play(tape), selection);
        for (size_t i = 0; i < LENGTH(maps); i++) {
            tsb_item item = tape_find(tape, TSB_ITEM_PROBLEM);
            tsb_asset asset = item.problem->asset;
            assert_string_equal(item.commands, commands[i]);
            assert_int_equal(asset.size, strlen(maps[i]));
            assert_int_equal(asset.digest, tsb_asset_of(maps[i], asset.size).digest);
            if (selection && asset.size)
                assert_memory_equal(asset.bytes, maps[i], asset.size);
            else
                assert_null(asset.bytes);
        }
    }
    tape_free(tape);
}

static void assets_without_digests_are_not_confused(void **state)
{
    (void)state;
    struct tape *tape = tape_new();
    tape_record(tape, TSB_PROBLEMS);
    tsb_write_problem(tape->writer, &(tsb_problem){.asset = {"a", 2, 0}});
    tsb_write_problem(tape->writer, &(tsb_problem){.asset = {"b", 2, 0}});
    tape_finish(tape);
    tape_play(tape);
    assert_string_equal(tape_find(tape, TSB_ITEM_PROBLEM).problem->asset.bytes, "a");
    assert_string_equal(tape_find(tape, TSB_ITEM_PROBLEM).problem->asset.bytes, "b");
    tape_free(tape);
}

static void an_action_is_named_before_its_events(void **state)
{
    (void)state;
    enum { ACTIONS = 40000 };
    char name[32];
    struct tape *tape = tape_new();
    tsb_writer *writer = tape_record(tape, TSB_TRACES);
    const tsb_run run = {.columns = TSB_ACTION, .actions = {(const char *[]){"action 0"}, 1}};
    tsb_begin_run(writer, &run);
    for (uint32_t action = 1; action < ACTIONS; action++) {
        snprintf(name, sizeof name, "action %u", action);
        tsb_name_action(writer, name);
        tsb_write_event(writer, &(tsb_event){.action = action});
    }
    tsb_end_run(writer, &(tsb_result){0});
    tsb_begin_run(writer, &run);
    tsb_end_run(writer, &(tsb_result){0});
    tape_finish(tape);

    tape_play(tape);
    for (uint32_t action = 1; action < ACTIONS;) {
        tsb_item item = tape_find(tape, TSB_ITEM_EVENTS);
        for (size_t i = 0; i < item.batch->count; i++, action++) {
            snprintf(name, sizeof name, "action %u", action);
            assert_in_range(item.batch->action[i], 1, item.run->actions.count - 1);
            assert_string_equal(item.run->actions.items[item.batch->action[i]], name);
        }
    }
    assert_int_equal(tape_find(tape, TSB_ITEM_RUN).run->actions.count, 1);
    tape_free(tape);
}

static void tables_keep_their_rows(void **state)
{
    (void)state;
    enum { ROWS = 30000 };
    const tsb_column columns[] = {{"n", TSB_INTEGER}, {"x", TSB_REAL}, {"word", TSB_TEXT}};
    struct tape *tape = tape_new();
    tsb_writer *writer = tape_record(tape, TSB_TABLES);
    tsb_begin_table(writer, &(tsb_table){"long", columns, 3, {&(tsb_field){"unit", "m"}, 1}});
    for (int i = 0; i < ROWS; i++)
        tsb_write_row(writer, (tsb_value[]){{.integer = INT64_MIN + i},
                                            {.missing = i % 2, .real = i / 3.0},
                                            {.text = i % 3 ? "a\tb" : NULL}});
    tsb_begin_table(writer, &(tsb_table){"empty", columns, .column_count = 1});
    tape_finish(tape);

    tape_play(tape);
    const tsb_table *table = tape_find(tape, TSB_ITEM_TABLE).table;
    assert_string_equal(tsb_field_value(table->fields, "unit"), "m");
    assert_string_equal(table->columns[2].name, "word");
    for (int i = 0; i < ROWS; i++) {
        const tsb_value *row = tape_find(tape, TSB_ITEM_ROW).row;
        assert_true(row[0].integer == INT64_MIN + i);
        assert_true(i % 2 ? row[1].missing : row[1].real == i / 3.0);
        assert_string_equal(row[2].text, i % 3 ? "a\tb" : "");
    }
    assert_string_equal(tape_find(tape, TSB_ITEM_TABLE).table->name, "empty");
    assert_int_equal(tape_next(tape).type, TSB_ITEM_END);
    tape_free(tape);
}

static void write_run(tsb_writer *writer, uint32_t visits)
{
    static const tsb_waypoint path[] = {{0, 1, TSB_NO_ACTION, "from"}, {1, 0, 3, "to"}};
    tsb_begin_run(writer, &(tsb_run){.columns = TSB_H, .problem.asset = tsb_asset_of("map", 3)});
    for (uint32_t i = 0; i < visits; i++) {
        if (i == visits / 2)
            tsb_begin_iteration(writer, &(tsb_iteration){.threshold = 7});
        tsb_write_event(writer, &(tsb_event){i % 5, i % 2 ? TSB_LEAF : TSB_EXPANDED, .h = sqrt(i)});
    }
    tsb_write_solution(writer, &(tsb_solution){9, .visit = TSB_NO_VISIT});
    tsb_write_solution(writer, &(tsb_solution){2.5, visits - 1, path, 2});
    tsb_end_run(writer, &(tsb_result){TSB_SOLVED, .visits = 1});
}

static void a_result_sums_up_its_run(void **state)
{
    (void)state;
    struct tape *tape = tape_new();
    write_run(tape_record(tape, TSB_TRACES), 9);
    tape_finish(tape);
    tape_play(tape);
    assert_true(isnan(tape_find(tape, TSB_ITEM_ITERATION).iteration->threshold));
    const tsb_iteration *second = tape_find(tape, TSB_ITEM_ITERATION).iteration;
    assert_true(second->index == 1 && second->first_visit == 4 && second->threshold == 7);
    assert_int_equal(tape_find(tape, TSB_ITEM_SOLUTION).solution->count, 0);
    const tsb_waypoint *path = tape_find(tape, TSB_ITEM_SOLUTION).solution->path;
    assert_true(path[0].action == TSB_NO_ACTION && path[1].action == 3 && path[1].g == 1);
    assert_string_equal(path[1].state, "to");
    const tsb_result *result = tape_find(tape, TSB_ITEM_RESULT).result;
    assert_true(result->visits == 9 && result->expanded == 5 && result->max_depth == 4);
    assert_true(result->iterations == 2 && result->cost == 2.5 && result->length == 1);
    tape_free(tape);
}

static bool hand_over(void *writer, const void *part, size_t size)
{
    return tsb_write_part(writer, part, size) == TSB_OK;
}

static void a_branch_gives_the_same_bytes(void **state)
{
    (void)state;
    struct tape *direct = tape_new(), *relayed = tape_new();
    tsb_writer *branch = tsb_writer_branch(hand_over, tape_record(relayed, TSB_TRACES));
    tape_record(direct, TSB_TRACES);
    tsb_write_asset(relayed->writer, tsb_asset_of("map", 3));
    for (uint32_t visits = 1; visits <= 100000; visits *= 10) {
        write_run(direct->writer, visits);
        write_run(branch, visits);
    }
    assert_int_equal(tsb_flush(branch), TSB_OK);
    tape_finish(direct);
    tape_finish(relayed);
    assert_int_equal(relayed->size, direct->size);
    assert_memory_equal(relayed->bytes, direct->bytes, direct->size);
    tsb_writer_free(branch);
    tape_free(direct);
    tape_free(relayed);
}

/* Frees the writer. */
static void expect_error(tsb_writer *writer, const char *words)
{
    assert_int_not_equal(tsb_flush(writer), TSB_OK);
    assert_string_equal(tsb_writer_error(writer), words);
    tsb_writer_free(writer);
}

static void a_branch_cannot_spoil_the_stream(void **state)
{
    (void)state;
    struct tape *tape = tape_new();
    tsb_writer *branch = tsb_writer_branch(hand_over, tape_record(tape, TSB_TRACES));
    write_run(branch, 1);
    expect_error(branch, "a part was not delivered");
    assert_non_null(strstr(tsb_writer_error(tape->writer), "needs tsb_write_asset"));

    branch = tsb_writer_branch(hand_over, tape_record(tape, TSB_TRACES));
    tsb_begin_run(branch, &(tsb_run){0});
    assert_int_equal(tsb_flush(branch), TSB_OK);
    assert_int_equal(tsb_finish(tape->writer), TSB_ERR_USAGE);
    tsb_finish(branch);
    expect_error(branch, "tsb_finish was called on a branch");

    expect_error(tsb_writer_branch(NULL, NULL),
                 "a writer needs an open file or a function, and a kind");
    assert_int_equal(tsb_write_part(tape_record(tape, TSB_TRACES), "junk", 4), TSB_ERR_USAGE);
    tape_free(tape);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(assets_and_commands_are_stored_once),
        cmocka_unit_test(assets_without_digests_are_not_confused),
        cmocka_unit_test(an_action_is_named_before_its_events),
        cmocka_unit_test(tables_keep_their_rows),
        cmocka_unit_test(a_result_sums_up_its_run),
        cmocka_unit_test(a_branch_gives_the_same_bytes),
        cmocka_unit_test(a_branch_cannot_spoil_the_stream),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
