/* Large blocks of many kinds must read back as they were written, with any vector instructions and
 * under any selection, and regular ones must be small. */
#include "base/random.h"
#include "codec/block_builder.h"
#include "container/packed.h"
#include "tape.h"

#include <fenv.h>
#include <math.h>

static const char *const vector_limits[] = {"none", "avx2", "avx512"};

/* ---- Huffman trees ---- */

static uint8_t random_byte(struct random *random, int kind, size_t at)
{
    const uint64_t bits = random_below(random, UINT64_MAX);
    switch (kind) {
    case 0: /* the deepest trees */
        return (uint8_t)(11 * __builtin_ctzll(bits | (uint64_t)1 << 22));
    case 1:
        return bits % 500 ? 255 : 0;
    case 2:
        return (uint8_t)(bits & bits >> 8);
    case 3:
        return (uint8_t)(at % 37 * (at % 5));
    default:
        return (uint8_t)(kind == 4 ? bits : at / 70000);
    }
}

static void bytes_survive_any_instructions(void **state)
{
    (void)state;
    static const size_t sizes[] = {0, 1, 23, 24, 99, 100, 129, 1023, 15999, 65535, 65537, 140000};
    static uint8_t bytes[140000];
    struct random random = random_from(1, 0);
    for (size_t test = 0; test < 6 * LENGTH(sizes); test++) {
        const size_t size = sizes[test / 6];
        for (size_t i = 0; i < size; i++)
            bytes[i] = random_byte(&random, (int)(test % 6), i);
        struct bytes first = {0};
        for (enum vectors vectors = VECTORS_NONE; vectors <= usable_vectors(); vectors++) {
            struct codec codec = {.knows_vectors = true, .vectors = vectors};
            struct bytes coded = {0}, back = {0};
            tsb_put_coded(&coded, &codec, bytes, size);
            struct cursor cursor = cursor_over(coded.bytes, coded.size);
            assert_true(tsb_get_packed(&cursor, &codec, size, &back) && !cursor_left(&cursor));
            assert_int_equal(back.size, size);
            assert_memory_equal(back.bytes, bytes, size);
            assert_in_range(coded.size, 1, test % 6 % 2 && size > 2000 ? size / 20 : size + 4);
            if (vectors == VECTORS_NONE)
                tsb_put_bytes(&first, coded.bytes, coded.size);
            assert_int_equal(coded.size, first.size);
            assert_memory_equal(coded.bytes, first.bytes, first.size);
            free(coded.bytes);
            free(back.bytes);
            tsb_codec_free(&codec);
        }
        free(first.bytes);
    }
}

/* ---- Blocks ---- */

enum { MOST_EVENTS = 40000, EXTRAS = 4, STATE_ROOM = 64, PATTERNS = 9 };

static struct recorded {
    tsb_event event;
    tsb_value values[EXTRAS];
    char state[STATE_ROOM];
    int64_t numbers[8]; /* behind g, h, the action and so on */
} events[MOST_EVENTS];

/* A number that follows from others in one of the ways that a search's do. */
static int64_t next_number(struct random *random, uint64_t pattern, const struct recorded *own,
                           const struct recorded *parent, size_t which)
{
    const int64_t noise = (int64_t)random_below(random, 3);
    switch (pattern) {
    case 0:
        return 7;
    case 1:
        return own->event.depth;
    case 2:
        return noise - parent->numbers[which];
    case 3:
        return which ? own->numbers[which - 1] + 1 : noise;
    case 4:
        return own > events ? own[-1].numbers[which] + noise : INT32_MAX - 50;
    case 5:
        return (int64_t)random_below(random, 5000) - 2500;
    case 6:
        return random_below(random, 90) ? noise : noise ? INT32_MIN : INT32_MAX;
    case 7:
        return random_below(random, 3000) ? noise : (int64_t)1 << 40;
    default:
        return parent->numbers[which] / 2 + noise * 300;
    }
}

static void make_state(struct random *random, uint64_t style, struct recorded *own,
                       const struct recorded *parent)
{
    static const char *const starts[] = {"1 22 3 44 5 66 7 88 9", "(10, 0, 07, 100,)",
                                         "\xc3\xa9 12"};
    const char *letters = style % 3 == 1 ? "0123456789, " : "0123456789 ";
    strcpy(own->state, parent == own || !*parent->state ? starts[style % 3] : parent->state);
    const size_t length = strlen(own->state), at = random_below(random, length + (style > 2));
    own->state[at] = letters[random_below(random, strlen(letters))];
    own->state[at == length ? at + 1 : length] = '\0';
    if (style > 2 && (length > STATE_ROOM - 4 || !random_below(random, 50)))
        own->state[at / 2] = '\0';
}

static void make_events(struct random *random, size_t count, unsigned columns)
{
    static const char *const words[] = {"beta", "", "all", "horizon"};
    uint64_t patterns[8], style = random_below(random, 6), next = 0;
    for (size_t which = 0; which < LENGTH(patterns); which++)
        patterns[which] = random_below(random, PATTERNS);
    const uint64_t gaps = random_below(random, 3), queues = random_below(random, 2);
    const double unit = random_below(random, 2) ? 1 : 0.1;
    struct recorded *latest = events;
    for (struct recorded *own = events; own < events + count; own++) {
        struct recorded *parent = latest;
        for (uint64_t up = random_below(random, 3); up && parent->event.depth; up--)
            for (const uint64_t above = parent->event.parent;
                 parent->event.visit != above || !tsb_is_visit(parent->event.outcome);)
                parent--;
        if (columns & TSB_PARENT && own > events && !random_below(random, 4))
            for (parent = events + random_below(random, (uint64_t)(own - events));
                 !tsb_is_visit(parent->event.outcome);)
                parent--;
        *own = (struct recorded){{.parent = TSB_NO_VISIT, .state = own->state}, .state = ""};
        tsb_event *event = &own->event;
        if (own > events) {
            event->depth = parent->event.depth + 1;
            event->parent = parent->event.visit;
            event->outcome = queues && !random_below(random, 3) ? TSB_QUEUED : TSB_EXPANDED;
        }
        event->visit = next += columns & TSB_VISIT && own > events ? random_below(random, 2) : 0;
        next += tsb_is_visit(event->outcome);
        latest = tsb_is_visit(event->outcome) ? own : latest;
        for (size_t which = 0; which < LENGTH(patterns); which++)
            own->numbers[which] = next_number(random, patterns[which], own, parent, which);
        const bool absent = gaps && !random_below(random, gaps * gaps * gaps);
        event->g = parent->event.g + unit * (double)(own->numbers[0] % 4);
        event->h = absent ? NAN : (double)own->numbers[1];
        event->action = (uint32_t)own->numbers[2];
        event->time = own->numbers[3] == 2 ? -0.0 : (double)own->numbers[3];
        own->values[0] = (tsb_value){.missing = absent, .integer = own->numbers[4]};
        own->values[1] = (tsb_value){.integer = own->numbers[5]};
        own->values[2] = (tsb_value){.missing = absent, .text = words[own->numbers[6] & 3]};
        own->values[3] = (tsb_value){.real = unit * (double)own->numbers[7]};
        event->values = own->values;
        make_state(random, style, own, parent);
    }
}

static void expect_event(const tsb_batch *batch, size_t i, const struct recorded *own)
{
    const tsb_event *event = &own->event;
#define EXPECT(name) \
    if (batch->name) \
    assert_memory_equal(&batch->name[i], &event->name, sizeof event->name)
    EXPECT(depth);
    EXPECT(visit);
    EXPECT(parent);
    EXPECT(g);
    EXPECT(h);
    EXPECT(action);
    EXPECT(time);
    assert_true(!batch->outcome || batch->outcome[i] == event->outcome);
    assert_true(!batch->state || !strcmp(batch->state[i], event->state));
    for (size_t extra = 0; batch->values && extra < EXTRAS; extra++) {
        if (!batch->values[extra].reals)
            continue;
        const tsb_value value = tsb_vector_value(&batch->values[extra], i),
                        given = own->values[extra];
        assert_int_equal(value.missing, given.missing);
        assert_true(given.missing || (extra == 2 ? !strcmp(value.text, given.text)
                                                 : value.integer == given.integer));
    }
}

static struct tape *record(size_t count, unsigned columns)
{
    static const char *const names[EXTRAS] = {"a", "b", "c", "d"};
    static const tsb_type types[EXTRAS] = {TSB_INTEGER, TSB_INTEGER, TSB_TEXT, TSB_REAL};
    struct tape *tape = tape_new();
    tsb_writer *writer = tape_record(tape, TSB_TRACES);
    tsb_begin_run(writer, &(tsb_run){.columns = columns & ~(unsigned)TSB_EXTRAS,
                                     .extras = {names, columns & TSB_EXTRAS ? EXTRAS : 0},
                                     .extra_types = types});
    for (size_t i = 0; i < count; i++)
        tsb_write_event(writer, &events[i].event);
    tsb_end_run(writer, &(tsb_result){0});
    tape_finish(tape);
    return tape;
}

static void blocks_survive_any_selection(void **state)
{
    (void)state;
    for (uint64_t seed = 0; seed < 150; seed++) {
        struct random random = random_from(seed, 0);
        const size_t count =
            seed % 25 ? 60 + random_below(&random, seed % 2 ? 3000 : 90) : MOST_EVENTS;
        const unsigned columns = TSB_ALL_COLUMNS & ~(unsigned)random_below(&random, TSB_G);
        make_events(&random, count, columns);
        setenv("TS_VECTORS", vector_limits[seed % 3], true);
        struct tape *tape = record(count, columns);
        for (size_t pass = 0; pass < 4; pass++) {
            setenv("TS_VECTORS", vector_limits[pass % 3], true);
            tsb_reader *reader = tape_play(tape);
            tsb_reader_select(reader, TSB_ALL_EVENTS | (pass ? 1U << random_below(&random, 10)
                                                             : TSB_ALL_COLUMNS));
            tsb_reader_select_extras(reader,
                                     pass ? 1U << random_below(&random, EXTRAS) : UINT64_MAX);
            size_t read = 0;
            for (tsb_item item; (item = tape_next(tape)).type != TSB_ITEM_END;)
                for (size_t i = 0; item.batch && i < item.batch->count; i++)
                    expect_event(item.batch, i, &events[read++]);
            assert_int_equal(read, count);
        }
        tape_free(tape);
    }
    unsetenv("TS_VECTORS");
}

/* A parent takes 10 bits, a depth 6 at most, and the change to a state 3 + 1. A state that is
 * far from its parent takes 16, and the rest nothing. */
static void what_follows_from_a_parent_takes_little(void **state)
{
    (void)state;
    struct random random = random_from(1, 0);
    for (size_t i = 0; i < MOST_EVENTS; i++) {
        struct recorded *own = &events[i];
        const struct recorded *parent = own - (i < 1024 ? i : 1 + random_below(&random, 1024));
        const uint32_t depth = i ? parent->event.depth + 1 : 0;
        *own = (struct recorded){
            {depth, .parent = i ? parent->event.visit : TSB_NO_VISIT, .visit = i,
             .g = parent->event.g + M_SQRT2, .h = 1000 - (double)depth, .state = own->state,
             .values = own->values},
            .values = {{.integer = 5 - parent->values[0].integer}, [2].text = "x"}};
        for (size_t field = 0, changed = random_below(&random, 8), at = 0; field < 8; field++) {
            own->numbers[field] = parent->numbers[field] ^ (field == changed ? 12 : 0);
            at += (size_t)sprintf(own->state + at, "%d ", (int)own->numbers[field]);
        }
    }
    struct tape *tape = record(MOST_EVENTS, TSB_PARENT | TSB_G | TSB_H | TSB_STATE | TSB_EXTRAS);
    assert_in_range(8 * tape->size / MOST_EVENTS, 14, 23);
    tape_free(tape);
}

/* The bits of an event's value. Some columns hold one odd value among regular ones, some nothing
 * else, and some a mixture. */
static uint64_t odd_bits(size_t column, size_t event, bool is_real)
{
    static const uint64_t odd[] = {0x7ff8000000000000, 0xfff8000000000000, 0x7ff0000000000001,
                                   0x7ff8000000000abc, 0x7ff0000000000000, 0xfff0000000000000,
                                   0x8000000000000000, 0x7fffffffffffffff, 0x41e0000000000000,
                                   0xc1e0000000000000, 0x0000000080000000, 0xffffffff7fffffff,
                                   0x0000000000000001};
    if (column % 3 == 0 && event != column)
        return is_real ? bits_of_real((double)event / (double)(1 + column % 4)) : event;
    return odd[(column % 3 == 2 ? mix_bits(event) : column / 3) % LENGTH(odd)];
}

static void odd_values_survive_in_the_most_extras(void **state)
{
    (void)state;
    static const size_t counts[] = {63, 64, 65, 8000};
    static char names[TSB_MAX_EXTRAS][4], long_state[TSB_MAX_STATE + 1];
    const char *listed[TSB_MAX_EXTRAS], *const states[] = {"", "1 2", "\x80\xe3 9", long_state};
    tsb_type types[TSB_MAX_EXTRAS];
    for (size_t extra = 0; extra < TSB_MAX_EXTRAS; extra++) {
        sprintf(names[extra], "x%zu", extra);
        listed[extra] = names[extra];
        types[extra] = extra < 39 ? TSB_REAL : TSB_INTEGER;
    }
    memset(long_state, '7', TSB_MAX_STATE);
    for (size_t test = 0; test < LENGTH(counts); test++) {
        struct tape *tape = tape_new();
        tsb_writer *writer = tape_record(tape, TSB_TRACES);
        tsb_begin_run(writer, &(tsb_run){.columns = TSB_STATE,
                                         .extras = {listed, TSB_MAX_EXTRAS},
                                         .extra_types = types});
        for (size_t i = 0; i < counts[test]; i++) {
            tsb_value values[TSB_MAX_EXTRAS];
            for (size_t extra = 0; extra < TSB_MAX_EXTRAS; extra++)
                values[extra] =
                    (tsb_value){.missing = extra == TSB_MAX_EXTRAS - 1,
                                .integer = (int64_t)odd_bits(extra, i, types[extra] == TSB_REAL)};
            tsb_write_event(writer, &(tsb_event){i > 0, .state = states[i == 7900 ? 3 : i % 3],
                                                 .values = values});
        }
        tsb_end_run(writer, &(tsb_result){0});
        tape_finish(tape);
        tsb_reader_select(tape_play(tape), TSB_ALL_COLUMNS);
        size_t read = 0;
        for (tsb_item item; (item = tape_next(tape)).type != TSB_ITEM_END;) {
            for (size_t i = 0; item.batch && i < item.batch->count; i++, read++) {
                const tsb_vector *values = item.batch->values;
                assert_string_equal(item.batch->state[i], states[read == 7900 ? 3 : read % 3]);
                assert_true(values[TSB_MAX_EXTRAS - 1].missing[i]);
                for (size_t extra = 0; extra < TSB_MAX_EXTRAS - 1; extra++) {
                    const uint64_t bits = odd_bits(extra, read, types[extra] == TSB_REAL);
                    assert_memory_equal(&values[extra].integers[i], &bits, sizeof bits);
                }
            }
        }
        assert_int_equal(read, counts[test]);
        tape_free(tape);
    }
}

/* Interval solvers change the rounding mode. Downwards, x - x is -0.0, and sums differ. */
static void reals_survive_any_rounding_mode(void **state)
{
    (void)state;
    enum { COUNT = 1000 };
    static const int modes[] = {FE_TONEAREST, FE_DOWNWARD, FE_UPWARD, FE_TOWARDZERO};
    for (size_t test = 0; test < 2 * LENGTH(modes) * LENGTH(modes); test++) {
        for (size_t i = 0; i < COUNT; i++) {
            const double h = i % 10 ? (double)(i % 10) * (test % 2 ? 0.1 : 0.25) : -0.0;
            const double g = 1.5 - h;
            events[i].event = (tsb_event){i > 0, .g = g, .h = test % 2 ? 1.5 - g : h};
        }
        const int writing = modes[test / 2 % LENGTH(modes)];
        const int reading = modes[test / 2 / LENGTH(modes)];
        fesetround(writing);
        struct tape *tape = record(COUNT, TSB_G | TSB_H);
        assert_int_equal(fegetround(), writing);
        fesetround(reading);
        tsb_reader_select(tape_play(tape), TSB_G | TSB_H);
        const tsb_batch *batch = tape_find(tape, TSB_ITEM_EVENTS).batch;
        assert_int_equal(fegetround(), reading);
        fesetround(FE_TONEAREST);
        assert_int_equal(batch->count, COUNT);
        for (size_t i = 0; i < COUNT; i++)
            expect_event(batch, i, &events[i]);
        tape_free(tape);
    }
}

/* Bytes that are marked as failed give no room, as if memory had run out. */
static void lack_of_memory_never_changes_a_block(void **state)
{
    (void)state;
    static uint32_t depths[CHUNK_EVENTS];
    static uint8_t outcomes[CHUNK_EVENTS];
    static double costs[CHUNK_EVENTS];
    static const char *states[CHUNK_EVENTS];
    struct random random = random_from(1, 0);
    for (size_t i = 0, path[CHUNK_EVENTS] = {0}; i < CHUNK_EVENTS; i++) {
        const uint32_t up = (uint32_t)random_below(&random, 2);
        depths[i] = i ? depths[i - 1] + 1 - (depths[i - 1] ? up : 0) : 0;
        const size_t parent = i ? path[depths[i] - 1] : 0;
        path[depths[i]] = i;
        costs[i] = i ? costs[parent] + 0.5 + 0.25 * (double)random_below(&random, 2) : 0;
        states[i] = strcpy(events[i].state, i ? states[parent] : "1 2 3 4 5 6 7 8");
        events[i].state[2 * random_below(&random, 8)] = (char)('0' + random_below(&random, 10));
    }
    struct block_builder *builder = calloc(1, sizeof *builder);
    tsb_builder_begin(
        builder, &(struct block_header){.columns = TSB_DEPTH | TSB_OUTCOME | TSB_G | TSB_STATE});
    const struct chunk chunk = {
        {CHUNK_EVENTS, .depth = depths, .outcome = outcomes, .g = costs, .state = states},
        .visits = CHUNK_EVENTS};
    assert_int_equal(tsb_builder_add(builder, &chunk), BUILDER_TOOK_IT);

    struct encoder encoder;
    struct bytes whole = {0}, *const needed[] = {
                                  NULL,
                                  &encoder.columns.relative_memory[FROM_ABOVE],
                                  &encoder.columns.relative_memory[FROM_BESIDE],
                                  &encoder.columns.residues,
                                  &encoder.space.plane,
                                  &encoder.space.slots,
                                  &encoder.space.steps,
                                  &encoder.space.runs,
                                  &encoder.space.numbers,
                              };
    for (size_t test = 0; test < LENGTH(needed); test++) {
        struct bytes payload = {0};
        encoder = (struct encoder){0};
        if (needed[test])
            needed[test]->failed = true;
        tsb_builder_encode(builder, &encoder, test ? &payload : &whole);
        assert_false(whole.failed);
        if (test && !payload.failed) {
            assert_int_equal(payload.size, whole.size);
            assert_memory_equal(payload.bytes, whole.bytes, whole.size);
        }
        free(payload.bytes);
        tsb_encoder_free(&encoder);
    }
    free(whole.bytes);
    tsb_builder_free(builder);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(bytes_survive_any_instructions),
        cmocka_unit_test(blocks_survive_any_selection),
        cmocka_unit_test(what_follows_from_a_parent_takes_little),
        cmocka_unit_test(odd_values_survive_in_the_most_extras),
        cmocka_unit_test(reals_survive_any_rounding_mode),
        cmocka_unit_test(lack_of_memory_never_changes_a_block),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
