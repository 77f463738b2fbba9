/* What expression_parse.c hands to expression_evaluate.c. */
#ifndef TABLE_EXPRESSION_TREE_H
#define TABLE_EXPRESSION_TREE_H

#include "table/expression.h"

// clang-format off
enum operation_kind {
    OP_CONSTANT, OP_COLUMN,
    /* One operand */
    OP_NEGATE, OP_NOT, OP_ABS, OP_FLOOR, OP_LOG2, OP_LOG10, OP_MISSING,
    /* Two */
    OP_ADD, OP_SUBTRACT, OP_MULTIPLY, OP_DIVIDE, OP_REMAINDER, OP_MIN, OP_MAX, OP_AND, OP_OR,
    OP_EQUAL, OP_UNEQUAL, OP_LESS, OP_AT_MOST, OP_GREATER, OP_AT_LEAST
};
// clang-format on

struct instruction {
    enum operation_kind kind;
    size_t left, right; /* earlier operations; for OP_COLUMN, `left` is the column */
    size_t position;    /* in the text, for messages */
    tsb_value constant; /* which owns any text */
    tsb_vector
        result; /* a constant's type is set when it is parsed, and the others' when checked */
    struct operation_memory *memory;
};

/* Puts "in `TEXT`, at character N" before the recorded cause. */
void blame_position(const char *text, size_t position);

#define fail_at(text, position, ...) \
    (record_failure(__VA_ARGS__), blame_position(text, position), always_false())

#endif
