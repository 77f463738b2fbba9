/* ts-gen tictactoe: the whole game as a tree for ts-evaltree. X moves first and wins with 1. */
#include "base/buffer.h"
#include "base/memory.h"
#include "domains/expr.h"
#include "domains/generator.h"

enum { CELLS = 9, BOARD = (1 << CELLS) - 1 };

struct position {
    unsigned mover, waiter; /* the cells of each player, a bit for each */
    unsigned untried;
};

static bool has_line(unsigned cells)
{
    /* In octal, a digit is a row. */
    static const unsigned lines[] = {0007, 0070, 0700, 0111, 0222, 0444, 0421, 0124};
    for (size_t i = 0; i < COUNT_OF(lines); i++)
        if ((cells & lines[i]) == lines[i])
            return true;
    return false;
}

static void write_game(struct buffer *text)
{
    struct position path[CELLS] = {{.untried = BOARD}};
    buffer_append_text(text, "max");
    for (int depth = 0; depth >= 0;) {
        struct position *position = &path[depth];
        if (!position->untried) {
            buffer_append_char(text, ')');
            depth--;
            continue;
        }
        unsigned empty = BOARD & ~(position->mover | position->waiter);
        unsigned cell = position->untried & -position->untried;
        buffer_append_char(text, position->untried == empty ? '(' : ',');
        position->untried ^= cell;
        if (has_line(position->mover | cell)) {
            buffer_append_text(text, depth % 2 ? "-1" : "1");
        } else if (depth == CELLS - 1) {
            buffer_append_text(text, "0");
        } else {
            buffer_append_text(text, depth % 2 ? "max" : "min");
            path[++depth] =
                (struct position){position->waiter, position->mover | cell, empty ^ cell};
        }
    }
    buffer_append_char(text, '\n');
}

static bool generate(struct generator *generator)
{
    if (!generator_start(generator, NULL))
        return false;
    static const tsb_field range = {LEAF_RANGE_FIELD, "-1:1"};
    struct buffer text = {0};
    write_game(&text);
    bool done = !text.failed &&
                generator_emit(generator, &(tsb_problem){TREE_DOMAIN,
                                                         "tictactoe",
                                                         {&range, 1},
                                                         tsb_asset_of(text.bytes, text.size)});
    buffer_free(&text);
    return done;
}

const struct problem_kind tictactoe_kind = {
    .name = "tictactoe",
    .never_random = true,
    .summary = "The whole game tree of tic-tac-toe, for ts-evaltree.",
    .example = "ts-gen tictactoe | ts-evaltree --prune alphabeta",
    .generate = generate,
};
