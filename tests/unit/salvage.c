/* Whatever is done to a file, a salvaging reader keeps to the grammar of items, gives every whole
 * block once, and never puts one in another's run. */
#include "base/random.h"
#include "tape.h"

enum { MOST_PIECES = 80, MOST_BYTES = 8192, BLOCK_EVENTS = 3, FRAME_SIZE = 24, MAGIC_SIZE = 8 };
enum { RUN_BLOCKS = 4, RUNS = 4, BLOCKS = RUNS * RUN_BLOCKS };

/* A magic number or a record. */
struct piece {
    size_t start, end;
    int block; /* its number, or -1 */
    size_t stream, sequence;
};

static struct tape *original;
static struct piece pieces[MOST_PIECES];
static size_t piece_count;

/* An event's h is its block's number, and a run's seed, cost and reason are its own number. */
static void write_run(tsb_writer *writer, int number)
{
    char name[] = {(char)('0' + number), '\0'};
    tsb_write_commands(writer, name);
    tsb_begin_run(writer, &(tsb_run){.seed = (uint64_t)number,
                                     .columns = TSB_H | (number == 1 ? TSB_STATE : 0),
                                     .problem.asset = tsb_asset_of(name, 1)});
    tsb_name_action(writer, name);
    for (int block = 0; block < RUN_BLOCKS; block++) {
        if (block % 2 == 0)
            tsb_begin_iteration(writer, &(tsb_iteration){0});
        for (uint32_t depth = 0; depth < BLOCK_EVENTS; depth++)
            tsb_write_event(writer, &(tsb_event){depth, .h = number * RUN_BLOCKS + block});
        tsb_flush(writer);
    }
    tsb_write_solution(writer, &(tsb_solution){.cost = number});
    tsb_end_run(writer, &(tsb_result){TSB_SOLVED, .reason = name});
}

static void write_others(void)
{
    tsb_writer *writer = tape_record(original, TSB_TABLES);
    tsb_begin_table(writer, &(tsb_table){"t", &(tsb_column){"n", TSB_INTEGER}, .column_count = 1});
    tsb_write_row(writer, &(tsb_value){0});
    tape_finish(original);
    tsb_write_problem(tape_record(original, TSB_PROBLEMS), &(tsb_problem){0});
    tape_finish(original);
}

static int make_original(void **state)
{
    (void)state;
    original = tape_new();
    for (int run = 0; run < RUNS; run++) {
        if (run == 3)
            write_others();
        write_run(run == 2 ? original->writer : tape_record(original, TSB_TRACES), run);
        if (run != 1)
            tape_finish(original);
    }
    const uint8_t *bytes = (uint8_t *)original->bytes;
    int blocks = 0;
    for (size_t at = 0, streams = 0; at < original->size; at = pieces[piece_count++].end)
        pieces[piece_count] =
            bytes[at] == TSB_FIRST_BYTE
                ? (struct piece){at, at + MAGIC_SIZE, -1, ++streams, 0}
                : (struct piece){at, at + FRAME_SIZE + bytes[at + 12],
                                 bytes[at + 3] == 'V' ? blocks++ : -1, streams, bytes[at + 4]};
    return 0;
}

static int free_original(void **state)
{
    (void)state;
    tape_free(original);
    return 0;
}

struct damaged {
    char bytes[MOST_BYTES];
    size_t size;
    bool whole[BLOCKS];
    bool may_mix_runs;
};

static void append(struct damaged *file, size_t start, size_t end)
{
    memcpy(file->bytes + file->size, original->bytes + start, end - start);
    file->size += end - start;
    for (const struct piece *piece = pieces; piece < pieces + piece_count; piece++)
        if (piece->block >= 0 && start <= piece->start && piece->end <= end)
            file->whole[piece->block] = true;
}

struct reading {
    bool in_stream, in_run, in_iteration, in_table;
    bool may_mix_runs, takes_any_run;
    tsb_kind kind;
    uint64_t next_visit;
    int events[BLOCKS], damages;
};

static bool take_events(struct reading *reading, const tsb_item *item)
{
    bool sound = reading->in_run && reading->in_iteration;
    for (size_t i = 0; i < item->batch->count; i++) {
        size_t block = (size_t)item->batch->h[i];
        reading->events[block]++;
        sound &= item->batch->visit[i] >= reading->next_visit &&
                 (reading->takes_any_run || block / RUN_BLOCKS == item->run->seed);
        reading->next_visit = item->batch->visit[i] + 1;
    }
    return sound;
}

static bool end_run(struct reading *reading, const tsb_item *item)
{
    bool was_open = reading->in_run;
    reading->in_run = false;
    return was_open && (reading->takes_any_run || item->result->ending == TSB_INTERRUPTED ||
                        item->result->reason[0] == '0' + (int)item->run->seed);
}

/* False if the item has no place here. */
static bool take_item(struct reading *reading, const tsb_item *item)
{
    bool between = reading->in_stream && !reading->in_run;
    switch (item->type) {
    case TSB_ITEM_DAMAGE:
        return ++reading->damages;
    case TSB_ITEM_STREAM:
        reading->in_stream = true;
        reading->in_table = false;
        reading->kind = item->kind;
        return !reading->in_run;
    case TSB_ITEM_PROBLEM:
        return between && reading->kind == TSB_PROBLEMS;
    case TSB_ITEM_TABLE:
        return reading->in_table = between && reading->kind == TSB_TABLES;
    case TSB_ITEM_ROW:
        return reading->in_table;
    case TSB_ITEM_RUN:
        reading->in_iteration = false;
        reading->takes_any_run = reading->may_mix_runs || strcmp(item->run->label, "salvaged") == 0;
        reading->next_visit = 0;
        return reading->in_run = between && reading->kind == TSB_TRACES;
    case TSB_ITEM_ITERATION:
        return reading->in_iteration = reading->in_run;
    case TSB_ITEM_EVENTS:
        return take_events(reading, item);
    case TSB_ITEM_SOLUTION:
        return reading->in_run &&
               (reading->takes_any_run || item->solution->cost == (double)item->run->seed);
    case TSB_ITEM_RESULT:
        return end_run(reading, item);
    default:
        return !reading->in_run;
    }
}

/* Returns how many items of damage there were. */
static int check(struct damaged *file, const char *what, size_t first, size_t second)
{
    FILE *in = fmemopen(file->bytes, file->size, "r");
    tsb_reader *reader = tsb_reader_new(in);
    tsb_reader_salvage(reader);
    struct reading reading = {.may_mix_runs = file->may_mix_runs};
    for (tsb_item item = {.type = TSB_ITEM_STREAM}; item.type != TSB_ITEM_END;)
        if (tsb_read(reader, &item) != TSB_OK || !take_item(&reading, &item))
            fail_msg("%s %zu, %zu: item %d at byte %d is wrong. %s", what, first, second, item.type,
                     (int)item.offset, tsb_reader_error(reader));
    for (int block = 0; block < BLOCKS; block++)
        if (reading.events[block] != (file->whole[block] ? BLOCK_EVENTS : 0))
            fail_msg("%s %zu, %zu: block %d gave %d events", what, first, second, block,
                     reading.events[block]);
    tsb_reader_free(reader);
    fclose(in);
    return reading.damages;
}

static void cut_at_any_byte(void **state)
{
    (void)state;
    const size_t last_stream = pieces[piece_count - 15].start;
    assert_int_equal((uint8_t)original->bytes[last_stream], TSB_FIRST_BYTE);
    for (size_t at = pieces[1].end; at < pieces[piece_count - 1].start; at++) {
        struct damaged head = {0}, tail = {0};
        append(&head, 0, at);
        check(&head, "cut after", at, 0);
        append(&tail, at, original->size);
        check(&tail, "cut before", at, 0);
        if (at < last_stream) {
            append(&head, last_stream, original->size);
            check(&head, "cut and continued", at, 0);
        }
    }
}

static void a_changed_byte_is_one_loss(void **state)
{
    (void)state;
    for (size_t at = 0; at < original->size; at++) {
        struct damaged file = {0};
        append(&file, 0, at);
        file.bytes[file.size++] = (char)(original->bytes[at] ^ 1 << at % 8);
        append(&file, at + 1, original->size);
        assert_in_range(check(&file, "changed", at, 0), 1, 2);
    }
}

static void records_dropped_repeated_or_swapped(void **state)
{
    (void)state;
    for (size_t i = 0; i < piece_count; i++) {
        struct piece piece = pieces[i];
        struct damaged dropped = {0}, repeated = {0};
        append(&dropped, 0, piece.start);
        append(&dropped, piece.end, original->size);
        assert_true(check(&dropped, "dropped", i, 0) > 0);
        append(&repeated, 0, piece.end);
        append(&repeated, piece.start, original->size);
        assert_true(check(&repeated, "repeated", i, 0) > 0);
        for (size_t j = i + 1; j < piece_count && (j == i + 1 || pieces[j].stream == piece.stream);
             j++) {
            struct damaged swapped = {0};
            append(&swapped, 0, piece.start);
            append(&swapped, pieces[j].start, pieces[j].end);
            append(&swapped, piece.end, pieces[j].start);
            append(&swapped, piece.start, piece.end);
            append(&swapped, pieces[j].end, original->size);
            assert_true(check(&swapped, "swapped", i, j) > 0);
        }
    }
}

/* Such as zeros across the join of two files, after which the numbers may happen to fit. */
static void any_stretch_blanked_or_missing(void **state)
{
    (void)state;
    for (size_t first = 2; first < piece_count; first++) {
        for (size_t last = first; last + 1 < piece_count; last++) {
            struct piece next = pieces[last + 1];
            struct damaged file = {0};
            append(&file, 0, pieces[first].start);
            struct damaged shorter = file;
            /* One stream spliced onto another at the same record leaves no gap to see. */
            shorter.may_mix_runs =
                next.stream != pieces[first].stream && next.sequence == pieces[first].sequence;
            append(&shorter, next.start, original->size);
            check(&shorter, "missing", first, last);
            file.size = pieces[last].end;
            append(&file, file.size, original->size);
            assert_true(check(&file, "blanked", first, last) > 0);
        }
    }
}

static size_t count_runs(struct damaged *file)
{
    FILE *in = fmemopen(file->bytes, file->size, "r");
    tsb_reader *reader = tsb_reader_new(in);
    tsb_reader_salvage(reader);
    size_t runs = 0;
    for (tsb_item item; tsb_read(reader, &item) == TSB_OK && item.type != TSB_ITEM_END;)
        runs += item.type == TSB_ITEM_RUN;
    tsb_reader_free(reader);
    fclose(in);
    return runs;
}

/* The end records show that both sides of the loss lie in one stream. */
static void a_blanked_block_does_not_split_its_run(void **state)
{
    (void)state;
    for (size_t i = 0; i < piece_count; i++) {
        struct damaged file = {0};
        append(&file, 0, original->size);
        if (pieces[i].block >= 0)
            memset(file.bytes + pieces[i].start, 0, pieces[i].end - pieces[i].start);
        assert_int_equal(count_runs(&file), RUNS);
    }
}

/* One frame, repeated, claims the next hundred as its payload. */
static void frames_inside_frames_are_not_all_checked(void **state)
{
    (void)state;
    enum { CLAIMED = 100, FRAMES = 200 };
    char noise[CLAIMED * FRAME_SIZE];
    struct random random = random_from(1, 0);
    for (size_t i = 0; i < sizeof noise; i++)
        noise[i] = (char)random_bits(&random);
    struct tape *tape = tape_new();
    tsb_write_asset(tape_record(tape, TSB_TRACES), tsb_asset_of(noise, sizeof noise));
    tape_finish(tape);
    struct damaged file = {0};
    append(&file, 0, pieces[1].end);
    for (int i = 0; i < FRAMES; i++, file.size += FRAME_SIZE)
        memcpy(file.bytes + file.size, tape->bytes + pieces[1].end, FRAME_SIZE);
    file.size += sizeof noise + CLAIMED;
    assert_in_range(check(&file, "nested", 0, 0), 1, FRAMES / 2);
    tape_free(tape);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(cut_at_any_byte),
        cmocka_unit_test(a_changed_byte_is_one_loss),
        cmocka_unit_test(records_dropped_repeated_or_swapped),
        cmocka_unit_test(any_stretch_blanked_or_missing),
        cmocka_unit_test(a_blanked_block_does_not_split_its_run),
        cmocka_unit_test(frames_inside_frames_are_not_all_checked),
    };
    return cmocka_run_group_tests(tests, make_original, free_original);
}
