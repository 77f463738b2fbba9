/* Events survive a writer and a reader, whatever their shape, the calls used or the selection. */
#include "base/random.h"

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <tsb.h>

#include <cmocka.h>

enum { DEEPEST = 200, USUAL = TSB_G | TSB_H | TSB_ACTION };

/* What kind of events to invent. Each chance is one in so many, or 0 for never. */
struct shape {
    unsigned columns;
    size_t count, extras;
    uint64_t odd_cost, odd_parent, odd_event, gap;
    double diagonal; /* if not 0, g is a sum of it and ones, and f seldom changes, as in A* */
};

struct inventor {
    struct shape shape;
    struct random random;
    uint64_t next_visit, latest[DEEPEST + 1];
    uint32_t depth;
    char state[24];
    double extras[TSB_MAX_EXTRAS];
};

static struct inventor inventor_of(struct shape shape)
{
    struct inventor inventor = {.shape = shape, .random = random_from(1, shape.count)};
    memset(inventor.latest, 0xff, sizeof inventor.latest);
    return inventor;
}

static bool happens(struct inventor *inventor, uint64_t one_in)
{
    return one_in && random_below(&inventor->random, one_in) == 0;
}

static double invent_cost(struct inventor *inventor, double usual)
{
    static const double odd[] = {-0.0, NAN, INFINITY, 0.1, 1e300, -2147483648.0, 2147483648.0, 200};
    if (!happens(inventor, inventor->shape.odd_cost))
        return usual;
    return happens(inventor, 2) ? odd[random_below(&inventor->random, 8)] : usual * sqrt(2);
}

static tsb_event invent(struct inventor *inventor)
{
    struct random *random = &inventor->random;
    const struct shape *shape = &inventor->shape;
    uint32_t rise = (uint32_t)random_below(random, inventor->depth + 2 < 3 ? 2 : 3);
    uint32_t depth = inventor->depth = (inventor->depth + 1 - rise) % DEEPEST;
    inventor->next_visit += happens(inventor, shape->gap) ? random_below(random, 1ULL << 40) : 0;
    tsb_event event = {
        .depth = depth,
        .outcome =
            (tsb_outcome)(happens(inventor, shape->odd_event) ? TSB_QUEUED + random_below(random, 4)
                                                              : random_below(random, 5)),
        .g = invent_cost(inventor, depth),
        .h = invent_cost(inventor, (double)random_below(random, 4) - 1),
        .action = happens(inventor, shape->odd_cost) ? (uint32_t)random_bits(random)
                                                     : (uint32_t)random_below(random, 5) - 1,
        .parent = inventor->latest[depth],
        .state = inventor->state,
        .time = random_real(random),
        .extras = inventor->extras,
        .visit = inventor->next_visit,
    };
    if (shape->diagonal != 0 && !happens(inventor, shape->odd_cost)) {
        uint64_t level = event.visit / 50;
        event.g = depth + (double)(level + random_below(random, 3)) * shape->diagonal;
        event.h = (double)level * 2 * shape->diagonal - event.g;
        event.action = (uint32_t)level;
    }
    if (happens(inventor, shape->odd_parent))
        event.parent = random_below(random, event.visit + 1) - 1;
    if (shape->columns & TSB_STATE)
        snprintf(inventor->state, sizeof inventor->state, "%.*u", (int)(depth % 9), depth % 7);
    for (size_t i = 0; i < shape->extras; i++)
        inventor->extras[i] = i % 2 ? random_real(random) : (double)i;
    if (tsb_is_visit(event.outcome))
        inventor->latest[depth + 1] = inventor->next_visit++;
    return event;
}

struct stream {
    char *bytes;
    size_t size;
};

static struct stream write_stream(struct shape shape, unsigned threads)
{
    const char *names[TSB_MAX_EXTRAS] = {0};
    struct stream stream;
    FILE *file = open_memstream(&stream.bytes, &stream.size);
    tsb_writer *writer = tsb_writer_new(file, TSB_TRACES);
    tsb_writer_set_threads(writer, threads);
    tsb_begin_run(writer, &(tsb_run){.columns = shape.columns, .extras = {names, shape.extras}});
    struct inventor inventor = inventor_of(shape);
    for (size_t i = 0; i < shape.count; i++) {
        tsb_event event = invent(&inventor);
        tsb_write_event(writer, &event);
        if (tsb_next_visit(writer) != inventor.next_visit)
            fail_msg("the next visit is wrong after event %zu: %s", i, tsb_writer_error(writer));
    }
    tsb_end_run(writer, &(tsb_result){.ending = TSB_EXHAUSTED});
    assert_int_equal(tsb_finish(writer), TSB_OK);
    tsb_writer_free(writer);
    fclose(file);
    return stream;
}

static bool same_real(const double *column, size_t i, double expected)
{
    uint64_t actual_bits, expected_bits;
    memcpy(&actual_bits, column ? &column[i] : &expected, sizeof actual_bits);
    memcpy(&expected_bits, &expected, sizeof expected_bits);
    return actual_bits == expected_bits;
}

static bool matches(const tsb_batch *batch, size_t i, const tsb_event *event, size_t extras)
{
    for (size_t column = 0; batch->extras && column < extras; column++)
        if (!same_real(batch->extras[column], i, event->extras[column]))
            return false;
    return (!batch->depth || batch->depth[i] == event->depth) &&
           (!batch->outcome || batch->outcome[i] == event->outcome) &&
           (!batch->visit || batch->visit[i] == event->visit) &&
           (!batch->parent || batch->parent[i] == event->parent) &&
           (!batch->action || batch->action[i] == event->action) &&
           (!batch->state || strcmp(batch->state[i], event->state) == 0) &&
           same_real(batch->g, i, event->g) && same_real(batch->h, i, event->h) &&
           same_real(batch->time, i, event->time);
}

static unsigned columns_of(const tsb_batch *batch)
{
    const void *const columns[] = {batch->depth, batch->outcome, batch->visit,  batch->parent,
                                   batch->g,     batch->h,       batch->action, batch->state,
                                   batch->time,  batch->extras};
    unsigned set = 0;
    for (unsigned i = 0; i < sizeof columns / sizeof *columns; i++)
        set |= columns[i] ? 1U << i : 0;
    return set;
}

static void check_stream(struct stream stream, struct shape shape, unsigned selection)
{
    FILE *file = fmemopen(stream.bytes, stream.size, "r");
    tsb_reader *reader = tsb_reader_new(file);
    tsb_reader_select(reader, selection);
    struct inventor inventor = inventor_of(shape);
    size_t invented = 0;
    tsb_item item;
    do {
        if (tsb_read(reader, &item) != TSB_OK)
            fail_msg("%s", tsb_reader_error(reader));
        if (item.batch)
            assert_int_equal(columns_of(item.batch),
                             selection & (item.run->columns | TSB_VISIT | TSB_PARENT));
        for (size_t i = 0; item.batch && i < item.batch->count; invented++) {
            tsb_event event = invent(&inventor);
            if ((tsb_is_visit(event.outcome) || selection & TSB_ALL_EVENTS) &&
                !matches(item.batch, i++, &event, shape.extras))
                fail_msg("event %zu differs with selection %x", invented, selection);
        }
    } while (item.type != TSB_ITEM_END);
    for (; invented < shape.count; invented++)
        assert_false(tsb_is_visit(invent(&inventor).outcome) || selection & TSB_ALL_EVENTS);
    tsb_reader_free(reader);
    fclose(file);
}

/* Copies by batches what was written by events. */
static struct stream copy_stream(struct stream stream)
{
    struct stream copy;
    FILE *in = fmemopen(stream.bytes, stream.size, "r"),
         *out = open_memstream(&copy.bytes, &copy.size);
    tsb_reader *reader = tsb_reader_new(in);
    tsb_writer *writer = tsb_writer_new(out, TSB_TRACES);
    for (tsb_item item; tsb_read(reader, &item) == TSB_OK && item.type != TSB_ITEM_END;) {
        if (item.type == TSB_ITEM_RUN)
            tsb_begin_run(writer, item.run);
        else if (item.batch)
            tsb_write_batch(writer, item.batch);
        else if (item.result)
            tsb_end_run(writer, item.result);
    }
    assert_int_equal(tsb_finish(writer), TSB_OK);
    tsb_writer_free(writer);
    tsb_reader_free(reader);
    fclose(in);
    fclose(out);
    return copy;
}

static void round_trip(struct shape shape)
{
    struct stream stream = write_stream(shape, 0), threaded = write_stream(shape, 3);
    assert_int_equal(stream.size, threaded.size);
    assert_memory_equal(stream.bytes, threaded.bytes, stream.size);
    for (unsigned column = 1; column < TSB_ALL_COLUMNS; column <<= 1)
        if (column & (shape.columns | TSB_DEPTH | TSB_OUTCOME | TSB_VISIT | TSB_PARENT))
            check_stream(stream, shape, column);
    check_stream(stream, shape, TSB_ALL_COLUMNS);
    struct stream copy = copy_stream(stream);
    check_stream(copy, shape, TSB_EVERYTHING);
    free(stream.bytes);
    free(threaded.bytes);
    free(copy.bytes);
}

static void small_steps_across_blocks(void **state)
{
    (void)state;
    round_trip((struct shape){USUAL, .count = 600000});
    round_trip((struct shape){TSB_H, .count = 5000});
    round_trip((struct shape){0, .count = 5000});
}

static void every_short_length(void **state)
{
    (void)state;
    for (size_t count = 0; count < 40; count++)
        round_trip((struct shape){USUAL, .count = count});
    for (size_t count = 4088; count < 4106; count++)
        round_trip((struct shape){USUAL, .count = count});
}

static void traces_that_waver_between_encodings(void **state)
{
    (void)state;
    round_trip((struct shape){USUAL, .count = 150000, .odd_cost = 5000});
    round_trip((struct shape){USUAL | TSB_PARENT, .count = 150000, .odd_parent = 20000});
    round_trip((struct shape){USUAL, .count = 150000, .odd_event = 20000});
    round_trip((struct shape){TSB_VISIT | TSB_PARENT, .count = 150000, .gap = 20000});
}

static void every_column_in_any_order(void **state)
{
    (void)state;
    round_trip((struct shape){TSB_ALL_COLUMNS, 70000, 3, 2, 2, 3, .gap = 5});
    round_trip((struct shape){TSB_STATE | TSB_G, 16000, TSB_MAX_EXTRAS, .odd_cost = 1});
}

static void costs_of_best_first_search(void **state)
{
    (void)state;
    struct shape exact = {USUAL, .count = 70000, .diagonal = 0x1.6a09e667fp0};
    round_trip(exact);
    round_trip((struct shape){USUAL, .count = 70000, .diagonal = sqrt(2)});
    round_trip((struct shape){USUAL, .count = 70000, .odd_cost = 9000, .diagonal = exact.diagonal});
    struct stream stream = write_stream(exact, 0);
    assert_in_range(stream.size, 0, 3 * exact.count);
    free(stream.bytes);
}

static void depth_first_parents_cost_nothing(void **state)
{
    (void)state;
    struct stream implied = write_stream((struct shape){USUAL, .count = 20000}, 0);
    struct stream given = write_stream((struct shape){USUAL | TSB_PARENT, .count = 20000}, 0);
    /* Checksums in the end record and the index vary in length, and so does the least parent. */
    assert_in_range(given.size, implied.size - 4, implied.size + 4);
    free(implied.bytes);
    free(given.bytes);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(small_steps_across_blocks),
        cmocka_unit_test(every_short_length),
        cmocka_unit_test(traces_that_waver_between_encodings),
        cmocka_unit_test(every_column_in_any_order),
        cmocka_unit_test(costs_of_best_first_search),
        cmocka_unit_test(depth_first_parents_cost_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
