/* The evaluator against a naive recursive one that works on trees of its own. */
#include "base/memory.h"
#include "base/random.h"
#include "evaltree/emit.h"
#include "evaltree/parse.h"
#include "evaltree/reorder.h"

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>

#undef fail /* cmocka has its own */
#include <cmocka.h>

enum kind { MAX, MIN, SUM, MUL, AND, OR, CHANCE, LEAF };
enum { MOST_CHILDREN = 12, MOST_NODES = 400, RANDOM_TREES = 100000, BATCH = 500 };

static const char *const kind_names[] = {"max", "min", "sum", "mul", "and", "or", "chance"};

/* A tree is these in preorder. */
struct item {
    enum kind kind;
    int children;
    double value;
    int weight, weights; /* the probability, as a fraction */
};

struct answer {
    double value;
    double child_values[MOST_CHILDREN]; /* of the root */
    int nodes;
    bool chooses;
};

/* Trees as one text, and what each should come to. */
struct batch {
    struct buffer text;
    struct answer *answers;
    size_t count, capacity;
};

/* NOLINTBEGIN(misc-no-recursion): recursion is what keeps these plainly right. */

static double naive_value(const struct item **next, double *child_values)
{
    const struct item *item = (*next)++;
    double greatest = -INFINITY, least = INFINITY, total = 0, product = 1, mean = 0;
    for (int i = 0; i < item->children; i++) {
        double probability = (double)(*next)->weight / (*next)->weights;
        double value = naive_value(next, NULL);
        if (child_values)
            child_values[i] = value;
        greatest = fmax(greatest, value);
        least = fmin(least, value);
        total += value;
        product *= value;
        mean += probability * value;
    }
    const double values[] = {
        [MAX] = greatest, [MIN] = least,        [SUM] = (total > 0) - (total < 0),
        [MUL] = product,  [AND] = product,      [OR] = total > 0,
        [CHANCE] = mean,  [LEAF] = item->value,
    };
    return values[item->kind];
}

static void print_item(const struct item **next, struct buffer *text)
{
    const struct item *item = (*next)++;
    if (item->kind == LEAF) {
        buffer_printf(text, "%.17g", item->value);
        return;
    }
    buffer_append_text(text, kind_names[item->kind]);
    for (int i = 0; i < item->children; i++) {
        buffer_append_char(text, i ? ',' : '(');
        if (item->kind == CHANCE)
            buffer_printf(text, "%d/%d:", (*next)->weight, (*next)->weights);
        print_item(next, text);
    }
    buffer_append_char(text, ')');
}

static void add_tree(struct batch *batch, const struct item *items)
{
    if (!RESERVE(batch->answers, batch->capacity, batch->count + 1))
        abort();
    struct answer *answer = &batch->answers[batch->count++];
    const struct item *next = items;
    answer->value = naive_value(&next, answer->child_values);
    answer->nodes = (int)(next - items);
    answer->chooses = items->kind <= MIN || items->kind == AND || items->kind == OR;
    next = items;
    print_item(&next, &batch->text);
    buffer_append_char(&batch->text, '\n');
}

/* Every way to fill `wanted` empty places with exactly the items from `at` to `size`. */
static void enumerate(struct batch *batch, struct item *items, int at, int size, int wanted)
{
    if (!wanted || at == size) {
        if (!wanted && at == size)
            add_tree(batch, items);
        return;
    }
    for (int value = -1; value <= 1; value++) {
        items[at] = (struct item){LEAF, 0, value, 1, 1};
        enumerate(batch, items, at + 1, size, wanted - 1);
    }
    for (int children = 2; wanted + children <= size - at; children++) {
        for (enum kind kind = MAX; kind <= MUL; kind++) {
            items[at] = (struct item){kind, children, 0, 1, 1};
            enumerate(batch, items, at + 1, size, wanted - 1 + children);
        }
    }
}

enum leaves { BITS, SIGNS, SMALL_INTEGERS, TENTHS, REALS };

struct planter {
    struct random random;
    struct item items[MOST_NODES];
    int count, promised;
    bool halves; /* every probability is exact in binary, so that ties are exact too */
};

static int below(struct planter *planter, int bound)
{
    return (int)random_below(&planter->random, (uint64_t)bound);
}

static double random_leaf(struct planter *planter, enum leaves leaves)
{
    const double values[] = {
        [BITS] = below(planter, 2),
        [SIGNS] = below(planter, 3) - 1,
        [SMALL_INTEGERS] = below(planter, 7) - 2,
        [TENTHS] = (below(planter, 9) - 4) / 10.0,
        [REALS] = random_real(&planter->random) * 8 - 4,
    };
    return values[leaves];
}

static void plant(struct planter *planter, enum leaves leaves, int depth, int weight, int weights)
{
    struct item *item = &planter->items[planter->count++];
    int children = 1 + below(planter, below(planter, 16) ? 3 : MOST_CHILDREN);
    if (!depth || !below(planter, 6) || planter->promised + children > MOST_NODES) {
        *item = (struct item){LEAF, 0, random_leaf(planter, leaves), weight, weights};
        return;
    }
    static const enum kind game[] = {MAX, MIN, CHANCE};
    enum kind kind = leaves > SIGNS && below(planter, 4) ? game[below(planter, 3)]
                                                         : (enum kind)below(planter, CHANCE);
    *item = (struct item){kind, children, 0, weight, weights};
    planter->promised += children;
    if (kind == AND || kind == OR)
        leaves = BITS;
    else if ((kind == SUM || kind == MUL) && leaves != BITS)
        leaves = SIGNS;
    int total = planter->halves ? 4 : 3 + below(planter, 10), left = total;
    for (int i = children; i > 0; i--) {
        int share = i == 1 ? left : below(planter, 2 * left / i + 1);
        left -= share;
        plant(planter, leaves, depth - 1, share, total);
    }
}

/* NOLINTEND(misc-no-recursion) */

struct reading {
    struct source *source;
    struct tree_parser *parser;
    struct game_tree tree;
};

static struct reading start_reading(const struct buffer *text, struct leaf_range range)
{
    struct reading reading = {.source = source_from_memory("test", text->bytes, text->size)};
    assert_non_null(reading.source);
    reading.parser = tree_parser_new(reading.source, range);
    assert_non_null(reading.parser);
    return reading;
}

static struct game_tree *next_tree(struct reading *reading)
{
    if (!parse_tree(reading->parser, &reading->tree))
        fail_msg("%s", failure_text());
    assert_int_not_equal(reading->tree.count, 0);
    return &reading->tree;
}

static void stop_reading(struct reading *reading)
{
    assert_true(parse_tree(reading->parser, &reading->tree));
    assert_int_equal(reading->tree.count, 0);
    tree_free(&reading->tree);
    tree_parser_free(reading->parser);
    source_close(reading->source);
}

static struct evaluation evaluate(const struct game_tree *tree, enum pruning pruning,
                                  struct node_value *found_values)
{
    struct evaluation result;
    assert_true(evaluate_tree(tree, pruning, found_values, &result));
    return result;
}

static void free_batch(struct batch *batch)
{
    buffer_free(&batch->text);
    free(batch->answers);
}

static void all_small_trees_give_the_known_totals(void **state)
{
    static const struct {
        int size;
        size_t trees, values[3], classic, window;
    } known[] = {
        {5, 1188, {359, 470, 359}, 4902, 4884},
        {6, 7452, {2290, 2872, 2290}, 34122, 34002},
        {7, 63828, {19377, 25074, 19377}, 333552, 331290},
        {8, 498636, {152127, 194382, 152127}, 2829900, 2809140},
    };
    (void)state;
    for (size_t row = 0; row < COUNT_OF(known); row++) {
        struct batch batch = {0};
        struct item items[8];
        size_t values[3] = {0}, visited[PRUNING_COUNT] = {0};
        enumerate(&batch, items, 0, known[row].size, 1);
        struct reading reading = start_reading(&batch.text, (struct leaf_range){0});
        for (size_t i = 0; i < batch.count; i++) {
            const struct game_tree *tree = next_tree(&reading);
            values[(int)batch.answers[i].value + 1]++;
            for (enum pruning pruning = PRUNE_NONE; pruning < PRUNING_COUNT; pruning++) {
                struct evaluation result = evaluate(tree, pruning, NULL);
                assert_true(result.value == batch.answers[i].value);
                visited[pruning] += result.inner + result.leaves;
            }
        }
        assert_int_equal(batch.count, known[row].trees);
        assert_memory_equal(values, known[row].values, sizeof values);
        assert_int_equal(visited[PRUNE_NONE], known[row].trees * (size_t)known[row].size);
        assert_int_equal(visited[PRUNE_CLASSIC], known[row].classic);
        assert_int_equal(visited[PRUNE_WINDOW], known[row].window);
        stop_reading(&reading);
        free_batch(&batch);
    }
}

static bool is_near(double a, double b)
{
    return fabs(a - b) < 1e-12;
}

/* What a trace shows at a node is its value, or if at an end of its window, a true bound. */
static void check_found_values(const struct node_value *found, const struct node_value *full,
                               size_t count)
{
    for (size_t i = 0; i < count; i++) {
        if (found[i].visited && found[i].value > found[i].window.low)
            assert_true(full[i].value >= found[i].value);
        if (found[i].visited && found[i].value < found[i].window.high)
            assert_true(full[i].value <= found[i].value);
    }
}

/* Checks the tree in its present order, and appends its form pruned by `emitted`. */
static void check_prunings(const struct game_tree *tree, const struct answer *answer, double exact,
                           enum pruning emitted, struct buffer *text)
{
    uint32_t visited = tree->count;
    struct node_value *full = allocate(tree->count, sizeof *full);
    evaluate(tree, PRUNE_NONE, full);
    for (enum pruning pruning = PRUNE_NONE; pruning < PRUNING_COUNT; pruning++) {
        struct node_value *found_values = allocate(tree->count, sizeof *found_values);
        struct evaluation result =
            evaluate(tree, pruning, pruning == emitted ? found_values : NULL);
        assert_memory_equal(&result.value, &exact, sizeof exact);
        assert_true(result.inner + result.leaves <= visited);
        visited = result.inner + result.leaves;
        assert_int_equal(result.choice != 0, answer->chooses);
        assert_true(!result.choice || is_near(answer->child_values[result.choice - 1], exact));
        assert_true(pruning != emitted || emit_tree(tree, found_values, text));
        check_found_values(found_values, full, tree->count);
        free(found_values);
    }
    free(full);
}

static void check_batch(struct batch *batch, struct leaf_range range)
{
    struct buffer pruned = {0};
    struct reading reading = start_reading(&batch->text, range);
    for (size_t i = 0; i < batch->count; i++) {
        struct answer *answer = &batch->answers[i];
        struct game_tree *tree = next_tree(&reading);
        struct evaluation full = evaluate(tree, PRUNE_NONE, NULL);
        assert_true(is_near(full.value, answer->value));
        assert_int_equal(full.inner + full.leaves, answer->nodes);
        answer->value = full.value;
        for (enum ordering ordering = ORDER_NONE; ordering < ORDERING_COUNT; ordering++) {
            assert_true(reorder_tree(tree, ordering));
            check_prunings(tree, answer, full.value, (i + ordering) % PRUNING_COUNT, &pruned);
        }
    }
    stop_reading(&reading);
    reading = start_reading(&pruned, range);
    for (size_t i = 0; i < batch->count * ORDERING_COUNT; i++)
        assert_true(evaluate(next_tree(&reading), PRUNE_NONE, NULL).value ==
                    batch->answers[i / ORDERING_COUNT].value);
    stop_reading(&reading);
    buffer_free(&pruned);
}

static void every_method_gives_the_full_value_of_random_trees(void **state)
{
    (void)state;
    const struct leaf_range ranges[] = {{0},
                                        {RANGE_OF_ALL_LEAVES, {-4, 4}},
                                        {RANGE_OF_FREE_LEAVES, {-4.1, 4.3}},
                                        {RANGE_OF_ALL_LEAVES, {-4, INFINITY}}};
    struct planter planter = {.random = random_from(1, 0)};
    for (int first = 0; first < RANDOM_TREES; first += BATCH) {
        struct batch batch = {0};
        for (int i = 0; i < BATCH; i++) {
            planter.count = 0;
            planter.promised = 1;
            planter.halves = below(&planter, 2);
            enum leaves leaves = (enum leaves)(SIGNS + below(&planter, 4));
            plant(&planter, leaves, 2 + below(&planter, 4), 1, 1);
            add_tree(&batch, planter.items);
        }
        check_batch(&batch, ranges[(size_t)first / BATCH % COUNT_OF(ranges)]);
        free_batch(&batch);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(all_small_trees_give_the_known_totals),
        cmocka_unit_test(every_method_gives_the_full_value_of_random_trees),
    };
    return cmocka_run_group_tests_name("evaltree", tests, NULL, NULL);
}
