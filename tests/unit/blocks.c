/* A reader announces blocks, to be passed over or copied whole. */
#include "tape.h"

enum { SELECTION = TSB_EVERYTHING | TSB_BLOCKS };

static const tsb_run run = {.columns = TSB_PARENT};

static void write_visit(tsb_writer *writer, uint32_t depth, tsb_outcome outcome, uint64_t parent)
{
    tsb_write_event(writer, &(tsb_event){.depth = depth, .outcome = outcome, .parent = parent});
}

/* Three blocks: visit 0; visits 1 and 2; visit 3 and an event that is no visit. */
static struct tape *three_blocks(void)
{
    struct tape *tape = tape_new();
    tsb_writer *writer = tape_record(tape, TSB_TRACES);
    tsb_begin_run(writer, &run);
    write_visit(writer, 0, TSB_EXPANDED, TSB_NO_VISIT);
    tsb_flush(writer);
    write_visit(writer, 0, TSB_EXPANDED, TSB_NO_VISIT);
    write_visit(writer, 1, TSB_LEAF, 1);
    tsb_flush(writer);
    write_visit(writer, 1, TSB_EXPANDED, 1);
    write_visit(writer, 2, TSB_QUEUED, 3);
    tsb_end_run(writer, &(tsb_result){0});
    tape_finish(tape);
    tsb_reader_select(tape_play(tape), SELECTION);
    return tape;
}

static const tsb_stored_block *next_block(struct tape *tape, uint64_t first, uint64_t last)
{
    const tsb_stored_block *block = tape_find(tape, TSB_ITEM_BLOCK).block;
    assert_int_equal(block->first_visit, first);
    assert_int_equal(block->last_visit, last);
    return block;
}

static void passing_over_a_block_leaves_no_stale_parent(void **state)
{
    (void)state;
    struct tape *tape = three_blocks();
    next_block(tape, 0, 0);
    assert_int_equal(tape_next(tape).type, TSB_ITEM_EVENTS);
    next_block(tape, 1, 2);
    tsb_reader_select(tape->reader, TSB_BLOCKS);
    assert_int_equal(tape_next(tape).block->last_visit, 4);
    tsb_reader_select(tape->reader, SELECTION);
    const tsb_batch *batch = tape_next(tape).batch;
    assert_int_equal(batch->parent[0], TSB_NO_VISIT);
    assert_int_equal(batch->parent[1], 3);
    assert_int_equal(tape_drain(tape, &(size_t){0}), TSB_OK);
    tape_free(tape);
}

static void events_may_follow_a_copy(void **state)
{
    (void)state;
    struct tape *from = three_blocks(), *to = tape_new();
    tsb_writer *writer = tape_record(to, TSB_TRACES);
    tsb_begin_run(writer, &run);
    write_visit(writer, 0, TSB_EXPANDED, TSB_NO_VISIT);
    next_block(from, 0, 0);
    tsb_copy_block(writer, next_block(from, 1, 2));
    assert_int_equal(tsb_next_visit(writer), 3);
    write_visit(writer, 1, TSB_LEAF, 0); /* implied before the copy, but no longer */
    tsb_end_run(writer, &(tsb_result){0});
    tape_finish(to);

    tsb_reader_select(tape_play(to), SELECTION);
    next_block(to, 0, 0);
    next_block(to, 1, 2);
    next_block(to, 3, 3);
    assert_int_equal(tape_next(to).batch->parent[0], 0);
    const tsb_result *result = tape_next(to).result;
    assert_int_equal(result->visits, 4);
    assert_int_equal(result->expanded, 2);
    assert_int_equal(result->max_depth, 1);
    tape_free(from);
    tape_free(to);
}

static tsb_status copy_into(unsigned columns, uint64_t iteration, tsb_stored_block block)
{
    struct tape *to = tape_new();
    tsb_begin_run(tape_record(to, TSB_TRACES), &(tsb_run){.columns = columns});
    tsb_begin_iteration(to->writer, &(tsb_iteration){.index = iteration});
    tsb_status status = tsb_copy_block(to->writer, &block);
    tape_free(to);
    return status;
}

static void a_copy_must_continue_its_run(void **state)
{
    (void)state;
    struct tape *from = three_blocks();
    next_block(from, 0, 0);
    tsb_stored_block block = *next_block(from, 1, 2);
    assert_int_equal(copy_into(TSB_VISIT, 0, block), TSB_OK);
    assert_int_equal(copy_into(0, 0, block), TSB_ERR_USAGE);
    assert_int_equal(copy_into(TSB_VISIT, 1, block), TSB_ERR_USAGE);
    assert_int_equal(copy_into(TSB_VISIT | TSB_G, 0, block), TSB_ERR_USAGE);
    block.size /= 2;
    assert_int_equal(copy_into(TSB_VISIT, 0, block), TSB_ERR_CORRUPT);
    tape_free(from);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(passing_over_a_block_leaves_no_stale_parent),
        cmocka_unit_test(events_may_follow_a_copy),
        cmocka_unit_test(a_copy_must_continue_its_run),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
