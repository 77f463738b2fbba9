/* Columns of the user's own, and values given on return, come back as they were meant. The expected
 * value of each cell is a function of its event's position, so no test stores what it wrote. */
#include "base/random.h"
#include "tape.h"

#include <inttypes.h>
#include <math.h>
#include <unistd.h>

enum { COUNT, SCORE, REASON, EXTRAS };

static const char *const names[EXTRAS] = {"count", "score", "reason"};
static const tsb_type types[EXTRAS] = {TSB_INTEGER, TSB_REAL, TSB_TEXT};

struct cells {
    tsb_value values[EXTRAS];
    char reason[24], state[24];
    tsb_event event;
};

static const tsb_event *final_event(struct cells *cells, uint64_t position, uint32_t depth)
{
    static const int64_t edges[] = {INT64_MIN, INT64_MAX, 9007199254740993, -1, 0};
    uint64_t bits = mix_bits(position + 1);
    snprintf(cells->reason, sizeof cells->reason, "%.*" PRIu64, (int)(bits >> 8 & 1),
             bits >> 16 & 63);
    snprintf(cells->state, sizeof cells->state, "s%" PRIu64, position);
    cells->values[COUNT] =
        (tsb_value){bits % 7 == 0, .integer = bits % 3 ? (int64_t)bits : edges[bits % 5]};
    cells->values[SCORE] = (tsb_value){bits % 11 == 0, .real = (double)(bits >> 40) / 8};
    cells->values[REASON] = (tsb_value){bits % 13 == 0, .text = cells->reason};
    cells->event =
        (tsb_event){depth, bits % 4 ? TSB_EXPANDED : TSB_CUTOFF, .h = (double)(bits % 100),
                    .state = cells->state, .values = cells->values};
    return &cells->event;
}

static void assert_same_value(tsb_type type, tsb_value expected, tsb_value actual)
{
    assert_int_equal(actual.missing, expected.missing);
    if (!expected.missing && type == TSB_TEXT)
        assert_string_equal(actual.text, expected.text);
    else if (!expected.missing)
        assert_int_equal(actual.integer, expected.integer); /* a real's bits too */
}

static void assert_final(const tsb_batch *batch, size_t i)
{
    struct cells cells;
    const tsb_event *event = final_event(&cells, batch->visit[i], 0);
    assert_int_equal(batch->outcome[i], event->outcome);
    assert_true(batch->h[i] == event->h);
    assert_string_equal(batch->state[i], event->state);
    for (size_t extra = 0; extra < EXTRAS; extra++) {
        tsb_value value = cells.values[extra];
        assert_int_equal(batch->values[extra].type, types[extra]);
        assert_same_value(types[extra], value, tsb_vector_value(&batch->values[extra], i));
        if (value.missing || extra == REASON)
            assert_true(isnan(batch->extras[extra][i]));
        else
            assert_true(batch->extras[extra][i] ==
                        (extra == COUNT ? (double)value.integer : value.real));
    }
}

static tsb_writer *begin(struct tape *tape)
{
    tsb_begin_run(
        tape_record(tape, TSB_TRACES),
        &(tsb_run){.columns = TSB_H | TSB_STATE, .extras = {names, EXTRAS}, .extra_types = types});
    return tape->writer;
}

static void end(struct tape *tape)
{
    tsb_end_run(tape->writer, &(tsb_result){.ending = TSB_EXHAUSTED});
    tape_finish(tape);
}

static void assert_all_final(struct tape *tape, uint64_t visits)
{
    uint64_t seen = 0, expanded = 0;
    tsb_item item;
    while ((item = tape_next(tape)).type != TSB_ITEM_RESULT)
        for (size_t i = 0; item.batch && i < item.batch->count; i++, seen++) {
            assert_final(item.batch, i);
            expanded += item.batch->outcome[i] == TSB_EXPANDED;
        }
    assert_int_equal(seen, visits);
    assert_int_equal(item.result->expanded, expanded);
    assert_int_equal(tape_next(tape).type, TSB_ITEM_END);
}

static void every_type_survives_events_batches_and_subsets(void **state)
{
    (void)state;
    enum { VISITS = 70000 };
    struct tape *tape = tape_new(), *copy = tape_new();
    struct cells cells;
    begin(tape);
    for (uint64_t i = 0; i < VISITS; i++) {
        tsb_write_event(tape->writer, final_event(&cells, i, 1));
        cells.event.outcome = TSB_QUEUED;
        tsb_write_event(tape->writer, &cells.event);
    }
    end(tape);
    tsb_reader_select(tape_play(tape), TSB_ALL_COLUMNS);
    assert_all_final(tape, VISITS);

    tsb_subset *subset = tsb_subset_new();
    tape_play(tape);
    tsb_begin_run(tape_record(copy, TSB_TRACES), tape_find(tape, TSB_ITEM_RUN).run);
    for (tsb_item item; (item = tape_next(tape)).type != TSB_ITEM_RESULT;) {
        uint32_t positions[TSB_BATCH_EVENTS], count = 0;
        for (uint32_t i = 0; item.batch && i < item.batch->count; i++)
            if (tsb_is_visit(item.batch->outcome[i]))
                positions[count++] = i;
        if (!count)
            continue;
        tsb_write_batch(copy->writer,
                        tsb_subset_range(subset, item.run, item.batch, positions[0], 1));
        tsb_write_batch(copy->writer,
                        tsb_subset_pick(subset, item.run, item.batch, positions + 1, count - 1));
    }
    end(copy);
    tape_play(copy);
    assert_all_final(copy, VISITS);
    tsb_subset_free(subset);
    tape_free(copy);
    tape_free(tape);
}

static void only_the_selected_extras_are_decoded(void **state)
{
    (void)state;
    struct tape *tape = tape_new();
    struct cells cells;
    tsb_write_event(begin(tape), final_event(&cells, 0, 0));
    end(tape);
    for (size_t wanted = 0; wanted < EXTRAS; wanted++) {
        tsb_reader_select_extras(tape_play(tape), 1U << wanted);
        const tsb_batch *batch = tape_find(tape, TSB_ITEM_EVENTS).batch;
        assert_same_value(types[wanted], cells.values[wanted],
                          tsb_vector_value(&batch->values[wanted], 0));
        assert_null(batch->values[(wanted + 1) % EXTRAS].reals);
        assert_null(batch->extras[(wanted + 1) % EXTRAS]);
    }
    tape_free(tape);
}

/* A random tree of that many visits, each opened knowing nothing but its depth. */
static void write_on_return(tsb_writer *writer, uint64_t seed, uint64_t visits, uint32_t deepest)
{
    static const tsb_value unknown[EXTRAS] = {
        {.missing = true}, {.missing = true}, {.missing = true}};
    struct random random = random_from(seed, 0);
    uint64_t *path = calloc(deepest + 1, sizeof *path);
    struct cells cells;
    for (uint64_t next = 0, depth = 0; next < visits || depth > 0;) {
        if (next < visits && depth <= deepest && (depth < 2 || random_below(&random, 100) < 52)) {
            tsb_open_visit(writer, &(tsb_event){(uint32_t)depth, .h = NAN, .values = unknown},
                           TSB_OUTCOME | TSB_H | TSB_STATE | TSB_EXTRAS);
            path[depth++] = next++;
        } else {
            tsb_close_visit(writer, final_event(&cells, path[--depth], 0));
        }
        if (random_below(&random, 20000) == 0)
            tsb_flush(writer);
    }
    free(path);
}

static void values_on_return_are_ordinary_columns(void **state)
{
    (void)state;
    /* The largest is too much for a reader to keep in memory. */
    static const uint64_t sizes[] = {1, 600, 40000, 500000};
    for (size_t i = 0; i < LENGTH(sizes); i++) {
        struct tape *tape = tape_new();
        write_on_return(begin(tape), i, sizes[i], i == 2 ? 5000 : 30);
        end(tape);
        tape_play(tape);
        assert_all_final(tape, sizes[i]);
        play_in_order(tape);
        assert_all_final(tape, sizes[i]);
        assert_true(i + 1 < LENGTH(sizes) || tape->size > 5 << 20);
        tape_free(tape);
    }
}

static void a_reader_that_wants_no_late_column_does_not_read_ahead(void **state)
{
    (void)state;
    struct tape *tape = tape_new();
    write_on_return(begin(tape), 1, 200000, 30);
    end(tape);
    tsb_reader_select(play_in_order(tape), TSB_DEPTH | TSB_PARENT);
    tape_find(tape, TSB_ITEM_EVENTS);
    assert_true((size_t)ftell(tape->in) < tape->size / 4);
    tape_free(tape);
}

static void a_block_is_completed_on_another_thread_but_never_copied(void **state)
{
    (void)state;
    struct tape *tape = tape_new(), *copy = tape_new();
    write_on_return(begin(tape), 1, 100000, 30);
    end(tape);
    tsb_decoder *decoder = tsb_decoder_new();
    tsb_reader_select(tape_play(tape), TSB_BLOCKS);
    tsb_item item = tape_find(tape, TSB_ITEM_BLOCK);
    assert_true(item.block->incomplete);
    assert_int_equal(tsb_copy_block(begin(copy), item.block), TSB_ERR_USAGE);
    assert_int_equal(tsb_take_block(tape->reader, decoder, TSB_ALL_COLUMNS & ~TSB_PARENT), TSB_OK);
    uint64_t seen = 0, expected = item.block->last_visit + 1;
    tape_play(tape); /* the decoder needs its reader no more */
    for (const tsb_batch *batch; tsb_decode(decoder, &batch) == TSB_OK && batch;)
        for (size_t i = 0; i < batch->count; i++, seen++)
            assert_final(batch, i);
    assert_int_equal(seen, expected);
    tsb_decoder_free(decoder);
    tape_free(copy);
    tape_free(tape);
}

static void extras_that_change_are_final_from_the_start(void **state)
{
    (void)state;
    struct tape *tape = tape_new();
    tsb_writer *writer = tape_record(tape, TSB_TRACES);
    tsb_begin_run(writer, &(tsb_run){.extras_change = true});
    tsb_write_event(writer, &(tsb_event){0});
    tsb_open_visit(writer, &(tsb_event){0}, TSB_EXTRAS);
    tsb_set_extra(writer, 0, "a", TSB_INTEGER);
    tsb_set_extra(writer, 1, "b", TSB_INTEGER);
    tsb_write_event(
        writer, &(tsb_event){1, .values = (tsb_value[]){{.integer = INT64_MAX}, {.integer = 3}}});
    tsb_set_extra(writer, 0, NULL, TSB_REAL);
    tsb_set_extra(writer, 1, NULL, TSB_REAL);
    tsb_close_visit(writer, &(tsb_event){.values = (tsb_value[]){{.real = 0.1}, {.real = 0.5}}});
    tsb_set_extra(writer, 0, NULL, TSB_TEXT);
    tsb_write_event(writer,
                    &(tsb_event){1, .values = (tsb_value[]){{.text = ""}, {.missing = true}}});
    end(tape);
    const tsb_value expected[][2] = {{{.missing = true}, {.missing = true}},
                                     {{.text = "0.1"}, {.real = 0.5}},
                                     {{.text = "9223372036854775807"}, {.real = 3}},
                                     {{.text = ""}, {.missing = true}}};
    for (int piped = 0; piped <= 1; piped++) {
        (piped ? play_in_order : tape_play)(tape);
        const tsb_run *run = tape_find(tape, TSB_ITEM_RUN).run;
        assert_int_equal(run->extras.count, 2);
        assert_string_equal(run->extras.items[1], "b");
        assert_true(run->extra_types[0] == TSB_TEXT && run->extra_types[1] == TSB_REAL);
        size_t seen = 0;
        for (tsb_item item; (item = tape_next(tape)).type != TSB_ITEM_END;)
            for (size_t i = 0; item.batch && i < item.batch->count; i++, seen++)
                for (size_t extra = 0; extra < 2; extra++)
                    assert_same_value(run->extra_types[extra], expected[seen][extra],
                                      tsb_vector_value(&item.batch->values[extra], i));
        assert_int_equal(seen, LENGTH(expected));
    }
    tape_free(tape);
}

/* ---- All of it at once ---- */

enum { MIXED_VISITS = 30000, GAP = 3 };

/* Visits stay open across gaps in their numbers, other events, solutions, iterations and new
 * extras. The late values of the root are the last record before the result. */
static void write_mixed(tsb_writer *writer, uint64_t seed)
{
    static const tsb_value unknown[EXTRAS] = {
        {.missing = true}, {.missing = true}, {.missing = true}};
    struct random random = random_from(seed, 0);
    uint64_t path[40], visits = 0, next = 0;
    struct cells cells;
    tsb_begin_run(writer, &(tsb_run){.columns = TSB_H | TSB_STATE | TSB_VISIT | TSB_PARENT,
                                     .extras_change = true});
    for (uint32_t depth = 0, extras = 0; visits < MIXED_VISITS || depth > 0;) {
        tsb_event event = {depth, .visit = next, .values = unknown,
                           .parent = depth ? path[depth - 1] : TSB_NO_VISIT};
        uint64_t choice = random_below(&random, 6000);
        if (depth >= 2 && extras < EXTRAS) {
            tsb_set_extra(writer, extras, names[extras], types[extras]);
            extras++;
        } else if (choice == 0) {
            tsb_begin_iteration(writer, &(tsb_iteration){.first_visit = next += GAP});
        } else if (choice == 1) {
            tsb_write_solution(writer, &(tsb_solution){.visit = TSB_NO_VISIT});
        } else if (choice < 600) {
            event.outcome = TSB_QUEUED;
            tsb_write_event(writer, &event);
            next += GAP * (choice % 2);
        } else if (visits < MIXED_VISITS && depth < LENGTH(path) && (depth < 3 || choice % 2)) {
            tsb_open_visit(writer, &event, TSB_OUTCOME | TSB_H | TSB_STATE | TSB_EXTRAS);
            path[depth++] = next++;
            visits++;
        } else {
            tsb_close_visit(writer, final_event(&cells, path[--depth], 0));
        }
    }
    tsb_end_run(writer, &(tsb_result){.ending = TSB_EXHAUSTED});
}

static bool pass_part(void *writer, const void *part, size_t size)
{
    return tsb_write_part(writer, part, size) == TSB_OK;
}

static void late_values_outlast_all_else_that_a_run_holds(void **state)
{
    (void)state;
    for (uint64_t seed = 0; seed < 4; seed++) {
        struct tape *tape = tape_new(), *branched = tape_new();
        write_mixed(tape_record(tape, TSB_TRACES), seed);
        tape_finish(tape);
        tsb_writer *branch = tsb_writer_branch(pass_part, tape_record(branched, TSB_TRACES));
        write_mixed(branch, seed);
        assert_int_equal(tsb_flush(branch), TSB_OK);
        tsb_writer_free(branch);
        tape_finish(branched);
        assert_int_equal(branched->size, tape->size);
        assert_memory_equal(branched->bytes, tape->bytes, tape->size);

        tsb_reader *reader = (seed & 1 ? play_in_order : tape_play)(tape);
        if (seed & 2)
            tsb_reader_salvage(reader);
        tsb_reader_select(reader, TSB_ALL_COLUMNS | TSB_SEEK);
        tape_find(tape, TSB_ITEM_RUN);
        for (uint64_t visit = MIXED_VISITS; visit > 0; visit /= 3) {
            const tsb_batch *batch;
            tsb_seek(reader, visit - 1);
            assert_int_equal(tsb_read_events(reader, &batch, NULL), TSB_OK);
            for (size_t i = 0; i < batch->count; i++)
                assert_final(batch, i);
        }
        assert_all_final(tape, MIXED_VISITS);
        tape_free(branched);
        tape_free(tape);
    }
}

static void misuse_is_refused(void **state)
{
    (void)state;
    struct tape *tape = tape_new();
    struct cells cells;
    assert_int_equal(tsb_close_visit(begin(tape), final_event(&cells, 0, 0)), TSB_ERR_USAGE);
    assert_int_equal(tsb_open_visit(begin(tape), &cells.event, TSB_DEPTH), TSB_ERR_USAGE);
    assert_int_equal(tsb_set_extra(begin(tape), EXTRAS, "more", TSB_REAL), TSB_ERR_USAGE);
    assert_int_equal(tsb_write_event(begin(tape), &(tsb_event){0}), TSB_ERR_USAGE);
    char *text = memset(calloc(TSB_MAX_STATE + 2, 1), 'x', TSB_MAX_STATE + 1);
    cells.values[REASON] = (tsb_value){.text = text};
    assert_int_equal(tsb_write_event(begin(tape), &cells.event), TSB_ERR_LIMIT);
    tsb_begin_run(tape_record(tape, TSB_TRACES),
                  &(tsb_run){.extras = {names, 1}, .extras_change = true});
    assert_int_equal(tsb_set_extra(tape->writer, 0, NULL, TSB_INTEGER), TSB_ERR_USAGE);
    free(text);
    tape_free(tape);
}

static tsb_status write_reals(struct tape *tape, bool as_batch, const double *reals)
{
    const double *const columns[EXTRAS] = {&reals[COUNT], &reals[SCORE], &reals[REASON]};
    const tsb_batch batch = {1,
                             (uint32_t[]){0},
                             (uint8_t[]){0},
                             .h = (double[]){0},
                             .state = (const char *[]){""},
                             .extras = columns};
    return as_batch ? tsb_write_batch(begin(tape), &batch)
                    : tsb_write_event(begin(tape), &(tsb_event){.extras = reals});
}

static void a_real_is_never_cut_to_fit_another_type(void **state)
{
    (void)state;
    static const double misfits[][EXTRAS] = {{2.5, 0, NAN}, {0x1p63, 0, NAN}, {1, 0, 7}};
    for (int as_batch = 0; as_batch <= 1; as_batch++) {
        struct tape *tape = tape_new();
        write_reals(tape, as_batch, (double[]){-3, 2.5, NAN});
        end(tape);
        tape_play(tape);
        const tsb_vector *values = tape_find(tape, TSB_ITEM_EVENTS).batch->values;
        assert_true(values[COUNT].integers[0] == -3 && values[SCORE].reals[0] == 2.5);
        assert_null(values[REASON].texts[0]);
        for (size_t i = 0; i < LENGTH(misfits); i++)
            assert_int_equal(write_reals(tape, as_batch, misfits[i]), TSB_ERR_USAGE);
        tape_free(tape);
    }
}

/* A program built with the header of release 1.0.0 calls the function, not the macro, and its
 * structs end before the types and values. */
static void shorter_structs_are_not_read_past_their_end(void **state)
{
    (void)state;
    struct tape *tape = tape_new();
    const tsb_run run = {.extras = {names, 1}};
    const tsb_event event = {.extras = (double[]){2.5}};
    void *short_run =
        memcpy(malloc(offsetof(tsb_run, extra_types)), &run, offsetof(tsb_run, extra_types));
    void *short_event =
        memcpy(malloc(offsetof(tsb_event, values)), &event, offsetof(tsb_event, values));
    (tsb_begin_run)(tape_record(tape, TSB_TRACES), short_run);
    tsb_write_event(tape->writer, short_event);
    end(tape);
    tape_play(tape);
    assert_true(tape_find(tape, TSB_ITEM_EVENTS).batch->extras[0][0] == 2.5);
    free(short_event);
    free(short_run);
    tape_free(tape);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_type_survives_events_batches_and_subsets),
        cmocka_unit_test(only_the_selected_extras_are_decoded),
        cmocka_unit_test(values_on_return_are_ordinary_columns),
        cmocka_unit_test(a_reader_that_wants_no_late_column_does_not_read_ahead),
        cmocka_unit_test(a_block_is_completed_on_another_thread_but_never_copied),
        cmocka_unit_test(extras_that_change_are_final_from_the_start),
        cmocka_unit_test(late_values_outlast_all_else_that_a_run_holds),
        cmocka_unit_test(misuse_is_refused),
        cmocka_unit_test(a_real_is_never_cut_to_fit_another_type),
        cmocka_unit_test(shorter_structs_are_not_read_past_their_end),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
