/* Random trees, and tapes on which they are written level by level. */
#ifndef UNIT_LEVEL_TREES_H
#define UNIT_LEVEL_TREES_H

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
static inline void walk(struct tree *tree, size_t index)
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

static inline struct tree *tree_of(uint64_t seed)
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

static inline tsb_status add_section(tsb_block *block, const struct tree *tree, size_t first,
                                     size_t end)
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

static inline struct tape *start_run(void)
{
    struct tape *tape = tape_new();
    tsb_begin_run(tape_record(tape, TSB_TRACES), &(tsb_run){.columns = TSB_G | TSB_H | TSB_ACTION});
    tsb_write_event(tape->writer, &(tsb_event){.h = 120, .action = TSB_NO_ACTION});
    return tape;
}

static inline struct tape *write_tree(struct tree *tree, uint64_t longest_section)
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

#endif
