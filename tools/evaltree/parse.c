#include "evaltree/parse.h"

#include "base/memory.h"
#include "base/number.h"
#include "evaltree/lexer.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <tsb.h>

/* How far from 1 the probabilities of a chance node may add up. */
#define PROBABILITY_TOLERANCE 1e-9

/* With this many binary digits in all, sums and products of doubles are safely exact. */
enum { EXACT_BITS = 40 };

/* An operator whose ")" is still to come. */
struct open_node {
    struct text_position place;
    double total_probability;
    uint32_t node, latest_child, children;
    uint8_t op, strictest;
    uint8_t fraction_bits; /* of the probability of reaching it */
};

struct tree_parser {
    struct game_tree *tree;
    struct open_node *open; /* the first stands above the root */
    size_t open_capacity;
    uint32_t depth;
    unsigned path_bits, leaf_bits; /* the most binary digits after the point */
    unsigned operators;            /* a bit for each that occurs */
    bool has_free_leaves;          /* that no operator restricts */
    struct leaf_range known;
    struct value_window allowed[OP_LEAF]; /* for a leaf, by the strictest operator above it */
    double largest_score;                 /* in size, of the leaves other than -1, 0 and 1; or 0 */
    bool after_tree;
    struct lexer lexer;
};

bool parse_range(const char *text, struct value_window *range)
{
    char *low = copy_text(text), *high = low;
    strsep(&high, ":");
    *range = ANY_VALUE;
    bool valid = high && (!*low || parse_real(low, &range->low)) &&
                 (!*high || parse_real(high, &range->high)) && range->low <= range->high;
    free(low);
    /* No leaf is larger, and the arithmetic on windows must not overflow. */
    range->low = range->low < -LARGEST_LEAF ? -INFINITY : range->low;
    range->high = range->high > LARGEST_LEAF ? INFINITY : range->high;
    return valid || fail("expected LO:HI, two rising numbers such as -10:10, not '%s'", text);
}

struct tree_parser *tree_parser_new(struct source *source, struct leaf_range range)
{
    struct tree_parser *parser = allocate(1, sizeof *parser);
    if (!parser)
        return NULL;
    lexer_start(&parser->lexer, source);
    parser->known = range;
    for (enum operation op = OP_MAX; op < OP_LEAF; op++) {
        bool covered = range.covers == RANGE_OF_ALL_LEAVES ||
                       (range.covers == RANGE_OF_FREE_LEAVES && op == OP_MAX);
        parser->allowed[op] = covered ? range.values : ANY_VALUE;
    }
    return parser;
}

void tree_parser_free(struct tree_parser *parser)
{
    if (parser)
        free(parser->open);
    free(parser);
}

/* Makes room for one more node, and from then on for probabilities if `with_chance`. Room that is
 * left uncleared takes no memory until it is used. */
static bool tree_grow(struct game_tree *tree, bool with_chance)
{
    size_t needed = tree->count + 1;
    if (needed > TREE_MAX_NODES)
        return fail("the tree has more than %d nodes, which is the limit", TREE_MAX_NODES);
    if (!grow_array_uncleared(&tree->nodes, &tree->capacity, needed, sizeof *tree->nodes))
        return false;
    return !(with_chance || tree->probability) ||
           grow_array_uncleared(&tree->probability, &tree->probability_capacity, tree->capacity,
                                sizeof *tree->probability);
}

void tree_free(struct game_tree *tree)
{
    free(tree->nodes);
    free(tree->probability);
    *tree = (struct game_tree){0};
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

static void widen(struct value_window *range, double low, double high)
{
    range->low = low < range->low ? low : range->low;
    range->high = high > range->high ? high : range->high;
}

static bool read_probability(struct tree_parser *parser, struct open_node *parent, unsigned *bits)
{
    struct lexer *lexer = &parser->lexer;
    double probability = 0, divisor = 1;
    struct text_position place = lexer_place(lexer);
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
static bool admit_leaf(struct tree_parser *parser, struct text_position place, double value)
{
    enum operation strictest = parser->open[parser->depth].strictest;
    if (strictest != OP_MAX)
        return lexer_fail(
            &parser->lexer, place, "the leaf %.15g is outside the domain of '%s'; below it, use %s",
            value, operator_name(strictest), is_logical(strictest) ? "0 or 1" : "-1, 0 or 1");
    if (fabs(value) > LARGEST_LEAF)
        return lexer_fail(&parser->lexer, place, "the leaf %.15g is larger in size than %g", value,
                          LARGEST_LEAF);
    parser->largest_score = fmax(parser->largest_score, fabs(value));
    parser->leaf_bits = larger(parser->leaf_bits, fraction_bits(value));
    return true;
}

static bool read_leaf(struct tree_parser *parser, const struct open_node *parent)
{
    struct game_tree *tree = parser->tree;
    struct text_position place = lexer_place(&parser->lexer);
    double value = 0;
    if (!lexer_number(&parser->lexer, "a number or an operator", &value))
        return false;
    /* Written without branches, since leaves come in no order that could be predicted. */
    bool usual = (value == 0) | (value == 1) | ((value == -1) & !is_logical(parent->strictest));
    if (!usual && !admit_leaf(parser, place, value))
        return false;
    struct value_window allowed = parser->allowed[parent->strictest];
    if ((value < allowed.low) | (value > allowed.high))
        return lexer_fail(&parser->lexer, place, "the leaf %.15g is outside the range %.15g:%.15g",
                          value, allowed.low, allowed.high);
    parser->has_free_leaves |= parent->strictest == OP_MAX;
    tree->nodes[tree->count++] = (struct game_node){.value = value, .op = OP_LEAF};
    return true;
}

static bool read_operator(struct tree_parser *parser, enum operation strictest, unsigned bits)
{
    struct lexer *lexer = &parser->lexer;
    struct game_tree *tree = parser->tree;
    struct text_position place = lexer_place(lexer);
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
    tree->nodes[tree->count] = (struct game_node){.first = tree->count + 1, .op = op & 7};
    tree->count++;
    return true;
}

/* Reads the operators down to a leaf, and the leaf. */
static bool descend(struct tree_parser *parser)
{
    struct game_tree *tree = parser->tree;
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
    struct game_tree *tree = parser->tree;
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

static bool begin_tree(struct tree_parser *parser, struct game_tree *tree)
{
    *tree = (struct game_tree){
        .nodes = tree->nodes,
        .probability = tree->probability,
        .capacity = tree->capacity,
        .probability_capacity = tree->probability_capacity,
    };
    parser->tree = tree;
    parser->path_bits = parser->leaf_bits = parser->operators = 0;
    parser->has_free_leaves = false;
    parser->largest_score = 0;
    if (!RESERVE(parser->open, parser->open_capacity, 1))
        return false;
    parser->open[0] = (struct open_node){.op = OP_MAX, .strictest = OP_MAX};
    return true;
}

/* The least and greatest leaves must not decide it: a pruning would then rest on leaves that it
 * does not count as read. */
static struct value_window range_of(const struct tree_parser *parser)
{
    struct value_window range = parser->known.values;
    if (parser->known.covers == RANGE_OF_ALL_LEAVES) {
        if (parser->operators & 1U << OP_MUL && range.low <= -1)
            widen(&range, 1, 1); /* -1 times -1 */
        return range;
    }
    /* A tree of wins, draws and losses is a kind of its own, in which all three are possible. */
    bool is_game = parser->largest_score == 0 && !(parser->operators & 1U << OP_CHANCE);
    if (!parser->has_free_leaves)
        range = (struct value_window){0, 1};
    else if (parser->known.covers == RANGE_UNKNOWN)
        range = is_game ? ANY_SIGN : ANY_VALUE;
    if (parser->operators & (1U << OP_SUM | 1U << OP_MUL))
        widen(&range, -1, 1);
    if (parser->operators & (1U << OP_AND | 1U << OP_OR))
        widen(&range, 0, 1);
    return range;
}

/* Expected values are made of the leaves, and their windows of the ends of the range too. */
static double slack_of(const struct tree_parser *parser)
{
    const struct game_tree *tree = parser->tree;
    const double ends[] = {tree->range.low, tree->range.high};
    double largest = isinf(ends[1] - ends[0]) ? fmax(parser->largest_score, 1) : 0;
    unsigned bits = parser->leaf_bits;
    for (size_t i = 0; i < COUNT_OF(ends); i++) {
        if (isfinite(ends[i])) {
            largest = fmax(largest, fabs(ends[i]));
            bits = larger(bits, fraction_bits(ends[i]));
        }
    }
    int whole_bits = EXACT_BITS - (int)(parser->path_bits + bits);
    if (whole_bits > 0 && largest < (double)(UINT64_C(1) << whole_bits))
        return 0;
    return 4 * (PROBABILITY_TOLERANCE + tree->chance_children * DBL_EPSILON) * largest + DBL_MIN;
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

bool parse_tree(struct tree_parser *parser, struct game_tree *tree)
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
    tree->range = range_of(parser);
    tree->slack = slack_of(parser);
    return parser->after_tree = true;
}
