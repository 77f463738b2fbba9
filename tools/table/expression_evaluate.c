/* Each operation is one loop over the batch, with no branch that depends on a row. A missing real
 * is NaN, which arithmetic passes on by itself; a missing integer is marked in an array beside it.
 */
#include "table/expression_tree.h"

#include "base/compiler.h"
#include "base/memory.h"

#include <math.h>
#include <string.h>

enum { ROWS = TSB_BATCH_EVENTS };

struct operation_memory {
    union {
        int64_t integers[ROWS];
        double reals[ROWS];
        const char *texts[ROWS];
    };
    bool missing[ROWS];
};

/* ---- Types ---- */

static bool is_comparison(enum operation_kind kind)
{
    return kind >= OP_EQUAL;
}

static tsb_type result_type(enum operation_kind kind, tsb_type left, tsb_type right)
{
    if (kind == OP_DIVIDE || kind == OP_LOG2 || kind == OP_LOG10)
        return TSB_REAL;
    if (is_comparison(kind) || kind == OP_AND || kind == OP_OR || kind == OP_NOT ||
        kind == OP_MISSING)
        return TSB_INTEGER;
    return left > right ? left : right;
}

#define MIXED_COMPARISON \
    "this compares text with a number; text goes in single quotes, and numbers in none"

/* A column with no values at all is typed as integers, but may as well be text. */
static bool may_lack_type(const struct instruction *operand)
{
    return operand->kind == OP_COLUMN && operand->result.type == TSB_INTEGER;
}

static bool check_operation(const struct expression *expression, struct instruction *operation)
{
    enum operation_kind kind = operation->kind;
    tsb_type left = expression->operations[operation->left].result.type;
    tsb_type right = kind >= OP_ADD ? expression->operations[operation->right].result.type : left;
    if (is_comparison(kind) && (left == TSB_TEXT) != (right == TSB_TEXT) &&
        !may_lack_type(
            &expression->operations[left == TSB_TEXT ? operation->right : operation->left]))
        return fail_at(expression->text, operation->position, MIXED_COMPARISON);
    if (!is_comparison(kind) && kind != OP_MISSING && (left == TSB_TEXT || right == TSB_TEXT))
        return fail_at(expression->text, operation->position,
                       "this needs numbers, and was given text");
    operation->result.type = result_type(kind, left, right);
    return true;
}

static void fill_constant(struct instruction *operation)
{
    for (size_t i = 0; i < ROWS; i++)
        if (operation->result.type == TSB_TEXT)
            operation->memory->texts[i] = operation->constant.text;
        else
            operation->memory->integers[i] = operation->constant.integer;
    operation->result.integers = operation->memory->integers;
}

bool expression_check(struct expression *expression)
{
    for (size_t i = 0; i < expression->count; i++) {
        struct instruction *operation = &expression->operations[i];
        bool is_new = !operation->memory;
        if (is_new && !(operation->memory = allocate(1, sizeof *operation->memory)))
            return false;
        if (operation->kind == OP_COLUMN)
            operation->result.type = expression->columns[operation->left].values.type;
        else if (operation->kind != OP_CONSTANT && !check_operation(expression, operation))
            return false;
        if (operation->kind == OP_CONSTANT && is_new)
            fill_constant(operation);
    }
    expression->type = expression->operations[expression->count - 1].result.type;
    return !expression->needs_number || expression->type != TSB_TEXT ||
           fail("`%.200s` is text, where a number or a condition is needed", expression->text);
}

/* Byte by byte, as == compares. */
static bool is_listed(const char *text, const char *const *words)
{
    while (*words && strcmp(*words, text) != 0)
        words++;
    return *words != NULL;
}

static bool refuse_word(const struct expression *expression, const struct instruction *constant,
                        const char *name, const char *const *words)
{
    struct buffer known = {0};
    for (; *words; words++)
        buffer_printf(&known, "%s%s", known.size ? ", " : "", *words);
    bool done =
        fail_at(expression->text, constant->position, "%s is never '%.80s'; it is one of %s", name,
                constant->constant.text, buffer_text(&known));
    buffer_free(&known);
    return done;
}

bool expression_check_words(const struct expression *expression,
                            const struct expression_column *column, const char *const *words)
{
    const struct instruction *all = expression->operations;
    for (const struct instruction *test = all; test < all + expression->count; test++) {
        if (test->kind != OP_EQUAL && test->kind != OP_UNEQUAL)
            continue;
        bool is_reversed = all[test->left].kind == OP_CONSTANT;
        const struct instruction *named = &all[is_reversed ? test->right : test->left];
        const struct instruction *word = &all[is_reversed ? test->left : test->right];
        if (named->kind == OP_COLUMN && &expression->columns[named->left] == column &&
            word->kind == OP_CONSTANT && word->result.type == TSB_TEXT &&
            !is_listed(word->constant.text, words))
            return refuse_word(expression, word, column->name, words);
    }
    return true;
}

/* ---- Operands ---- */

#define EACH(statement)                    \
    do {                                   \
        for (size_t i = 0; i < count; i++) \
            (statement);                   \
    } while (0)

/* Marks the rows in which the operand is missing, beside those that are marked already. */
VECTORISED static void mark_missing(const tsb_vector *operand, size_t count, bool *restrict missing)
{
    const tsb_vector in = *operand;
    if (in.type == TSB_REAL)
        EACH(missing[i] |= in.reals[i] != in.reals[i]);
    else if (in.type == TSB_TEXT)
        EACH(missing[i] |= !in.texts[i]);
    else if (in.missing)
        EACH(missing[i] |= in.missing[i]);
}

static const double *as_reals(const tsb_vector *operand, size_t count, double *restrict room)
{
    const tsb_vector in = *operand;
    if (in.type == TSB_REAL)
        return in.reals;
    EACH(room[i] = (double)in.integers[i]);
    if (in.missing)
        EACH(room[i] = in.missing[i] ? (double)NAN : room[i]);
    return room;
}

/* Whether each is a number other than 0, and whether it is 0. A missing value is neither. */
VECTORISED static void test_truth(const tsb_vector *operand, size_t count,
                                  uint8_t *restrict is_true, uint8_t *restrict is_false)
{
    const tsb_vector in = *operand;
    if (in.type == TSB_REAL) {
        EACH((is_true[i] = fabs(in.reals[i]) > 0, is_false[i] = in.reals[i] == 0));
        return;
    }
    EACH((is_true[i] = in.integers[i] != 0, is_false[i] = in.integers[i] == 0));
    if (in.missing)
        EACH((is_true[i] = (uint8_t)(is_true[i] & !in.missing[i]),
              is_false[i] = (uint8_t)(is_false[i] & !in.missing[i])));
}

size_t true_rows(const tsb_vector *condition, size_t count, uint32_t *rows)
{
    uint8_t is_true[ROWS], is_false[ROWS];
    size_t kept = 0;
    const int64_t *integers = condition->integers;
    if (condition->type == TSB_INTEGER && !condition->missing) {
#pragma GCC unroll 4
        for (size_t i = 0; i < count; i++) {
            rows[kept] = (uint32_t)i;
            kept += integers[i] != 0;
        }
        return kept;
    }
    test_truth(condition, count, is_true, is_false);
    EACH((rows[kept] = (uint32_t)i, kept += is_true[i]));
    return kept;
}

/* ---- Operations ---- */

VECTORISED static void compute_reals(enum operation_kind kind, const double *a, const double *b,
                                     size_t count, double *restrict out)
{
    // clang-format off
    switch (kind) {
    case OP_NEGATE:    EACH(out[i] = 0 - a[i]); break;
    case OP_ABS:       EACH(out[i] = fabs(a[i])); break;
    case OP_FLOOR:     EACH(out[i] = floor(a[i])); break;
    case OP_LOG2:      EACH(out[i] = log2(a[i])); break;
    case OP_LOG10:     EACH(out[i] = log10(a[i])); break;
    case OP_ADD:       EACH(out[i] = a[i] + b[i]); break;
    case OP_SUBTRACT:  EACH(out[i] = a[i] - b[i]); break;
    case OP_MULTIPLY:  EACH(out[i] = a[i] * b[i]); break;
    case OP_DIVIDE:    EACH(out[i] = b[i] == 0 ? (double)NAN : a[i] / b[i]); break;
    case OP_REMAINDER: EACH(out[i] = fmod(a[i], b[i])); break;
    case OP_MIN:       EACH(out[i] = a[i] < b[i] || isnan(a[i]) ? a[i] : b[i]); break;
    default:           EACH(out[i] = a[i] > b[i] || isnan(a[i]) ? a[i] : b[i]);
    }
    // clang-format on
}

/* False if a row that is not missing overflows. */
VECTORISED static bool compute_integers(enum operation_kind kind, const int64_t *a,
                                        const int64_t *b, size_t count,
                                        struct operation_memory *restrict memory)
{
    int64_t *out = memory->integers;
    bool *missing = memory->missing, overflows = false;
#define CHECKED(operation, x, y) \
    EACH(overflows |= __builtin_##operation##_overflow(x, y, &out[i]) && !missing[i])
    // clang-format off
    switch (kind) {
    case OP_NEGATE:   CHECKED(sub, 0, a[i]); break;
    case OP_ABS:      CHECKED(mul, a[i], a[i] < 0 ? -1 : 1); break;
    case OP_FLOOR:    EACH(out[i] = a[i]); break;
    case OP_ADD:      CHECKED(add, a[i], b[i]); break;
    case OP_SUBTRACT: CHECKED(sub, a[i], b[i]); break;
    case OP_MULTIPLY: CHECKED(mul, a[i], b[i]); break;
    case OP_MIN:      EACH(out[i] = a[i] < b[i] ? a[i] : b[i]); break;
    case OP_MAX:      EACH(out[i] = a[i] > b[i] ? a[i] : b[i]); break;
    default: /* The least integer over -1 would trap. */
        EACH((missing[i] |= b[i] == 0, out[i] = b[i] == 0 || b[i] == -1 ? 0 : a[i] % b[i]));
    }
    // clang-format on
    return !overflows;
}

VECTORISED static void compute_logic(enum operation_kind kind, const tsb_vector *left,
                                     const tsb_vector *right, size_t count,
                                     struct operation_memory *restrict memory)
{
    uint8_t a_true[ROWS], a_false[ROWS], b_true[ROWS], b_false[ROWS];
    test_truth(left, count, a_true, a_false);
    test_truth(right, count, b_true, b_false);
#define DECIDE(yes, no) EACH((memory->integers[i] = (yes), memory->missing[i] = !((yes) | (no))))
    if (kind == OP_AND)
        DECIDE(a_true[i] & b_true[i], a_false[i] | b_false[i]);
    else if (kind == OP_OR)
        DECIDE(a_true[i] | b_true[i], a_false[i] & b_false[i]);
    else
        DECIDE(a_false[i], a_true[i]);
}

/* Texts that repeat are mostly the same pointers, so the latest answers are remembered. */
static void order_texts(const char *const *a, const char *const *b, size_t count, int64_t *order)
{
    struct answer {
        const char *a, *b;
        int order;
    } answers[64] = {{0}};
    for (size_t i = 0; i < count; i++) {
        struct answer *known =
            &answers[((uintptr_t)a[i] + (uintptr_t)b[i]) * 0x9e3779b97f4a7c15U >> 58 & 63];
        if (RARELY(known->a != a[i] || known->b != b[i]))
            *known = (struct answer){a[i], b[i], a[i] && b[i] ? strcmp(a[i], b[i]) : 0};
        order[i] = known->order;
    }
}

/* Below, at or above 0. Rounding an integer to a real keeps the order unless it makes them equal.
 */
VECTORISED static void order_numbers(const tsb_vector *left, const tsb_vector *right, size_t count,
                                     int64_t *restrict order)
{
    const tsb_vector x = *left, y = *right;
    if (x.type == TSB_INTEGER && y.type == TSB_INTEGER) {
        EACH(order[i] = (x.integers[i] > y.integers[i]) - (x.integers[i] < y.integers[i]));
        return;
    }
    double left_room[ROWS], right_room[ROWS];
    const double *a = as_reals(&x, count, left_room), *b = as_reals(&y, count, right_room);
    int64_t is_doubtful = 0;
    EACH((order[i] = (a[i] > b[i]) - (a[i] < b[i]), is_doubtful |= fabs(a[i]) >= 0x1p53));
    for (size_t i = 0; is_doubtful && x.type != y.type && i < count; i++) {
        long double first = x.type == TSB_REAL ? (long double)a[i] : (long double)x.integers[i];
        long double second = y.type == TSB_REAL ? (long double)b[i] : (long double)y.integers[i];
        order[i] = (first > second) - (first < second);
    }
}

/* What a comparison gives when its left side is below, at and above its right. */
struct answers {
    int64_t below, equal, above;
};

static inline struct answers answers_of(enum operation_kind kind)
{
    return (struct answers){kind == OP_LESS || kind == OP_AT_MOST || kind == OP_UNEQUAL,
                            kind == OP_EQUAL || kind == OP_AT_MOST || kind == OP_AT_LEAST,
                            kind == OP_GREATER || kind == OP_AT_LEAST || kind == OP_UNEQUAL};
}

static inline int64_t answer_for(struct answers answers, bool is_below, bool is_above)
{
    return is_below ? answers.below : is_above ? answers.above : answers.equal;
}

/* A pass for each distinct pointer. False if there are more than a few, or a text is missing. */
VECTORISED static bool compare_few_texts(struct answers answers, const char *const *texts,
                                         const char *constant, size_t count, int64_t *restrict out)
{
    enum { MOST_PASSES = 4, UNDECIDED = -1 };
    for (size_t pass = 0, next = 0; pass < MOST_PASSES && next < count && texts[next]; pass++) {
        const char *text = texts[next];
        const int order = strcmp(text, constant);
        const int64_t answer = answer_for(answers, order<0, order> 0),
                      at_first = pass ? 0 : UNDECIDED;
        int64_t all = 0;
        EACH(all |= out[i] = texts[i] == text ? answer : out[i] | at_first);
        if (all != UNDECIDED)
            return true;
        while (out[next] != UNDECIDED)
            next++;
    }
    return false;
}

/* Most conditions compare a column with a constant, which takes one pass instead of five. False if
 * the general way is needed after all, as for missing values. */
VECTORISED static bool compare_with_constant(enum operation_kind kind, const tsb_vector *left,
                                             const tsb_vector *right, size_t count,
                                             int64_t *restrict out)
{
    const struct answers answers = answers_of(kind);
    const tsb_vector in = *left;
    if (in.type == TSB_TEXT)
        return compare_few_texts(answers, in.texts, *right->texts, count, out);
    if (in.type == TSB_INTEGER) {
        const int64_t constant = *right->integers;
        if (right->type != TSB_INTEGER || (in.missing && memchr(in.missing, true, count)))
            return false;
        EACH(out[i] = answer_for(answers, in.integers[i] < constant, constant < in.integers[i]));
        return true;
    }
    const double constant = right->type == TSB_REAL ? *right->reals : (double)*right->integers;
    const double *a = in.reals;
    int64_t lacks_any = 0;
    EACH((out[i] = (answers.below & -(int64_t)(a[i] < constant)) |
                   (answers.equal & -(int64_t)(a[i] == constant)) |
                   (answers.above & -(int64_t)(a[i] > constant)),
          lacks_any |= -(int64_t)(a[i] != a[i])));
    return !lacks_any && fabs(constant) < 0x1p53;
}

VECTORISED static void compare(enum operation_kind kind, const tsb_vector *left,
                               const tsb_vector *right, size_t count, int64_t *restrict out)
{
    if (left->type == TSB_TEXT)
        order_texts(left->texts, right->texts, count, out);
    else
        order_numbers(left, right, count, out);
    const struct answers answers = answers_of(kind);
    EACH(out[i] = answer_for(answers, out[i]<0, out[i]> 0));
}

/* Text can be compared with integers only while those are all missing. */
static bool compare_with_nothing(const tsb_vector *integers, size_t count,
                                 struct instruction *operation)
{
    if (count && (!integers->missing || memchr(integers->missing, false, count)))
        return fail(MIXED_COMPARISON);
    memset(operation->memory->integers, 0, count * sizeof(int64_t));
    operation->result.missing = memset(operation->memory->missing, true, count);
    return true;
}

static bool apply(struct instruction *operation, const tsb_vector *left, const tsb_vector *right,
                  bool right_is_constant, size_t count)
{
    struct operation_memory *memory = operation->memory;
    const enum operation_kind kind = operation->kind;
    operation->result.integers = memory->integers;
    operation->result.missing = NULL;
    if (operation->result.type == TSB_REAL) {
        double left_room[ROWS], right_room[ROWS];
        const double *a = as_reals(left, count, left_room);
        compute_reals(kind, a, right == left ? a : as_reals(right, count, right_room), count,
                      memory->reals);
        return true;
    }
    if ((left->type == TSB_TEXT) != (right->type == TSB_TEXT))
        return compare_with_nothing(left->type == TSB_TEXT ? right : left, count, operation);
    if (is_comparison(kind) && right_is_constant &&
        compare_with_constant(kind, left, right, count, memory->integers))
        return true;
    memset(memory->missing, 0, count);
    mark_missing(left, count, memory->missing);
    if (!right_is_constant)
        mark_missing(right, count, memory->missing);
    bool fits = true;
    if (kind == OP_MISSING)
        EACH(memory->integers[i] = memory->missing[i]);
    else if (kind == OP_AND || kind == OP_OR || kind == OP_NOT)
        compute_logic(kind, left, right, count, memory);
    else if (is_comparison(kind))
        compare(kind, left, right, count, memory->integers);
    else
        fits = compute_integers(kind, left->integers, right->integers, count, memory);
    if (kind != OP_MISSING && memchr(memory->missing, true, count))
        operation->result.missing = memory->missing;
    return fits ||
           fail("the result is too large for a 64-bit integer; multiply by 1.0 first to use reals");
}

static tsb_vector pick_rows(tsb_vector in, const uint32_t *rows, size_t count,
                            struct operation_memory *restrict memory)
{
    if (!rows)
        return in;
    tsb_vector out = {in.type, .integers = memory->integers};
    if (in.type == TSB_TEXT)
        EACH(memory->texts[i] = in.texts[rows[i]]);
    else if (in.type == TSB_REAL)
        EACH(memory->reals[i] = in.reals[rows[i]]);
    else
        EACH(memory->integers[i] = in.integers[rows[i]]);
    if (in.type == TSB_INTEGER && in.missing && count &&
        memchr(in.missing, true, rows[count - 1] + 1)) {
        EACH(memory->missing[i] = in.missing[rows[i]]);
        out.missing = memory->missing;
    }
    return out;
}

const tsb_vector *expression_evaluate_rows(struct expression *expression, const uint32_t *rows,
                                           size_t count)
{
    struct instruction *operations = expression->operations;
    for (struct instruction *at = operations; at < operations + expression->count; at++) {
        if (at->kind == OP_COLUMN)
            at->result = pick_rows(expression->columns[at->left].values, rows, count, at->memory);
        if (at->kind <= OP_COLUMN)
            continue;
        const tsb_vector *left = &operations[at->left].result;
        const struct instruction *right = &operations[at->kind >= OP_ADD ? at->right : at->left];
        if (!apply(at, left, &right->result, right->kind == OP_CONSTANT, count)) {
            blame_position(expression->text, at->position);
            return NULL;
        }
    }
    return &operations[expression->count - 1].result;
}

const tsb_vector *expression_evaluate(struct expression *expression, size_t count)
{
    return expression_evaluate_rows(expression, NULL, count);
}

const double *expression_reals(struct expression *expression, size_t count, double room[ROWS])
{
    const tsb_vector *result = expression_evaluate(expression, count);
    return result ? as_reals(result, count, room) : NULL;
}
