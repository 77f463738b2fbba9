/* A writer refuses calls out of order and values out of range, and takes those at the limits. */
#include "tape.h"

static const tsb_column one_column[] = {{"n", TSB_INTEGER}};
static const tsb_table one_table = {"t", one_column, .column_count = 1};
static const char *const no_names[TSB_MAX_EXTRAS + 1];

static struct tape *start(tsb_kind kind)
{
    struct tape *tape = tape_new();
    tape_record(tape, kind);
    return tape;
}

static struct tape *start_run(tsb_run run)
{
    struct tape *tape = start(TSB_TRACES);
    tsb_begin_run(tape->writer, &run);
    return tape;
}

/* The failure sticks, and an abort still reaches the reader. Frees the tape. */
static void expect_failure(struct tape *tape, tsb_status status, const char *words)
{
    tsb_flush(tape->writer);
    assert_int_equal(tsb_write_event(tape->writer, &(tsb_event){0}), status);
    assert_int_equal(tsb_finish(tape->writer), status);
    if (!strstr(tsb_writer_error(tape->writer), words))
        fail_msg("'%s' lacks '%s'", tsb_writer_error(tape->writer), words);
    assert_int_equal(tsb_abort(tape->writer, "gave up"), TSB_OK);
    tape_play(tape);
    assert_int_equal(tape_drain(tape, &(size_t){0}), TSB_ERR_ABORTED);
    assert_non_null(strstr(tsb_reader_error(tape->reader), "gave up"));
    tape_free(tape);
}

/* Starts a stream, makes the call, which may use `writer`, and expects it to fail. */
#define REFUSES(started, call, status, words) \
    do {                                      \
        struct tape *tape = (started);        \
        tsb_writer *writer = tape->writer;    \
        (void)(call);                         \
        expect_failure(tape, status, words);  \
    } while (0)

static void calls_out_of_order(void **state)
{
    (void)state;
    const tsb_run run = {0};
    const tsb_status usage = TSB_ERR_USAGE;
    REFUSES(start(TSB_TRACES), tsb_write_event(writer, &(tsb_event){0}), usage, "outside a run");
    REFUSES(start(TSB_TRACES), tsb_write_batch(writer, &(tsb_batch){0}), usage, "outside a run");
    REFUSES(start(TSB_TRACES), tsb_name_action(writer, "a"), usage, "outside a run");
    REFUSES(start(TSB_TRACES), tsb_end_run(writer, &(tsb_result){0}), usage, "outside a run");
    REFUSES(start(TSB_TRACES), tsb_begin_table(writer, &one_table), usage, "stream of traces");
    REFUSES(start(TSB_TABLES), tsb_write_row(writer, &(tsb_value){0}), usage, "outside a table");
    REFUSES(start(TSB_TABLES), tsb_write_problem(writer, &run.problem), usage, "of tables");
    REFUSES(start(TSB_PROBLEMS), tsb_begin_run(writer, &run), usage, "stream of problems");
    REFUSES(start_run(run), tsb_begin_run(writer, &run), usage, "before tsb_end_run");
    REFUSES(start_run(run), tsb_write_commands(writer, "x"), usage, "before tsb_end_run");
    REFUSES(start_run(run), tsb_finish(writer), usage, "before tsb_end_run");
    REFUSES(start_run((tsb_run){.totals_only = true}), tsb_write_event(writer, &(tsb_event){0}),
            usage, "totals only");
}

static void nothing_follows_the_end(void **state)
{
    (void)state;
    for (int aborts = 0; aborts <= 1; aborts++) {
        struct tape *tape = start(TSB_TABLES);
        tsb_begin_table(tape->writer, &one_table);
        tsb_write_row(tape->writer, &(tsb_value){0});
        assert_int_equal(aborts ? tsb_abort(tape->writer, NULL) : tsb_finish(tape->writer), TSB_OK);
        size_t size = tape->size;
        tsb_flush(tape->writer);
        assert_int_equal(tsb_finish(tape->writer), TSB_ERR_USAGE);
        assert_int_equal(tsb_abort(tape->writer, NULL), TSB_ERR_USAGE);
        assert_non_null(strstr(tsb_writer_error(tape->writer), "after the end"));
        fflush(tape->out);
        assert_int_equal(tape->size, size);
        tape_free(tape);
    }
}

static void refuses_event(tsb_run run, tsb_event event, tsb_status status, const char *words)
{
    struct tape *tape = start_run(run);
    tsb_write_event(tape->writer,
                    &(tsb_event){.visit = 5, .parent = TSB_NO_VISIT, .extras = &(double){0}});
    tsb_write_event(tape->writer, &event);
    expect_failure(tape, status, words);
}

static void wild_events(void **state)
{
    (void)state;
    const tsb_run plain = {0}, numbered = {.columns = TSB_VISIT | TSB_PARENT};
    refuses_event(plain, (tsb_event){.outcome = TSB_OUTCOME_COUNT}, TSB_ERR_USAGE, "outcome");
    refuses_event(plain, (tsb_event){.outcome = (tsb_outcome)256}, TSB_ERR_USAGE, "outcome");
    refuses_event(plain, (tsb_event){.depth = TSB_MAX_DEPTH + 1}, TSB_ERR_LIMIT, "deeper");
    refuses_event(numbered, (tsb_event){.visit = 5}, TSB_ERR_USAGE, "does not follow");
    refuses_event(numbered, (tsb_event){.visit = TSB_MAX_COUNT + 1}, TSB_ERR_USAGE, "visit");
    refuses_event(numbered, (tsb_event){.visit = 6, .parent = 6}, TSB_ERR_USAGE, "parent");
    refuses_event((tsb_run){.extras = {no_names, 1}}, (tsb_event){0}, TSB_ERR_USAGE, "extra");

    tsb_batch batch = {1, &(uint32_t){0}, &(uint8_t){0},
                       .extras = (const double *[]){&(double){0}, NULL}};
    REFUSES(start_run((tsb_run){.columns = TSB_G}), tsb_write_batch(writer, &batch), TSB_ERR_USAGE,
            "lacks a column");
    REFUSES(start_run((tsb_run){.extras = {no_names, 2}}), tsb_write_batch(writer, &batch),
            TSB_ERR_USAGE, "lacks a column");
}

static void wild_descriptions(void **state)
{
    (void)state;
    const tsb_run run = {0};
    const tsb_status usage = TSB_ERR_USAGE, limit = TSB_ERR_LIMIT;
    expect_failure(start((tsb_kind)3), usage, "kind");
    expect_failure(start_run((tsb_run){.columns = TSB_EVERYTHING}), usage, "columns");
    expect_failure(start_run((tsb_run){.search = (tsb_search)9}), usage, "search");
    expect_failure(start_run((tsb_run){.extras = {no_names, LENGTH(no_names)}}), limit, "extra");
    expect_failure(start_run((tsb_run){.actions.count = TSB_MAX_LIST + 1}), limit, "a list");
    expect_failure(start_run((tsb_run){.problem.asset.size = 1}), usage, "no bytes");
    expect_failure(start_run((tsb_run){.problem.asset = {"", 1U << 31, 1}}), limit, "limit");
    REFUSES(start_run(run), tsb_begin_iteration(writer, &(tsb_iteration){.index = UINT64_MAX}),
            limit, "2^62");
    REFUSES(start_run(run), tsb_write_solution(writer, &(tsb_solution){.count = 1}), usage, "path");
    REFUSES(start_run(run), tsb_end_run(writer, &(tsb_result){.ending = TSB_ENDING_COUNT}), usage,
            "ending");
    tsb_table table = {"t", &(tsb_column){"n", (tsb_type)3}, .column_count = 1};
    REFUSES(start(TSB_TABLES), tsb_begin_table(writer, &table), usage, "type");
    table.column_count = 0;
    REFUSES(start(TSB_TABLES), tsb_begin_table(writer, &table), limit, "0 columns");
    table.column_count = TSB_MAX_TABLE_COLUMNS + 1;
    REFUSES(start(TSB_TABLES), tsb_begin_table(writer, &table), limit, "1025 columns");
}

static char *long_text(size_t length)
{
    return memset(calloc(length + 1, 1), 'x', length);
}

static void texts_over_their_limits(void **state)
{
    (void)state;
    char *text = long_text(16 << 20);
    expect_failure(start_run((tsb_run){.label = text}), TSB_ERR_LIMIT, "over the limit");
    text[TSB_MAX_STATE + 1] = '\0';
    refuses_event((tsb_run){.columns = TSB_STATE}, (tsb_event){.state = text}, TSB_ERR_LIMIT,
                  "a state has 1048576 bytes");
    free(text);
}

/* Together the states are more than one block may hold. */
static void values_at_their_limits_are_read_back(void **state)
{
    (void)state;
    enum { EVENTS = 10 };
    char *text = long_text(TSB_MAX_STATE);
    struct tape *tape = start_run((tsb_run){.columns = TSB_VISIT | TSB_ACTION | TSB_STATE});
    tsb_begin_iteration(tape->writer, &(tsb_iteration){.index = TSB_MAX_COUNT});
    tsb_event event = {TSB_MAX_DEPTH, .action = TSB_NO_ACTION - 1, .state = text};
    for (event.visit = TSB_MAX_COUNT - EVENTS + 1; event.visit <= TSB_MAX_COUNT; event.visit++)
        tsb_write_event(tape->writer, &event);
    tsb_end_run(tape->writer, &(tsb_result){0});
    tape_finish(tape);

    tsb_reader_select(tape_play(tape), TSB_ALL_COLUMNS & ~TSB_PARENT);
    for (uint64_t visit = TSB_MAX_COUNT - EVENTS + 1; visit <= TSB_MAX_COUNT;) {
        tsb_item item = tape_find(tape, TSB_ITEM_EVENTS);
        assert_int_equal(item.iteration->index, TSB_MAX_COUNT);
        for (size_t i = 0; i < item.batch->count; i++) {
            assert_int_equal(item.batch->visit[i], visit++);
            assert_int_equal(item.batch->depth[i], event.depth);
            assert_int_equal(item.batch->action[i], event.action);
            assert_true(strcmp(item.batch->state[i], text) == 0);
        }
    }
    tape_find(tape, TSB_ITEM_END);
    tape_free(tape);
    free(text);
}

static void a_flush_makes_every_event_readable(void **state)
{
    (void)state;
    struct tape *tape = start_run((tsb_run){0});
    for (size_t written = 0, wanted = 1; wanted < 1000000; wanted *= 9) {
        for (; written < wanted; written++)
            tsb_write_event(tape->writer, &(tsb_event){.depth = (uint32_t)(written % 7)});
        assert_int_equal(tsb_flush(tape->writer), TSB_OK);
        size_t read;
        tape_play(tape);
        assert_int_equal(tape_drain(tape, &read), TSB_ERR_TRUNCATED);
        assert_int_equal(read, written);
    }
    tape_free(tape);
}

static void a_full_disk_is_reported(void **state)
{
    (void)state;
    FILE *full = fopen("/dev/full", "w");
    tsb_writer *writer = tsb_writer_new(full, TSB_TRACES);
    assert_int_equal(tsb_finish(writer), TSB_ERR_IO);
    assert_string_equal(tsb_writer_error(writer), "No space left on device");
    tsb_writer_free(writer);
    fclose(full);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(calls_out_of_order),
        cmocka_unit_test(nothing_follows_the_end),
        cmocka_unit_test(wild_events),
        cmocka_unit_test(wild_descriptions),
        cmocka_unit_test(texts_over_their_limits),
        cmocka_unit_test(values_at_their_limits_are_read_back),
        cmocka_unit_test(a_flush_makes_every_event_readable),
        cmocka_unit_test(a_full_disk_is_reported),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
