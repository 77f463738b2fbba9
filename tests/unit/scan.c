/* A scan against a plain reader, and named columns against the values that were written. */
#include "scan/scan.h"
#include "base/random.h"
#include "scan/event_expressions.h"

#include <dirent.h>
#include <math.h>

#undef fail
#include "tape.h"

enum { ITERATIONS = 3, VISITS = 200000, TAIL = 100 };

static tsb_value score_of(uint64_t visit)
{
    return (tsb_value){.missing = visit % 7 == 0, .integer = (int64_t)(mix_bits(visit) % 100000)};
}

/* Noise makes the blocks costly. Each iteration ends with a small one, which the reader keeps. */
static int record(void **state)
{
    static const char *const names[] = {"note", "score"};
    static const tsb_type types[] = {TSB_TEXT, TSB_INTEGER};
    struct tape *tape = *state = tape_new();
    tsb_writer *writer = tape_record(tape, TSB_TRACES);
    tsb_begin_run(writer, &(tsb_run){.columns = TSB_G | TSB_H | TSB_ACTION,
                                     .extras = {names, 2},
                                     .extra_types = types});
    for (uint64_t visit = 0, depth = 0; visit < ITERATIONS * VISITS; visit++) {
        uint64_t noise = mix_bits(~visit), place = visit % VISITS;
        if (place == 0)
            tsb_begin_iteration(writer, &(tsb_iteration){.threshold = (double)visit});
        if (place == VISITS - TAIL) {
            tsb_flush(writer);
            tsb_write_solution(writer, &(tsb_solution){.cost = 1, .visit = visit - 1});
        }
        depth = place == 0 ? 0 : 1 + noise % (depth + 1);
        tsb_value values[] = {{.text = "a"}, score_of(visit)};
        tsb_write_event(writer, &(tsb_event){.depth = (uint32_t)depth,
                                             .g = (double)visit,
                                             .h = (double)(noise >> 50),
                                             .action = place ? (uint32_t)visit % 4 : TSB_NO_ACTION,
                                             .values = values});
    }
    tsb_end_run(writer, &(tsb_result){0});
    tape_finish(tape);
    return 0;
}

static int erase(void **state)
{
    tape_free(*state);
    return 0;
}

/* A reader of the tape's first `size` bytes, as a file or as a pipe. */
struct playback {
    FILE *file;
    tsb_reader *reader;
};

static ptrdiff_t read_as_pipe(void *file, void *buffer, size_t size)
{
    return (ptrdiff_t)fread(buffer, 1, size, file);
}

static struct playback play(const struct tape *tape, size_t size, bool as_pipe)
{
    FILE *file = tmpfile();
    assert_int_equal(fwrite(tape->bytes, 1, size, file), size);
    rewind(file);
    return (struct playback){file,
                             as_pipe ? tsb_reader_from(read_as_pipe, file) : tsb_reader_new(file)};
}

static void stop(struct playback playback)
{
    tsb_reader_free(playback.reader);
    fclose(playback.file);
}

static size_t count_threads(void)
{
    size_t count = 0;
    DIR *tasks = opendir("/proc/self/task");
    assert_non_null(tasks);
    for (const struct dirent *entry; (entry = readdir(tasks));)
        count += entry->d_name[0] != '.';
    closedir(tasks);
    return count;
}

static bool wants_last_iteration(void *context, const tsb_item *item)
{
    (void)context;
    return item->block->first_visit >= (ITERATIONS - 1) * VISITS + 1;
}

static void assert_same_item(const tsb_item *a, const tsb_item *b)
{
    assert_int_equal(a->type, b->type);
    if (a->type != TSB_ITEM_EVENTS)
        return;
    size_t count = a->batch->count;
    assert_int_equal(a->iteration->index, b->iteration->index);
    assert_int_equal(count, b->batch->count);
    assert_memory_equal(a->batch->visit, b->batch->visit, count * sizeof(uint64_t));
    assert_memory_equal(a->batch->h, b->batch->h, count * sizeof(double));
    assert_int_equal(!a->batch->parent, !b->batch->parent);
    if (a->batch->parent)
        assert_memory_equal(a->batch->parent, b->batch->parent, count * sizeof(uint64_t));
}

/* The plain reader decodes every block, and those that the request refuses are dropped after. */
static tsb_status read_wanted(tsb_reader *reader, struct scan_request request, bool *wanted,
                              tsb_item *item)
{
    tsb_status status;
    while ((status = tsb_read(reader, item)) == TSB_OK) {
        if (item->type == TSB_ITEM_BLOCK)
            *wanted = !request.wants_block || request.wants_block(NULL, item);
        else if (item->type != TSB_ITEM_EVENTS || *wanted)
            break;
    }
    return status;
}

/* Returns whether the scan started threads. */
static bool compare(const struct tape *tape, size_t size, bool as_pipe, unsigned threads,
                    struct scan_request request)
{
    struct playback plain = play(tape, size, true), scanned = play(tape, size, as_pipe);
    struct scan *scan = scan_new(scanned.reader, threads);
    tsb_reader_select(plain.reader, request.select | TSB_BLOCKS);
    tsb_item expected = {.type = TSB_ITEM_STREAM}, item;
    size_t events = 0, threads_before = count_threads();
    tsb_status status = TSB_OK;
    for (bool wanted = true; status == TSB_OK && expected.type != TSB_ITEM_END;) {
        status = read_wanted(plain.reader, request, &wanted, &expected);
        assert_int_equal(scan_read(scan, &item), status);
        if (status == TSB_OK)
            assert_same_item(&expected, &item);
        if (status == TSB_OK && item.type == TSB_ITEM_RUN)
            scan_select(scan, &item, &request);
        events += status == TSB_OK && item.batch ? item.batch->count : 0;
    }
    assert_true(events > VISITS / 2);
    assert_int_equal(status, size == tape->size ? TSB_OK : TSB_ERR_TRUNCATED);
    assert_string_equal(scan_error(scan), tsb_reader_error(plain.reader));
    bool started = count_threads() > threads_before;
    scan_free(scan);
    stop(plain);
    stop(scanned);
    return started;
}

static const struct scan_request usual = {.select = TSB_VISIT | TSB_H};

static void any_number_of_threads_gives_the_readers_items(void **state)
{
    const struct tape *tape = *state;
    assert_false(compare(tape, tape->size, false, 1, usual));
    assert_true(compare(tape, tape->size, false, 2, usual));
    assert_true(compare(tape, tape->size, false, 100, usual));
}

static void a_failure_comes_after_the_batches_before_it(void **state)
{
    const struct tape *tape = *state;
    assert_true(compare(tape, tape->size / 10 * 9, false, 3, usual));
}

static void pipes_and_parents_get_no_threads(void **state)
{
    const struct tape *tape = *state;
    assert_false(compare(tape, tape->size, true, 3, usual));
    assert_false(compare(tape, tape->size, false, 3,
                         (struct scan_request){.select = usual.select | TSB_PARENT}));
}

static void skipped_blocks_leave_the_others_right(void **state)
{
    const struct tape *tape = *state;
    for (unsigned way = 0; way < 4; way++)
        compare(tape, tape->size, way & 1, 3,
                (struct scan_request){.select = usual.select | (way & 2 ? TSB_PARENT : 0U),
                                      .wants_block = wants_last_iteration});
}

static double written(const char *name, uint64_t visit)
{
    if (strcmp(name, "score") == 0)
        return score_of(visit).missing ? (double)NAN : (double)score_of(visit).integer;
    return (double)visit + (strcmp(name, "f") == 0 ? (double)(mix_bits(~visit) >> 50) : 0);
}

static void a_named_column_gives_what_was_written(void **state)
{
    const struct tape *tape = *state;
    static const char *const names[] = {"score", "visit", "g", "f"};
    for (size_t n = 0; n < LENGTH(names); n++) {
        struct playback playback = play(tape, tape->size, false);
        struct scan *scan = scan_new(playback.reader, 2);
        struct expression column = {0};
        struct event_expressions set = {0};
        assert_true(expression_parse(&column, names[n]) && event_expressions_add(&set, &column));
        uint64_t visit = 0;
        for (tsb_item item; scan_read(scan, &item) == TSB_OK && item.type != TSB_ITEM_END;) {
            if (item.type == TSB_ITEM_RUN) {
                assert_true(event_expressions_bind(&set, item.run));
                scan_select(scan, &item, &(struct scan_request){set.select, .extras = set.extras});
            }
            double room[TSB_BATCH_EVENTS];
            assert_true(!item.batch || event_expressions_load(&set, &item));
            const double *numbers =
                item.batch ? expression_reals(&column, item.batch->count, room) : NULL;
            for (size_t i = 0; numbers && i < item.batch->count; i++) {
                double expected = written(names[n], visit++);
                if (isnan(expected) ? !isnan(numbers[i]) : numbers[i] != expected)
                    fail_msg("%s is %g, not %g", names[n], numbers[i], expected);
            }
        }
        assert_int_equal(visit, ITERATIONS * VISITS);
        event_expressions_free(&set);
        expression_free(&column);
        scan_free(scan);
        stop(playback);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_number_of_threads_gives_the_readers_items),
        cmocka_unit_test(a_failure_comes_after_the_batches_before_it),
        cmocka_unit_test(pipes_and_parents_get_no_threads),
        cmocka_unit_test(skipped_blocks_leave_the_others_right),
        cmocka_unit_test(a_named_column_gives_what_was_written),
    };
    return cmocka_run_group_tests(tests, record, erase);
}
