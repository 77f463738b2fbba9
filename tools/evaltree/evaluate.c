#include "evaltree/evaluate.h"

#include "base/memory.h"
#include "evaltree/pruning.h"

#include <stdlib.h>

enum { FEW_TERMS = 8 };

struct evaluator {
    const struct game_tree *tree;
    struct node_value *found_values;
    struct open_operator *frames;
    double *terms; /* probability times value, for the children read of all open chance nodes */
    size_t term_count;
    uint32_t best; /* child of the root */
};

static int compare_terms(const void *a, const void *b)
{
    double left = *(const double *)a, right = *(const double *)b;
    return (left > right) - (left < right);
}

/* Adding in order of size makes the rounding the same for every order of the children. */
static double add_in_order(double *terms, size_t count)
{
    if (count > FEW_TERMS) {
        qsort(terms, count, sizeof *terms, compare_terms);
    } else {
        for (size_t i = 1; i < count; i++) {
            for (size_t j = i; j > 0; j--) {
                double first = lesser(terms[j - 1], terms[j]);
                terms[j] = greater(terms[j - 1], terms[j]);
                terms[j - 1] = first;
            }
        }
    }
    double total = 0;
    for (size_t i = 0; i < count; i++)
        total += terms[i];
    return total;
}

static double expected_value(struct evaluator *evaluator, const struct open_operator *frame,
                             uint32_t node)
{
    size_t read = evaluator->tree->nodes[node].children - frame->unread;
    evaluator->term_count -= read;
    double total = add_in_order(evaluator->terms + evaluator->term_count, read);
    /* Ten tenths of 1 add up to less than 1, but no mean lies outside its values. */
    return clamp(total, (struct value_window){frame->least, frame->greatest});
}

static void weigh_outcome(struct evaluator *evaluator, struct open_operator *frame, double *value,
                          bool narrowed)
{
    struct value_window range = evaluator->tree->range, asked = frame->child_window;
    if (narrowed && *value <= asked.low && asked.low > range.low)
        settle(frame, true);
    else if (narrowed && *value >= asked.high && asked.high < range.high)
        settle(frame, false);
    double probability = evaluator->tree->probability[frame->child];
    frame->unread_probability -= probability;
    *value *= probability;
    evaluator->terms[evaluator->term_count++] = *value;
}

ALWAYS_INLINE void open_frame(struct open_operator *frame, const struct game_node *node,
                              struct value_window window)
{
    frame->greatest = -INFINITY;
    frame->least = INFINITY;
    frame->total = 0;
    frame->product = frame->unread_probability = 1;
    frame->window = window;
    frame->child = node->first;
    frame->unread = node->children;
    frame->op = node->op;
}

ALWAYS_INLINE void take_value(struct evaluator *evaluator, struct open_operator *frame,
                              double value, enum pruning pruning)
{
    if (frame == evaluator->frames &&
        (takes_least(frame->op) ? value < frame->least : value > frame->greatest))
        evaluator->best = frame->child;
    frame->greatest = greater(frame->greatest, value);
    frame->least = lesser(frame->least, value);
    frame->product *= value;
    if (frame->op == OP_CHANCE)
        weigh_outcome(evaluator, frame, &value, pruning == PRUNE_WINDOW);
    frame->total += value;
    frame->child = evaluator->tree->nodes[frame->child].next;
    frame->unread--;
}

ALWAYS_INLINE double close_frame(struct evaluator *evaluator, const struct open_operator *frame,
                                 uint32_t node, enum pruning pruning)
{
    const double values[] = {
        [OP_MAX] = frame->greatest,
        [OP_OR] = frame->greatest,
        [OP_MIN] = frame->least,
        [OP_AND] = frame->least,
        [OP_SUM] = (frame->total > 0) - (frame->total < 0),
        [OP_MUL] = frame->product,
    };
    double value =
        frame->op == OP_CHANCE ? expected_value(evaluator, frame, node) : values[frame->op];
    /* A partial sum or product is no bound on the whole, as a partial maximum is. */
    if (pruning == PRUNE_WINDOW && (is_arithmetic(frame->op) || is_empty(frame->window)))
        return clamp(value, frame->window);
    return value;
}

ALWAYS_INLINE void note_visit(struct node_value *found_values, uint32_t node,
                              struct value_window window)
{
    if (found_values)
        found_values[node] = (struct node_value){.window = window, .visited = true};
}

ALWAYS_INLINE struct evaluation run(struct evaluator *evaluator, enum pruning pruning)
{
    const struct game_tree *tree = evaluator->tree;
    struct node_value *found_values = evaluator->found_values;
    struct open_operator *frame = evaluator->frames;
    struct evaluation result = {.inner = 1};
    for (;;) {
        uint32_t node = frame->child;
        struct value_window window = NO_VALUE;
        double value;
        if (frame->unread)
            window = next_window(frame, pruning, tree);
        if (!is_empty(window)) {
            frame->child_window = window;
            note_visit(found_values, node, window);
            if (tree->nodes[node].op != OP_LEAF) {
                open_frame(++frame, &tree->nodes[node], window);
                result.inner++;
                continue;
            }
            value = tree->nodes[node].value;
            result.leaves++;
        } else if (frame == evaluator->frames) {
            result.value = close_frame(evaluator, frame, ROOT, pruning);
            return result;
        } else {
            node = frame[-1].child;
            value = close_frame(evaluator, frame--, node, pruning);
        }
        if (found_values)
            found_values[node].value = value;
        take_value(evaluator, frame, value, pruning);
    }
}

/* A copy of the loop for each pruning, so that none pays for another's tests. */
static struct evaluation run_with(struct evaluator *evaluator, enum pruning pruning)
{
    switch (pruning) {
    case PRUNE_NONE:
        return run(evaluator, PRUNE_NONE);
    case PRUNE_ALPHABETA:
        return run(evaluator, PRUNE_ALPHABETA);
    case PRUNE_CLASSIC:
        return run(evaluator, PRUNE_CLASSIC);
    default:
        return run(evaluator, PRUNE_WINDOW);
    }
}

static uint32_t position_in_input(const struct game_tree *tree, uint32_t child)
{
    uint32_t position = 1, sibling = tree->nodes[ROOT].first;
    for (uint32_t i = 0; i < tree->nodes[ROOT].children; i++) {
        position += sibling < child;
        sibling = tree->nodes[sibling].next;
    }
    return position;
}

static bool evaluate_operator(struct evaluator *evaluator, enum pruning pruning,
                              struct value_window window, struct evaluation *evaluation)
{
    const struct game_tree *tree = evaluator->tree;
    const struct game_node *root = &tree->nodes[ROOT];
    evaluator->frames = allocate(tree->depth, sizeof *evaluator->frames);
    evaluator->terms = allocate(tree->chance_children, sizeof *evaluator->terms);
    bool done = evaluator->frames && evaluator->terms;
    if (done) {
        evaluator->best = root->first;
        open_frame(evaluator->frames, root, window);
        *evaluation = run_with(evaluator, pruning);
        if (takes_greatest(root->op) || takes_least(root->op))
            evaluation->choice = position_in_input(tree, evaluator->best);
    }
    free(evaluator->frames);
    free(evaluator->terms);
    return done;
}

bool evaluate_tree(const struct game_tree *tree, enum pruning pruning,
                   struct node_value *found_values, struct evaluation *evaluation)
{
    struct evaluator evaluator = {.tree = tree, .found_values = found_values};
    struct value_window window = pruning == PRUNE_WINDOW ? tree->range : ANY_VALUE;
    note_visit(found_values, ROOT, window);
    if (tree->nodes[ROOT].op == OP_LEAF)
        *evaluation = (struct evaluation){.value = tree->nodes[ROOT].value, .leaves = 1};
    else if (!evaluate_operator(&evaluator, pruning, window, evaluation))
        return false;
    evaluation->value += 0.0; /* a product can be a negative zero */
    if (found_values)
        found_values[ROOT].value = evaluation->value;
    return true;
}
