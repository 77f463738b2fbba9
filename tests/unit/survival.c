/* A trace outlasts what programs do around the library: signals, fork, and calls that it refuses.
 */
#include "base/random.h"
#include "tape.h"

#include <signal.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

enum { EVENTS = 100000 };

/* Noise, so that the stream is much larger than a pipe holds. */
static void write_events(tsb_writer *writer, size_t count)
{
    struct random random = random_from(1, 0);
    while (count-- > 0)
        tsb_write_event(writer, &(tsb_event){1, .g = random_real(&random), .parent = TSB_NO_VISIT});
}

static tsb_status finish(tsb_writer *writer)
{
    tsb_end_run(writer, &(tsb_result){.ending = TSB_EXHAUSTED});
    tsb_status status = tsb_finish(writer);
    tsb_writer_free(writer);
    return status;
}

/* The events read before the end, or a failure. It closes the file. */
static size_t count_events(FILE *file, tsb_status *status)
{
    struct tape tape = {.reader = tsb_reader_new(file)};
    size_t events;
    *status = tape_drain(&tape, &events);
    tsb_reader_free(tape.reader);
    fclose(file);
    return events;
}

static volatile sig_atomic_t alarms;

static void count_alarm(int number)
{
    (void)number;
    alarms++;
}

static void set_alarms(suseconds_t microseconds)
{
    sigaction(SIGALRM, &(struct sigaction){.sa_handler = count_alarm}, NULL);
    setitimer(ITIMER_REAL, &(struct itimerval){{0, microseconds}, {0, microseconds}}, NULL);
}

static void await_alarms(void)
{
    for (sig_atomic_t before = alarms; alarms < before + 50;)
        pause();
}

/* Each end in turn keeps the other waiting in a system call while the signals come. */
static void signals_lose_nothing_in_a_pipe(void **state)
{
    (void)state;
    int ends[2], child_status;
    assert_int_equal(pipe(ends), 0);
    pid_t child = fork();
    set_alarms(500);
    close(ends[child != 0]);
    if (child == 0) {
        tsb_writer *writer = tsb_writer_new(fdopen(ends[1], "w"), TSB_TRACES);
        tsb_writer_set_threads(writer, 0);
        tsb_begin_run(writer, &(tsb_run){.columns = TSB_G});
        write_events(writer, EVENTS);
        tsb_flush(writer);
        await_alarms();
        _exit((int)finish(writer));
    }
    await_alarms();
    tsb_status status;
    size_t events = count_events(fdopen(ends[0], "r"), &status);
    set_alarms(0);
    assert_int_equal(waitpid(child, &child_status, 0), child);
    assert_int_equal(child_status, 0);
    assert_int_equal(status, TSB_OK);
    assert_int_equal(events, EVENTS);
}

static void a_forked_child_leaves_the_stream_alone(void **state)
{
    (void)state;
    for (int goes_on = 0; goes_on <= 1; goes_on++) {
        FILE *file = tmpfile();
        tsb_writer *writer = tsb_writer_new(file, TSB_TRACES);
        tsb_begin_run(writer, &(tsb_run){.columns = TSB_G});
        write_events(writer, EVENTS);
        fflush(stdout);
        pid_t child = fork();
        if (child == 0) {
            signal(SIGALRM, SIG_DFL);
            alarm(20);
            if (goes_on)
                write_events(writer, 2 * EVENTS);
            bool refused =
                goes_on ? finish(writer) == TSB_ERR_USAGE : (tsb_writer_free(writer), true);
            fflush(NULL); /* as exit does */
            _exit(!refused);
        }
        int child_status;
        assert_int_equal(waitpid(child, &child_status, 0), child);
        assert_int_equal(child_status, 0);
        assert_int_equal(finish(writer), TSB_OK);
        rewind(file);
        tsb_status status;
        assert_int_equal(count_events(file, &status), EVENTS);
        assert_int_equal(status, TSB_OK);
    }
}

static tsb_status bad_depth(tsb_writer *writer)
{
    return tsb_write_event(writer, &(tsb_event){TSB_MAX_DEPTH + 1, .parent = TSB_NO_VISIT});
}

static tsb_status bad_outcome(tsb_writer *writer)
{
    return tsb_write_event(writer, &(tsb_event){1, TSB_OUTCOME_COUNT, .parent = TSB_NO_VISIT});
}

static tsb_status bad_third_of_a_batch(tsb_writer *writer)
{
    static const uint32_t depth[] = {1, 1, TSB_MAX_DEPTH + 1, 1};
    static const uint8_t outcome[LENGTH(depth)];
    static const uint64_t parent[LENGTH(depth)];
    static const double g[LENGTH(depth)];
    return tsb_write_batch(writer,
                           &(tsb_batch){LENGTH(depth), depth, outcome, .parent = parent, .g = g});
}

static tsb_status give_up(tsb_writer *writer)
{
    return tsb_abort(writer, "no") == TSB_OK ? TSB_ERR_ABORTED : TSB_OK;
}

/* The file is read straight after the refusal, since the program may exit there. */
static void every_accepted_event_can_be_salvaged(void **state)
{
    (void)state;
    static const struct {
        tsb_status (*call)(tsb_writer *writer);
        tsb_status refusal;
        size_t accepted;
    } cases[] = {{bad_depth, TSB_ERR_LIMIT, 0},
                 {bad_outcome, TSB_ERR_USAGE, 0},
                 {bad_third_of_a_batch, TSB_ERR_LIMIT, 2},
                 {tsb_finish, TSB_ERR_USAGE, 0},
                 {give_up, TSB_ERR_ABORTED, 0}};
    for (size_t i = 0; i < 2 * LENGTH(cases); i++) {
        struct tape *tape = tape_new();
        tsb_begin_run(tape_record(tape, TSB_TRACES),
                      &(tsb_run){.columns = TSB_G | (i % 2 ? TSB_PARENT : 0)});
        write_events(tape->writer, EVENTS);
        assert_int_equal(cases[i / 2].call(tape->writer), cases[i / 2].refusal);
        size_t events;
        tape_play(tape);
        assert_int_not_equal(tape_drain(tape, &events), TSB_OK);
        assert_int_equal(events, EVENTS + cases[i / 2].accepted);
        tape_free(tape);
    }
}

/* Salvage would stop at a record that is over a limit, so none may be written. */
static void a_refused_name_or_row_takes_nothing_with_it(void **state)
{
    (void)state;
    enum { HUGE_TEXT = 17 << 20 };
    char *text = memset(calloc(HUGE_TEXT + 1, 1), 'x', HUGE_TEXT);
    struct tape *tape = tape_new();
    size_t events;
    tsb_begin_run(tape_record(tape, TSB_TRACES), &(tsb_run){0});
    write_events(tape->writer, 10);
    assert_int_equal(tsb_name_action(tape->writer, text), TSB_ERR_LIMIT);
    tape_play(tape);
    assert_int_equal(tape_drain(tape, &events), TSB_ERR_TRUNCATED);
    assert_int_equal(events, 10);
    tape_free(tape);

    tape = tape_new();
    tsb_begin_table(tape_record(tape, TSB_TABLES),
                    &(tsb_table){"t", &(tsb_column){"name", TSB_TEXT}, .column_count = 1});
    tsb_write_row(tape->writer, &(tsb_value){.text = "kept"});
    assert_int_equal(tsb_write_row(tape->writer, &(tsb_value){.text = text}), TSB_ERR_LIMIT);
    tape_play(tape);
    assert_string_equal(tape_find(tape, TSB_ITEM_ROW).row->text, "kept");
    tape_free(tape);
    free(text);
}

/* The caller may have closed it. A flush would show here, as a change in the tape's size. */
static void a_call_refused_after_the_end_leaves_the_file_alone(void **state)
{
    (void)state;
    struct tape *tape = tape_new();
    tape_record(tape, TSB_TRACES);
    tape_finish(tape);
    size_t size = tape->size;
    fputc('x', tape->out);
    assert_int_equal(tsb_abort(tape->writer, "too late"), TSB_ERR_USAGE);
    assert_int_equal(tape->size, size);
    tape_free(tape);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(signals_lose_nothing_in_a_pipe),
        cmocka_unit_test(a_forked_child_leaves_the_stream_alone),
        cmocka_unit_test(every_accepted_event_can_be_salvaged),
        cmocka_unit_test(a_refused_name_or_row_takes_nothing_with_it),
        cmocka_unit_test(a_call_refused_after_the_end_leaves_the_file_alone),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
