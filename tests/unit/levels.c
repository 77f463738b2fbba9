/* Random trees given level by level are read back as a plain depth-first walk finds them. */
#include "level_trees.h"

static void check_in_order(struct tape *tape, const struct tree *tree)
{
    tape_play(tape);
    for (size_t number = 0; number < tree->count;) {
        const tsb_batch *got = tape_find(tape, TSB_ITEM_EVENTS).batch;
        for (size_t i = 0; i < got->count; i++, number++) {
            const struct visit *visit = &tree->visits[number];
            if (got->visit[i] != number || got->depth[i] != visit->depth ||
                got->parent[i] != (number ? visit->parent : TSB_NO_VISIT) ||
                got->g[i] != visit->depth || got->h[i] != visit->h ||
                got->action[i] != tree->modes[visit->mode].action ||
                got->outcome[i] != (visit->expanded ? TSB_EXPANDED : TSB_CUTOFF))
                fail_msg("visit %zu of %zu differs", number, tree->count);
        }
    }
    assert_int_equal(tape_find(tape, TSB_ITEM_RESULT).result->visits, tree->count);
    tape_find(tape, TSB_ITEM_END);
}

static void check_in_any_order(struct tape *tape, const struct tree *tree, unsigned h_column)
{
    int surplus[DEEPEST + 1][2][256] = {0};
    for (const struct visit *visit = tree->visits; visit < tree->visits + tree->count; visit++)
        surplus[visit->depth][visit->expanded][h_column ? visit->h : 0]--;
    tsb_reader_select(tape_play(tape), TSB_ANY_ORDER | TSB_DEPTH | TSB_OUTCOME | h_column);
    for (tsb_item item; (item = tape_next(tape)).type != TSB_ITEM_END;)
        for (size_t i = 0; item.batch && i < item.batch->count; i++)
            surplus[item.batch->depth[i]][item.batch->outcome[i] == TSB_EXPANDED]
                   [h_column ? (size_t)item.batch->h[i] : 0]++;
    static const int none[DEEPEST + 1][2][256];
    assert_true(memcmp(surplus, none, sizeof none) == 0);
}

static void sections_may_end_anywhere(void **state)
{
    (void)state;
    static const uint64_t lengths[] = {2, 13, 700, 5000, TSB_MAX_SECTION_VISITS};
    size_t full_sections = 0;
    for (uint64_t seed = 0; seed < 45; seed++) {
        struct tree *tree = tree_of(seed);
        uint64_t longest = lengths[seed % LENGTH(lengths)];
        full_sections += longest == TSB_MAX_SECTION_VISITS && tree->count > longest;
        struct tape *tape = write_tree(tree, longest);
        setenv("TS_VECTORS", "none", true);
        check_in_order(tape, tree);
        unsetenv("TS_VECTORS");
        check_in_order(tape, tree);
        check_in_any_order(tape, tree, 0);
        check_in_any_order(tape, tree, TSB_H);
        tape_free(tape);
        free(tree);
    }
    assert_true(full_sections > 0);
}

static tsb_status status_of(tsb_mode mode, size_t modes, tsb_ancestor root, size_t ancestors,
                            tsb_level level)
{
    struct tape *tape = start_run();
    tsb_block *block = tsb_block_new(&mode, modes);
    tsb_status status = tsb_add_section(block, &(tsb_section){&root, ancestors, &level, 1});
    assert_int_equal(tsb_write_block(tape->writer, block), status);
    tsb_end_run(tape->writer, &(tsb_result){0});
    if (tsb_finish(tape->writer) == TSB_OK) {
        tape_play(tape);
        status = tape_drain(tape, &(size_t){0});
    }
    tsb_block_free(block);
    tape_free(tape);
    return status;
}

static void malformed_blocks_are_refused(void **state)
{
    (void)state;
    static const int8_t same[3];
    const tsb_mode pair = {.moves = 2};
    const tsb_ancestor root = {0};
    const tsb_level cut = {same, 2, 0, -1};
    assert_int_equal(status_of(pair, 1, root, 1, cut), TSB_OK);
    const tsb_status refusals[] = {
        status_of(pair, 0, root, 0, cut),
        status_of(pair, 1, root, 0, cut),
        status_of((tsb_mode){.moves = 5}, 1, root, 1, cut),
        status_of((tsb_mode){.moves = 2, .next = {1}}, 1, root, 1, cut),
        status_of(pair, 1, (tsb_ancestor){.mode = 1}, 1, cut),
        status_of(pair, 1, (tsb_ancestor){.visited = 3}, 1, cut),
        status_of(pair, 1, root, 1, (tsb_level){same, 0, 0, -1}),
        status_of(pair, 1, root, 1, (tsb_level){same, 2, 3, 0}),
        status_of(pair, 1, root, 1, (tsb_level){same, 2, 2, 256}),
        status_of(pair, 1, root, 1, (tsb_level){same, TSB_MAX_SECTION_VISITS + 1, 0, -1}),
    };
    for (size_t i = 0; i < LENGTH(refusals); i++)
        assert_int_equal(refusals[i], TSB_ERR_USAGE);
    assert_int_equal(status_of(pair, 1, root, 1, (tsb_level){same, 3, 0, -1}), TSB_ERR_CORRUPT);
    assert_int_equal(status_of(pair, 1, root, 1, (tsb_level){same, 2, 1, -1}), TSB_ERR_CORRUPT);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(sections_may_end_anywhere),
        cmocka_unit_test(malformed_blocks_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
