#include "evaltree/random_tree.h"

#include "base/memory.h"
#include "base/number.h"

#include <stdlib.h>

#define TOO_LARGE "the limit is %d; lower --depth or --branching"

/* An operator whose children are being written. */
struct level {
    uint32_t children, written;
    enum operation op, strictest;
};

struct grower {
    const struct tree_shape *shape;
    struct random *random;
    struct buffer *text;
    struct level *levels; /* the first stands above the root */
    size_t depth, capacity;
};

static bool is_small_enough(const struct tree_shape *shape)
{
    double branching = (double)(shape->branching.least + shape->branching.most) / 2;
    double nodes = 1, width = branching;
    for (uint64_t depth = 0; depth < shape->depth && nodes <= TREE_MAX_NODES && width > 1e-3;
         depth++) {
        nodes += width;
        width *= branching * (1 - shape->ragged);
    }
    return nodes <= TREE_MAX_NODES ||
           fail("such a tree has too many nodes, and " TOO_LARGE, TREE_MAX_NODES);
}

static int64_t draw(struct random *random, struct interval interval)
{
    return interval.least +
           (int64_t)random_below(random, (uint64_t)(interval.most - interval.least) + 1);
}

static void append_integer(struct buffer *text, int64_t integer)
{
    char room[NUMBER_ROOM];
    buffer_append(text, room, (size_t)(put_integer(room, integer) - room));
}

static void write_leaf(struct grower *grower, enum operation strictest)
{
    struct interval values = grower->shape->leaves;
    if (strictest != OP_MAX)
        values = (struct interval){is_logical(strictest) ? 0 : -1, 1};
    append_integer(grower->text, draw(grower->random, values));
}

/* The search ends, since whatever forbids `chance` is in the list and allowed below itself. */
static enum operation choose_operator(const struct grower *grower, enum operation strictest)
{
    const struct tree_shape *shape = grower->shape;
    for (size_t turn = grower->depth;; turn++) {
        size_t index = shape->layered ? turn % shape->operator_count
                                      : random_below(grower->random, shape->operator_count);
        if (may_lie_below(shape->operators[index], strictest))
            return shape->operators[index];
    }
}

static bool write_node(struct grower *grower)
{
    const struct tree_shape *shape = grower->shape;
    enum operation strictest = grower->levels[grower->depth].strictest;
    if (grower->depth == shape->depth ||
        (grower->depth && random_real(grower->random) < shape->ragged)) {
        write_leaf(grower, strictest);
        return true;
    }
    if (!RESERVE(grower->levels, grower->capacity, grower->depth + 2))
        return false;
    enum operation op = choose_operator(grower, strictest);
    grower->levels[++grower->depth] = (struct level){
        .children = (uint32_t)draw(grower->random, shape->branching),
        .op = op,
        .strictest = stricter_operator(strictest, op),
    };
    buffer_append_text(grower->text, operator_name(op));
    return true;
}

/* Writes the marks that come before the next node. False when the tree is whole. */
static bool move_on(struct grower *grower)
{
    struct level *level = &grower->levels[grower->depth];
    for (; grower->depth && level->written == level->children; level--, grower->depth--)
        buffer_append_char(grower->text, ')');
    if (!grower->depth)
        return false;
    buffer_append_char(grower->text, level->written++ ? ',' : '(');
    if (level->op == OP_CHANCE) {
        buffer_append_text(grower->text, "1/");
        append_integer(grower->text, level->children);
        buffer_append_char(grower->text, ':');
    }
    return true;
}

bool random_tree(const struct tree_shape *shape, struct random *random, struct buffer *text)
{
    struct grower grower = {.shape = shape, .random = random, .text = text};
    if (!is_small_enough(shape) || !RESERVE(grower.levels, grower.capacity, 1))
        return false;
    grower.levels[0].strictest = OP_MAX;
    uint32_t nodes = 0;
    bool done;
    do {
        done = ++nodes <= TREE_MAX_NODES
                   ? write_node(&grower) && !text->failed
                   : fail("this tree has too many nodes, and " TOO_LARGE, TREE_MAX_NODES);
    } while (done && move_on(&grower));
    free(grower.levels);
    buffer_append_char(text, '\n');
    return done && !text->failed;
}
