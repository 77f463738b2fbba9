#include "evaltree/parse.h"

#include "base/memory.h"
#include "evaltree/lexer.h"

#include <math.h>
#include <stdlib.h>
#include <tsb.h>

/* With this many binary digits in all, sums and products of doubles are exact with room to spare.
 */
enum { EXACT_BITS = 40 };

/* An operator whose ")" is still to come. */
struct open_node {
    struct place place;
    double total_probability;
    uint32_t node, latest_child, children;
    uint8_t op, strictest;
    uint8_t fraction_bits; /* of the probability of reaching it */
};

struct tree_parser {
    struct tree *tree;
    struct open_node *open; /* the first stands above the root */
    size_t open_capacity;
    uint32_t depth;
    unsigned path_bits, leaf_bits; /* the most binary digits after the point */
    unsigned operators;            /* a bit for each that occurs */
    bool after_tree;
    bool has_scores; /* leaves other than -1, 0 and 1 */
    struct lexer lexer;
};

struct tree_parser *tree_parser_new(struct source *source)
{
    struct tree_parser *parser = allocate(1, sizeof *parser);
    if (parser)
        lexer_start(&parser->lexer, source);
    return parser;
}

void tree_parser_free(struct tree_parser *parser)
{
    if (parser)
        free(parser->open);
    free(parser);
}

static unsigned larger(unsigned a, unsigned b)
{
    return a > b ? a : b;
}

/* The binary digits after the point, counted up to EXACT_BITS. */
static unsigned fraction_bits(double number)
{
    double scaled = fabs(number) * (double)(UINT64_C(1) << EXACT_BITS);
    if (scaled >= 0x1p63)
        return number == floor(number) ? 0 : EXACT_BITS;
    if (scaled != (double)(int64_t)scaled)
        return EXACT_BITS;
    return EXACT_BITS - (unsigned)__builtin_ctzll((uint64_t)scaled | UINT64_C(1) << EXACT_BITS);
}

static void widen(struct window *range, double low, double high)
{
    range->low = low < range->low ? low : range->low;
    range->high = high > range->high ? high : range->high;
}

static bool read_probability(struct tree_parser *parser, struct open_node *parent, unsigned *bits)
{
    struct lexer *lexer = &parser->lexer;
    double probability = 0, divisor = 1;
    struct place place = lexer_place(lexer);
    if (!lexer_number(lexer, "a probability, as in chance(0.25: 1, 3/4: 0)", &probability))
        return false;
    if (lexer_accept(lexer, '%')) {
        divisor = 100;
    } else if (lexer_accept(lexer, '/')) {
        lexer_peek(lexer);
        if (!lexer_number(lexer, "a denominator", &divisor))
            return false;
    }
    if (!lexer_accept(lexer, ':'))
        return lexer_expected(lexer, "':' after the probability, as in chance(0.25: 1, 3/4: 0)");
    if (divisor <= 0)
        return lexer_fail(lexer, place, "the probability's denominator %g is not above 0", divisor);
    probability /= divisor;
    if (!(probability >= 0 && probability <= 1))
        return lexer_fail(lexer, place, "the probability %g is not between 0 and 1", probability);
    parent->total_probability += probability;
    parser->tree->probability[parser->tree->count] = probability;
    parser->tree->chance_children++;
    *bits += fraction_bits(probability);
    *bits = *bits < EXACT_BITS ? *bits : EXACT_BITS;
    parser->path_bits = larger(parser->path_bits, *bits);
    return true;
}

/* Checks a leaf other than 0 and 1 under a logical operator, or -1, 0 and 1 under the others. */
static bool admit_leaf(struct tree_parser *parser, struct place place, double value)
{
    enum operation strictest = parser->open[parser->depth].strictest;
    if (strictest != OP_MAX)
        return lexer_fail(
            &parser->lexer, place, "the leaf %.15g is outside the domain of '%s'; below it, use %s",
            value, operator_name(strictest), is_logical(strictest) ? "0 or 1" : "-1, 0 or 1");
    if (fabs(value) > LARGEST_LEAF)
        return lexer_fail(&parser->lexer, place, "the leaf %.15g is larger in size than %g", value,
                          LARGEST_LEAF);
    parser->has_scores = true;
    parser->leaf_bits = larger(parser->leaf_bits, fraction_bits(value));
    return true;
}

static bool read_leaf(struct tree_parser *parser, const struct open_node *parent)
{
    struct tree *tree = parser->tree;
    struct place place = lexer_place(&parser->lexer);
    double value = 0;
    if (!lexer_number(&parser->lexer, "a number or an operator", &value))
        return false;
    /* Written without branches, since leaves come in no order that could be predicted. */
    bool usual = (value == 0) | (value == 1) | ((value == -1) & !is_logical(parent->strictest));
    if (!usual && !admit_leaf(parser, place, value))
        return false;
    widen(&tree->range, value, value);
    tree->nodes[tree->count++] = (struct node){.value = value, .op = OP_LEAF};
    return true;
}

static bool read_operator(struct tree_parser *parser, enum operation strictest, unsigned bits)
{
    struct lexer *lexer = &parser->lexer;
    struct tree *tree = parser->tree;
    struct place place = lexer_place(lexer);
    size_t length = lexer_word_length(lexer);
    enum operation op = find_operator(lexer->at, length);
    if (op == OP_LEAF)
        return lexer_expected(lexer, "a number or one of the operators " OPERATOR_NAMES);
    lexer->at += length;
    if (!lexer_accept(lexer, '('))
        return lexer_expected(lexer, "'(' after the operator");
    if (lexer_peek(lexer) == ')')
        return lexer_fail(lexer, place, "'%s' has no children; give it at least one",
                          operator_name(op));
    if (!may_lie_below(op, strictest))
        return lexer_fail(lexer, place, "'chance' cannot lie below '%s', which takes whole numbers",
                          operator_name(strictest));
    if (parser->depth == TSB_MAX_DEPTH)
        return lexer_fail(lexer, place, "the tree is deeper than %u, which is the limit",
                          TSB_MAX_DEPTH);
    if (!RESERVE(parser->open, parser->open_capacity, parser->depth + 2) ||
        (op == OP_CHANCE && !tree->probability && !tree_grow(tree, true)))
        return false;
    parser->open[++parser->depth] = (struct open_node){
        .place = place,
        .node = tree->count,
        .op = (uint8_t)op,
        .strictest = (uint8_t)stricter_operator(strictest, op),
        .fraction_bits = (uint8_t)bits,
    };
    tree->depth = larger(tree->depth, parser->depth);
    tree->nodes[tree->count] = (struct node){.first = tree->count + 1, .op = op & 7};
    tree->count++;
    return true;
}

/* Reads the operators down to a leaf, and the leaf. */
static bool descend(struct tree_parser *parser)
{
    struct tree *tree = parser->tree;
    for (;;) {
        struct open_node *parent = &parser->open[parser->depth];
        unsigned bits = parent->fraction_bits;
        if (tree->count == tree->capacity && !tree_grow(tree, false))
            return fail_in("%s", source_name(parser->lexer.source));
        parent->latest_child = tree->count;
        parent->children++;
        if (parent->op == OP_CHANCE) {
            lexer_peek(&parser->lexer);
            if (!read_probability(parser, parent, &bits))
                return false;
        }
        if (!is_letter(lexer_peek(&parser->lexer)))
            return read_leaf(parser, parent);
        if (!read_operator(parser, parent->strictest, bits))
            return false;
    }
}

static bool close_operator(struct tree_parser *parser, const struct open_node *open)
{
    struct tree *tree = parser->tree;
    if (open->op == OP_CHANCE && fabs(open->total_probability - 1) > PROBABILITY_TOLERANCE)
        return lexer_fail(&parser->lexer, open->place,
                          "the probabilities of 'chance' add up to %.12g, not 1; "
                          "a fraction such as 1/3 can be written as it is",
                          open->total_probability);
    link_node(&tree->nodes[open->latest_child], open->node, true);
    tree->nodes[open->node].children = open->children;
    parser->operators |= 1U << open->op;
    return true;
}

/* Reads what follows a leaf, up to the next child or the end of the tree. */
static bool ascend(struct tree_parser *parser)
{
    struct lexer *lexer = &parser->lexer;
    for (; parser->depth; parser->depth--) {
        const struct open_node *open = &parser->open[parser->depth];
        char mark = lexer_peek(lexer);
        if (!mark)
            return lexer_fail(lexer, open->place, "the '(' of this '%s' is never closed",
                              operator_name(open->op));
        if (mark != ',' && mark != ')')
            return lexer_expected(lexer, "',' or ')'");
        lexer->at++;
        if (mark == ',') {
            link_node(&parser->tree->nodes[open->latest_child], parser->tree->count, false);
            return true;
        }
        if (!close_operator(parser, open))
            return false;
    }
    return true;
}

static bool begin_tree(struct tree_parser *parser, struct tree *tree)
{
    *tree = (struct tree){
        .nodes = tree->nodes,
        .probability = tree->probability,
        .capacity = tree->capacity,
        .probability_capacity = tree->probability_capacity,
        .range = {INFINITY, -INFINITY},
    };
    parser->tree = tree;
    parser->path_bits = parser->leaf_bits = parser->operators = 0;
    parser->has_scores = false;
    if (!RESERVE(parser->open, parser->open_capacity, 1))
        return false;
    parser->open[0] = (struct open_node){.op = OP_MAX, .strictest = OP_MAX};
    return true;
}

static void end_tree(const struct tree_parser *parser, struct tree *tree)
{
    /* In a game that is won, drawn or lost, all three are possible even if one never occurs. */
    bool is_game = !parser->has_scores && !(parser->operators & ~(1U << OP_MAX | 1U << OP_MIN));
    if (is_game || parser->operators & (1U << OP_SUM | 1U << OP_MUL))
        widen(&tree->range, -1, 1);
    if (parser->operators & (1U << OP_AND | 1U << OP_OR))
        widen(&tree->range, 0, 1);
    int whole_bits = EXACT_BITS - (int)(parser->path_bits + parser->leaf_bits);
    tree->rounds = whole_bits <= 0 || magnitude(tree->range) >= ldexp(1, whole_bits);
}

/* Faults that would otherwise pass for the start of another tree, or be named as one. */
static bool check_start(struct lexer *lexer, bool touches_tree)
{
    char next = lexer_peek(lexer);
    if (next == ')')
        return lexer_fail(lexer, lexer_place(lexer), "this ')' has no '(' to close");
    if (next == ',')
        return lexer_fail(lexer, lexer_place(lexer),
                          "this ',' is outside every operator; look for a ')' too many, "
                          "or separate trees with ';'");
    return !touches_tree || is_letter(next) ||
           lexer_expected(lexer, "a space or ';' before the next tree");
}

bool parse_tree(struct tree_parser *parser, struct tree *tree)
{
    if (!begin_tree(parser, tree))
        return false;
    bool touches_tree = parser->after_tree && lexer_word_length(&parser->lexer) > 0;
    while (lexer_accept(&parser->lexer, ';'))
        continue;
    if (!lexer_peek(&parser->lexer))
        return !parser->lexer.failed;
    if (!check_start(&parser->lexer, touches_tree))
        return false;
    do {
        if (!descend(parser) || !ascend(parser))
            return false;
    } while (parser->depth);
    end_tree(parser, tree);
    return parser->after_tree = true;
}
