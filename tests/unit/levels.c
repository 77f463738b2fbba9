/* Random trees given level by level are read back as a plain depth-first walk finds them. */
#include "base/random.h"
#include "tape.h"

enum { MODES = 200, FEW_MODES = 40, DEEPEST = 30, MOST_VISITS = 90000 };

struct visit {
    uint32_t depth;
    size_t parent;
    uint8_t mode, h, elders;
    int8_t change;
    bool expanded;
};

/* Visit 0 is the root. */
struct tree {
    struct random random;
    int least_change, stride;
    uint64_t changes; /* how many different ones */
    tsb_mode modes[MODES];
    int most_h[DEEPEST + 1];
    size_t count;
    struct visit visits[MOST_VISITS];
};

// NOLINTNEXTLINE(misc-no-recursion): the plainest walk is the point.
static void walk(struct tree *tree, size_t index)
{
    const struct visit parent = tree->visits[index];
    const tsb_mode *mode = &tree->modes[parent.mode];
    for (uint8_t move = 0; move < mode->moves && tree->count < MOST_VISITS; move++) {
        int change =
            tree->least_change + tree->stride * (int)random_below(&tree->random, tree->changes);
        struct visit *child = &tree->visits[tree->count++];
        *child = (struct visit){
            parent.depth + 1, index, mode->next[move], (uint8_t)(parent.h + change), move,
            (int8_t)change,   false};
        child->expanded = child->h <= tree->most_h[child->depth];
        if (child->expanded)
            walk(tree, tree->count - 1);
    }
}

static struct tree *tree_of(uint64_t seed)
{
    static const uint64_t varieties[] = {1, 2, 3, 5, 16, 17, 128};
    struct tree *tree = calloc(1, sizeof *tree);
    struct random *random = &tree->random;
    *random = random_from(seed, 0);
    tree->changes = varieties[seed % LENGTH(varieties)];
    tree->stride = 1 + (int)(seed % 2);
    tree->least_change = -(int)tree->changes * tree->stride / 2;
    for (uint32_t i = 0; i < MODES; i++) {
        tree->modes[i].action = i - 1;
        tree->modes[i].moves = (uint8_t)(i ? random_below(random, TSB_MAX_MODE_MOVES + 1) : 4);
        for (size_t move = 0; move < TSB_MAX_MODE_MOVES; move++)
            tree->modes[i].next[move] = (uint8_t)random_below(random, seed % 3 ? FEW_MODES : MODES);
    }
    for (size_t depth = 1, deepest = 2 + seed % (DEEPEST - 1); depth <= DEEPEST; depth++)
        tree->most_h[depth] = depth < deepest ? 255 - (int)random_below(random, 5) * 33 : -1;
    tree->visits[tree->count++] = (struct visit){.h = 120, .expanded = true};
    walk(tree, 0);
    return tree;
}

static tsb_status add_section(tsb_block *block, const struct tree *tree, size_t first, size_t end)
{
    static int8_t changes[DEEPEST][TSB_MAX_SECTION_VISITS];
    tsb_level levels[DEEPEST] = {0};
    tsb_ancestor ancestors[DEEPEST];
    for (const struct visit *visit = tree->visits + first; visit < tree->visits + end; visit++) {
        tsb_level *level = &levels[visit->depth - 1];
        changes[visit->depth - 1][level->count++] = visit->change;
        level->changes = changes[visit->depth - 1];
        level->expanded += visit->expanded;
        level->most_h = tree->most_h[visit->depth];
    }
    for (size_t child = first; child > 0; child = tree->visits[child].parent) {
        const struct visit *parent = &tree->visits[tree->visits[child].parent];
        ancestors[parent->depth] = (tsb_ancestor){
            parent->mode, parent->h, (uint8_t)(tree->visits[child].elders + (child != first))};
    }
    return tsb_add_section(block,
                           &(tsb_section){ancestors, tree->visits[first].depth, levels, DEEPEST});
}

static struct tape *start_run(void)
{
    struct tape *tape = tape_new();
    tsb_begin_run(tape_record(tape, TSB_TRACES), &(tsb_run){.columns = TSB_G | TSB_H | TSB_ACTION});
    tsb_write_event(tape->writer, &(tsb_event){.h = 120, .action = TSB_NO_ACTION});
    return tape;
}

static struct tape *write_tree(struct tree *tree, uint64_t longest_section)
{
    struct tape *tape = start_run();
    for (size_t first = 1; first < tree->count;) {
        tsb_block *block = tsb_block_new(tree->modes, MODES);
        for (int sections = 0; sections < 50 && first < tree->count; sections++) {
            size_t end = first + longest_section - random_below(&tree->random, longest_section) / 2;
            end = first == 1 ? 1 + longest_section : end;
            end = end < tree->count ? end : tree->count;
            assert_int_equal(add_section(block, tree, first, end), TSB_OK);
            first = end;
        }
        tsb_write_block(tape->writer, block);
        tsb_block_free(block);
    }
    tsb_end_run(tape->writer, &(tsb_result){0});
    tape_finish(tape);
    return tape;
}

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
