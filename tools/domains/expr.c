/* ts-gen expr: random trees for ts-evaltree. */
#include "domains/expr.h"

#include "base/buffer.h"
#include "base/memory.h"
#include "base/number.h"
#include "domains/generator.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* ---- Operators ---- */

enum { NAME_ROOM = 8 };

static const char names[OP_LEAF][NAME_ROOM] = {
    [OP_MAX] = "max", [OP_OR] = "or",   [OP_MIN] = "min",       [OP_AND] = "and",
    [OP_SUM] = "sum", [OP_MUL] = "mul", [OP_CHANCE] = "chance",
};

const char *operator_name(enum operation op)
{
    return names[op];
}

enum operation find_operator(const char *name, size_t length)
{
    char lower[NAME_ROOM] = "";
    for (size_t i = 0; i < length && i < NAME_ROOM; i++)
        lower[i] = (char)(name[i] | ('a' - 'A'));
    /* No early exit: which name comes next is more than a branch predictor can guess. */
    enum operation found = OP_LEAF;
    for (enum operation op = OP_MAX; op < OP_LEAF; op++)
        found = memcmp(lower, names[op], NAME_ROOM) ? found : op;
    return found;
}

/* ---- Random trees, whose leaves and chance nodes are allowed where they lie ---- */

enum { MAX_LISTED_OPERATORS = 64 };

struct interval {
    int64_t least, most;
};

struct tree_shape {
    struct interval branching;
    struct interval leaves; /* where no operator restricts them */
    uint64_t depth;
    double ragged; /* the probability that a node between the root and `depth` is a leaf */
    enum operation operators[MAX_LISTED_OPERATORS];
    size_t operator_count;
    bool layered; /* the operators take turns by level, instead of being drawn for each node */
};

#define TOO_LARGE "the limit is %d; lower --depth or --branching"

/* An operator whose children are being written. */
struct level {
    uint32_t children, written;
    enum operation op, strictest;
};

struct builder {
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
    for (uint64_t depth = 0;
         depth < shape->depth && nodes <= (double)TREE_MAX_NODES && width > 1e-3; depth++) {
        nodes += width;
        width *= branching * (1 - shape->ragged);
    }
    return nodes <= (double)TREE_MAX_NODES ||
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

static void write_leaf(struct builder *builder, enum operation strictest)
{
    struct interval values = builder->shape->leaves;
    if (strictest != OP_MAX)
        values = (struct interval){is_logical(strictest) ? 0 : -1, 1};
    append_integer(builder->text, draw(builder->random, values));
}

/* The search ends, since whatever forbids `chance` is in the list and allowed below itself. */
static enum operation choose_operator(const struct builder *builder, enum operation strictest)
{
    const struct tree_shape *shape = builder->shape;
    for (size_t turn = builder->depth;; turn++) {
        size_t index = shape->layered ? turn % shape->operator_count
                                      : random_below(builder->random, shape->operator_count);
        if (may_lie_below(shape->operators[index], strictest))
            return shape->operators[index];
    }
}

static bool write_node(struct builder *builder)
{
    const struct tree_shape *shape = builder->shape;
    enum operation strictest = builder->levels[builder->depth].strictest;
    if (builder->depth == shape->depth ||
        (builder->depth && random_real(builder->random) < shape->ragged)) {
        write_leaf(builder, strictest);
        return true;
    }
    if (!RESERVE(builder->levels, builder->capacity, builder->depth + 2))
        return false;
    enum operation op = choose_operator(builder, strictest);
    builder->levels[++builder->depth] = (struct level){
        .children = (uint32_t)draw(builder->random, shape->branching),
        .op = op,
        .strictest = stricter_operator(strictest, op),
    };
    buffer_append_text(builder->text, operator_name(op));
    return true;
}

/* Writes the marks that come before the next node. False when the tree is whole. */
static bool move_on(struct builder *builder)
{
    struct level *level = &builder->levels[builder->depth];
    for (; builder->depth && level->written == level->children; level--, builder->depth--)
        buffer_append_char(builder->text, ')');
    if (!builder->depth)
        return false;
    buffer_append_char(builder->text, level->written++ ? ',' : '(');
    if (level->op == OP_CHANCE) {
        buffer_append_text(builder->text, "1/");
        append_integer(builder->text, level->children);
        buffer_append_char(builder->text, ':');
    }
    return true;
}

/* Appends one line. It fails at once if such trees are too large on average. */
static bool random_tree(const struct tree_shape *shape, struct random *random, struct buffer *text)
{
    struct builder builder = {.shape = shape, .random = random, .text = text};
    if (!is_small_enough(shape) || !RESERVE(builder.levels, builder.capacity, 1))
        return false;
    builder.levels[0].strictest = OP_MAX;
    uint32_t nodes = 0;
    bool done;
    do {
        done = ++nodes <= TREE_MAX_NODES
                   ? write_node(&builder) && !text->failed
                   : fail("this tree has too many nodes, and " TOO_LARGE, TREE_MAX_NODES);
    } while (done && move_on(&builder));
    free(builder.levels);
    buffer_append_char(text, '\n');
    return done && !text->failed;
}

/* ---- The command ---- */

/* "A" or "A-B", within the bounds of the option. "A:B" reads better when A is negative. */
static bool option_interval(const struct option_spec *spec, const char *text)
{
    struct interval *interval = spec->target;
    char first[NUMBER_ROOM] = "";
    size_t length = *text ? 1 + strcspn(text + 1, "-:") : 0;
    if (length < sizeof first)
        memcpy(first, text, length);
    if (!parse_integer(first, &interval->least) ||
        !parse_integer(text[length] ? text + length + 1 : text, &interval->most) ||
        interval->least > interval->most || (double)interval->least < spec->least ||
        (double)interval->most > spec->most)
        return fail("expected %s, rising whole numbers from %.0f to %.0f, not '%s'", spec->argument,
                    spec->least, spec->most, text);
    return true;
}

static bool option_operators(const struct option_spec *spec, const char *text)
{
    struct tree_shape *shape = spec->target;
    shape->operator_count = 0;
    do {
        text += strspn(text, " ");
        size_t length = strcspn(text, ", ");
        enum operation op = find_operator(text, length);
        if (op == OP_LEAF)
            return fail("'%.*s' is none of " OPERATOR_NAMES, (int)length, text);
        if (shape->operator_count == MAX_LISTED_OPERATORS)
            return fail("the list holds more than %d operators", MAX_LISTED_OPERATORS);
        shape->operators[shape->operator_count++] = op;
        text += length + strspn(text + length, " ");
        text += *text == ',';
    } while (*text);
    return true;
}

static bool make_tree(struct generator *generator, struct random *random, void *context)
{
    const struct tree_shape *shape = context;
    char range[2 * NUMBER_ROOM];
    snprintf(range, sizeof range, "%" PRId64 ":%" PRId64, shape->leaves.least, shape->leaves.most);
    const tsb_field field = {LEAF_RANGE_FIELD, range};
    struct buffer text = {0};
    bool done =
        random_tree(shape, random, &text) &&
        generator_emit_numbered(generator, "expr",
                                (tsb_problem){TREE_DOMAIN, .fields = {&field, 1},
                                              .asset = tsb_asset_of(text.bytes, text.size)});
    buffer_free(&text);
    return done;
}

static bool generate(struct generator *generator)
{
    struct tree_shape shape = {
        .branching = {3, 3},
        .leaves = {-1, 1},
        .depth = 4,
        .operators = {OP_MAX, OP_MIN, OP_SUM, OP_MUL},
        .operator_count = 4,
    };
    const struct option_spec options[] = {
        {"branching", "B[-B]", "the children of an operator, or a range to draw from (3)",
         option_interval, &shape.branching, .least = 1, .most = TREE_MAX_NODES},
        {"depth", "D", "the depth of the deepest leaves (4)", option_count, &shape.depth,
         .most = TSB_MAX_DEPTH},
        {"operators", "LIST", "some of max,min,and,or,sum,mul,chance (max,min,sum,mul)",
         option_operators, .target = &shape},
        {"layered", NULL, "give each level the next operator of the list", option_flag,
         .target = &shape.layered},
        {"ragged", "P", "the probability that a node is a leaf early (0)", option_real,
         &shape.ragged, .most = 1},
        {"leaves", "LOW:HIGH", "the range of leaves that no operator restricts (-1:1)",
         option_interval, &shape.leaves, .least = -1e15, .most = 1e15},
        {0},
    };
    return generator_start(generator, options) && generator_repeat(generator, make_tree, &shape);
}

const struct problem_kind expr_kind = {
    .name = "expr",
    .summary = "Random game and expression trees, for ts-evaltree.",
    .example = "ts-gen expr --branching 3 --depth 6 | ts-evaltree --compare",
    .generate = generate,
};
