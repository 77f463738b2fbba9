/* Seeking gives what a full pass gives: on every encoding and order, in files, joined streams and
 * pipes. It reads little, and damage to what it reads is an error. */
#include "base/random.h"
#include "tape.h"

enum shape { STEPS, LEVELS, PLAIN, ANY_DEPTHS, BEST_FIRST, FILTERED, ON_RETURN, SHAPES };

static void write_levels(tsb_writer *writer)
{
    enum { DEPTH = 13 };
    static const tsb_mode modes[] = {{0, 4, {1, 1, 1, 1}}, {1, 2, {1, 1}}};
    static const int8_t changes[1 << (DEPTH - 1)];
    tsb_level levels[DEPTH];
    for (size_t i = 0; i < DEPTH; i++)
        levels[i] =
            (tsb_level){changes, 1U << i, i + 1 < DEPTH ? 1U << i : 0, i + 1 < DEPTH ? 0 : -1};
    tsb_write_event(writer, &(tsb_event){0});
    for (uint8_t child = 0; child < 4; child++) {
        tsb_block *block = tsb_block_new(modes, LENGTH(modes));
        tsb_add_section(block, &(tsb_section){&(tsb_ancestor){.visited = child}, 1, levels, DEPTH});
        tsb_write_block(writer, block);
        tsb_block_free(block);
    }
}

/* Blocks of all sizes, so that some are indexed and some are not. */
static void write_iteration(tsb_writer *writer, enum shape shape, struct random *random,
                            size_t count)
{
    uint32_t depth = 0, open = 0;
    for (size_t i = 0; i < count; i++) {
        uint64_t next = tsb_next_visit(writer);
        tsb_event event = {depth, .h = (double)random_below(random, 9), .visit = next};
        if (shape != STEPS && shape != ON_RETURN && random_below(random, 4) == 0)
            event.outcome = TSB_QUEUED;
        if (shape == FILTERED)
            event.visit += random_below(random, 8) == 0;
        event.parent = next - random_below(random, next < 9000 ? next + 1 : 9000) - 1;
        if (shape == ON_RETURN) {
            for (; open > depth; open--)
                tsb_close_visit(writer, &(tsb_event){.h = (double)random_below(random, 9)});
            tsb_open_visit(writer, &event, TSB_H);
            open++;
        } else {
            tsb_write_event(writer, &event);
        }
        if (shape == ANY_DEPTHS)
            depth = (uint32_t)(i / 7000 * 3 % 7 + random_below(random, 3) +
                               (random_below(random, 5000) ? 0 : 4));
        else if (tsb_is_visit(event.outcome))
            depth =
                depth < 40 && (depth < 2 || random_below(random, 100) < 58) ? depth + 1 : depth - 1;
        if (random_below(random, 5000) == 0)
            tsb_flush(writer);
    }
}

static void write_run(tsb_writer *writer, enum shape shape, uint64_t seed, size_t events)
{
    struct random random = random_from(seed, shape);
    unsigned links = shape == BEST_FIRST ? TSB_PARENT
                     : shape == FILTERED ? TSB_PARENT | TSB_VISIT
                                         : 0;
    tsb_begin_run(writer, &(tsb_run){.columns = TSB_G | TSB_H | TSB_ACTION | links});
    for (int i = 0; i < 3; i++) {
        tsb_begin_iteration(writer, &(tsb_iteration){0});
        if (shape == LEVELS)
            write_levels(writer);
        else
            write_iteration(writer, shape, &random, events / 3);
        tsb_write_solution(writer, &(tsb_solution){.cost = i, .visit = tsb_next_visit(writer) - 1});
    }
    tsb_end_run(writer, &(tsb_result){.ending = TSB_SOLVED});
}

/* ---- The full pass ---- */

struct row {
    uint64_t visit, parent, iteration;
    uint32_t depth, outcome;
    double h;
};

struct rows {
    struct row *items;
    size_t count;
};

static struct row row_of(const tsb_batch *batch, size_t i, uint64_t iteration)
{
    return (struct row){batch->visit[i], batch->parent[i],  iteration,
                        batch->depth[i], batch->outcome[i], batch->h[i]};
}

static struct rows read_run(struct tape *tape)
{
    struct rows rows = {calloc(200000, sizeof *rows.items), 0};
    for (tsb_item item; (item = tape_next(tape)).type != TSB_ITEM_RESULT;)
        for (size_t i = 0; item.batch && i < item.batch->count; i++)
            rows.items[rows.count++] = row_of(item.batch, i, item.iteration->index);
    return rows;
}

static size_t first_row_from(struct rows rows, uint64_t visit)
{
    size_t first = 0;
    for (size_t step = 1 << 18; step; step /= 2)
        if (first + step <= rows.count && rows.items[first + step - 1].visit < visit)
            first += step;
    return first;
}

static const struct row *row_of_visit(struct rows rows, uint64_t visit)
{
    for (size_t i = first_row_from(rows, visit); i < rows.count && rows.items[i].visit == visit;
         i++)
        if (tsb_is_visit(rows.items[i].outcome))
            return &rows.items[i];
    return NULL;
}

/* ---- Holding a reader to it. Each is false if the reader fails. ---- */

static void assert_rows(struct rows rows, size_t first, const tsb_batch *batch, uint64_t iteration)
{
    assert_true(first + batch->count <= rows.count);
    for (size_t i = 0; i < batch->count; i++) {
        struct row row = row_of(batch, i, iteration);
        const struct row *expected = &rows.items[first + i];
        if (row.visit != expected->visit || row.parent != expected->parent ||
            row.h != expected->h || row.depth != expected->depth ||
            row.outcome != expected->outcome || iteration != expected->iteration)
            fail_msg("event %zu differs", first + i);
    }
}

static bool check_seek(tsb_reader *reader, struct rows rows, uint64_t visit)
{
    size_t next = first_row_from(rows, visit);
    tsb_reader_select(reader, TSB_EVERYTHING | TSB_SEEK);
    tsb_seek(reader, visit);
    for (int i = 0; i < 4; i++) {
        const tsb_batch *batch;
        uint64_t iteration;
        if (tsb_read_events(reader, &batch, &iteration) != TSB_OK)
            return false;
        assert_int_equal(batch != NULL, next < rows.count);
        if (batch)
            assert_rows(rows, next, batch, iteration);
        next += batch ? batch->count : 0;
    }
    return true;
}

static bool check_ancestors(tsb_reader *reader, struct rows rows, uint64_t visit)
{
    const uint64_t *path;
    size_t count;
    if (tsb_find_ancestors(reader, visit, &path, &count) != TSB_OK)
        return false;
    for (uint64_t at = row_of_visit(rows, visit) ? visit : TSB_NO_VISIT; at != TSB_NO_VISIT;) {
        assert_true(count > 0);
        assert_int_equal(path[--count], at);
        at = row_of_visit(rows, at) ? row_of_visit(rows, at)->parent : TSB_NO_VISIT;
    }
    assert_int_equal(count, 0);
    return true;
}

/* Decodes one block in four, to the run's end. */
static bool check_passing_over(tsb_reader *reader, struct rows rows, struct random *random)
{
    tsb_reader_select(reader, TSB_BLOCKS | TSB_SEEK);
    tsb_stored_block block = {0};
    for (tsb_item item; tsb_read(reader, &item) == TSB_OK;) {
        if (item.type == TSB_ITEM_RESULT)
            return true;
        if (item.type == TSB_ITEM_BLOCK) {
            block = *item.block;
            tsb_reader_select(reader, TSB_BLOCKS | TSB_SEEK |
                                          (random_below(random, 4) ? 0 : TSB_ALL_COLUMNS));
        }
        for (size_t i = 0; item.batch && i < item.batch->count; i++) {
            struct row row = row_of(item.batch, i, 0);
            assert_int_equal(row.parent, row_of_visit(rows, row.visit)->parent);
            assert_true(row.h == row_of_visit(rows, row.visit)->h);
            assert_in_range(row.visit, block.first_visit, block.last_visit);
            assert_in_range(row.depth, block.least_depth, block.most_depth);
            assert_true(!block.stores_parents || row.parent >= block.least_parent);
        }
    }
    return false;
}

static bool check_run(tsb_reader *reader, struct rows rows, int tries)
{
    struct random random = random_from(rows.count, 0);
    const uint64_t end = rows.items[rows.count - 1].visit + 1;
    const tsb_outline *outline;
    tsb_item item;
    do
        if (tsb_read(reader, &item) != TSB_OK)
            return false;
    while (item.type != TSB_ITEM_RUN);
    if (tsb_outline_run(reader, &outline) != TSB_OK)
        return false;
    assert_true(outline->last_iteration == 2 && outline->solution->cost == 2);
    assert_int_equal(outline->result->ending, TSB_SOLVED);
    for (int i = 0; i < tries; i++) {
        uint64_t visit = i == 1 ? 0 : i == 2 ? end : i == 3 ? end - 1 : random_below(&random, end);
        if (!check_seek(reader, rows, visit) || !check_ancestors(reader, rows, visit))
            return false;
    }
    return check_passing_over(reader, rows, &random);
}

/* ---- The tests ---- */

static void seeking_agrees_with_the_full_pass(void **state)
{
    (void)state;
    for (enum shape shape = 0; shape < SHAPES; shape++) {
        /* Two streams, of which the second has two runs. */
        struct tape *tape = tape_new();
        struct rows rows[3];
        for (uint64_t run = 0; run < LENGTH(rows); run++) {
            write_run(run < 2 ? tape_record(tape, TSB_TRACES) : tape->writer, shape, run,
                      run == 1 ? 300 : 60000);
            if (run != 1)
                tape_finish(tape);
        }
        tape_play(tape);
        for (size_t run = 0; run < LENGTH(rows); run++)
            rows[run] = read_run(tape);
        for (int piped = 0; piped <= 1; piped++) {
            (piped ? play_in_order : tape_play)(tape);
            for (size_t run = 0; run < LENGTH(rows); run++)
                if (!check_run(tape->reader, rows[run], 15))
                    fail_msg("shape %d, run %zu: %s", shape, run, tsb_reader_error(tape->reader));
            assert_int_equal(tape_next(tape).type, TSB_ITEM_END);
        }
        for (size_t run = 0; run < LENGTH(rows); run++)
            free(rows[run].items);
        tape_free(tape);
    }
}

struct counted_file {
    FILE *file;
    size_t bytes_read;
};

static ssize_t read_counted(void *cookie, char *buffer, size_t size)
{
    struct counted_file *counted = cookie;
    size = fread(buffer, 1, size, counted->file);
    counted->bytes_read += size;
    return (ssize_t)size;
}

static int seek_counted(void *cookie, off64_t *offset, int whence)
{
    struct counted_file *counted = cookie;
    return fseeko(counted->file, *offset, whence) == 0 && (*offset = ftello(counted->file)) >= 0
               ? 0
               : -1;
}

/* Reads as far as the first run. The file is the caller's to close. */
static FILE *play_counted(struct tape *tape, struct counted_file *counted, unsigned selection)
{
    tsb_reader_free(tape_play(tape));
    *counted = (struct counted_file){tape->in, 0};
    FILE *file = fopencookie(counted, "r",
                             (cookie_io_functions_t){.read = read_counted, .seek = seek_counted});
    static char buffer[512];
    setvbuf(file, buffer, _IOFBF, sizeof buffer);
    tsb_reader_select(tape->reader = tsb_reader_new(file), selection);
    tape_find(tape, TSB_ITEM_RUN);
    return file;
}

static void an_index_of_several_pages_spares_reading(void **state)
{
    (void)state;
    enum { BLOCKS = 3000, BLOCK_EVENTS = 600, WANTED = 2500 * BLOCK_EVENTS + 7 };
    struct tape *tape = tape_new();
    struct random random = random_from(1, 0);
    tsb_begin_run(tape_record(tape, TSB_TRACES), &(tsb_run){.columns = TSB_G});
    for (uint32_t i = 0; i < BLOCKS * BLOCK_EVENTS; i++) {
        double noise = random_real(&random) * (double)(random_bits(&random) >> i % 64);
        tsb_write_event(tape->writer, &(tsb_event){i == 0            ? 0
                                                   : i % 100000 == 1 ? 1
                                                                     : 2,
                                                   .g = noise});
        if ((i + 1) % BLOCK_EVENTS == 0)
            tsb_flush(tape->writer);
    }
    tsb_end_run(tape->writer, &(tsb_result){0});
    tape_finish(tape);
    struct counted_file counted;
    FILE *file = play_counted(tape, &counted, TSB_SEEK);
    const uint64_t *path;
    size_t count;
    assert_int_equal(tsb_find_ancestors(tape->reader, WANTED, &path, &count), TSB_OK);
    assert_true(count == 3 && path[0] == 0 && path[1] == 1500001 && path[2] == WANTED);
    assert_int_equal(tape_find(tape, TSB_ITEM_RESULT).result->visits, BLOCKS * BLOCK_EVENTS);
    assert_int_equal(tape_next(tape).type, TSB_ITEM_END);
    assert_true(counted.bytes_read < tape->size / 20);
    fclose(file);
    tape_free(tape);
}

/* Blocks too small for the index, under a root that each of them needs. */
static void a_block_is_not_searched_for_parents_again_and_again(void **state)
{
    (void)state;
    enum { BLOCKS = 600 };
    struct tape *tape = tape_new();
    tsb_begin_run(tape_record(tape, TSB_TRACES), &(tsb_run){0});
    for (uint32_t i = 0; i < BLOCKS; i++) {
        tsb_write_event(tape->writer, &(tsb_event){.depth = i > 0});
        tsb_flush(tape->writer);
    }
    tsb_end_run(tape->writer, &(tsb_result){0});
    tape_finish(tape);
    struct counted_file counted;
    FILE *file = play_counted(tape, &counted, TSB_PARENT);
    size_t first_cost = 0;
    for (uint64_t visit = BLOCKS - 1; visit > BLOCKS - 10; visit--) {
        const tsb_batch *batch;
        counted.bytes_read = 0;
        tsb_seek(tape->reader, visit);
        assert_int_equal(tsb_read_events(tape->reader, &batch, NULL), TSB_OK);
        assert_int_equal(batch->parent[0], 0);
        assert_true(!first_cost || counted.bytes_read < first_cost / 20);
        first_cost = first_cost ? first_cost : counted.bytes_read;
    }
    fclose(file);
    tape_free(tape);
}

static void a_loaded_block_outlasts_seeking(void **state)
{
    (void)state;
    struct tape *tape = tape_new();
    write_run(tape_record(tape, TSB_TRACES), PLAIN, 1, 60000);
    tape_finish(tape);
    tsb_reader_select(tape_play(tape), TSB_BLOCKS | TSB_SEEK);
    tsb_item item;
    do
        item = tape_find(tape, TSB_ITEM_BLOCK);
    while (item.block->bytes);
    assert_int_equal(tsb_load_block(tape->reader), TSB_OK);
    const uint64_t *path;
    size_t count;
    assert_int_equal(tsb_find_ancestors(tape->reader, 40000, &path, &count), TSB_OK);
    enum { FRAME_SIZE = 24 };
    assert_memory_equal(item.block->bytes, tape->bytes + item.offset + FRAME_SIZE,
                        item.block->size);
    tsb_reader_select(tape->reader, TSB_VISIT | TSB_SEEK);
    assert_int_equal(tape_next(tape).batch->visit[0], item.block->first_visit);
    assert_int_equal(tape_drain(tape, &count), TSB_OK);
    tape_free(tape);
}

static void damage_is_an_error_and_never_another_answer(void **state)
{
    (void)state;
    struct tape *tape = tape_new();
    write_run(tape_record(tape, TSB_TRACES), LEVELS, 1, 0);
    tape_finish(tape);
    tape_play(tape);
    struct rows rows = read_run(tape);
    const size_t size = tape->size;
    size_t unnoticed = 0;
    /* The index and the end record lie in the last 500 bytes. */
    for (size_t at = 1; at < size; at += at + 500 < size ? 17 : 1) {
        tape->size = at;
        assert_false(check_run(tape_play(tape), rows, 0));
        tape->size = size;
        tape->bytes[at] ^= 1;
        tsb_item item;
        bool answered =
            check_run(tape_play(tape), rows, 1) && tsb_read(tape->reader, &item) == TSB_OK;
        assert_false(answered && at + 400 > size);
        unnoticed += answered;
        tape->bytes[at] ^= 1;
    }
    assert_true(unnoticed > 0); /* in blocks that were not read */
    free(rows.items);
    tape_free(tape);
}

static void a_pipe_cannot_go_back_to_what_it_has_passed(void **state)
{
    (void)state;
    struct tape *tape = tape_new();
    write_run(tape_record(tape, TSB_TRACES), STEPS, 1, 300);
    tape_finish(tape);
    play_in_order(tape);
    tape_find(tape, TSB_ITEM_EVENTS);
    assert_false(tsb_can_seek(tape->reader));
    assert_int_equal(tsb_seek(tape->reader, 0), TSB_ERR_USAGE);
    tape_free(tape);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(seeking_agrees_with_the_full_pass),
        cmocka_unit_test(an_index_of_several_pages_spares_reading),
        cmocka_unit_test(a_block_is_not_searched_for_parents_again_and_again),
        cmocka_unit_test(a_loaded_block_outlasts_seeking),
        cmocka_unit_test(damage_is_an_error_and_never_another_answer),
        cmocka_unit_test(a_pipe_cannot_go_back_to_what_it_has_passed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
