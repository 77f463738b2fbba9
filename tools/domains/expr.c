/* ts-gen expr: random trees for ts-evaltree. */
#include "base/number.h"
#include "domains/generator.h"
#include "evaltree/random_tree.h"

#include <string.h>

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

static bool make_tree(struct generator *generator, struct random *random, void *shape)
{
    struct buffer text = {0};
    bool done = random_tree(shape, random, &text) &&
                generator_emit_numbered(
                    generator, "expr",
                    (tsb_problem){TREE_DOMAIN, .asset = tsb_asset_of(text.bytes, text.size)});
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
