/* Recursive descent, with one function for all the binary operators, by precedence. */
#include "table/expression_tree.h"

#include "base/buffer.h"
#include "base/memory.h"
#include "base/number.h"
#include "base/text.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { MAX_OPERATIONS = 1000, MAX_NESTING = 100 };

enum precedence { OF_OR, OF_AND, OF_NOT, OF_COMPARISON, OF_SUM, OF_PRODUCT, OF_SIGN };

/* A longer spelling comes before its prefix. */
static const struct infix {
    const char *spelling;
    enum operation_kind kind;
    enum precedence precedence;
} infixes[] = {
    {"or", OP_OR, OF_OR},
    {"and", OP_AND, OF_AND},
    {"==", OP_EQUAL, OF_COMPARISON},
    {"!=", OP_UNEQUAL, OF_COMPARISON},
    {"<=", OP_AT_MOST, OF_COMPARISON},
    {">=", OP_AT_LEAST, OF_COMPARISON},
    {"<", OP_LESS, OF_COMPARISON},
    {">", OP_GREATER, OF_COMPARISON},
    {"+", OP_ADD, OF_SUM},
    {"-", OP_SUBTRACT, OF_SUM},
    {"*", OP_MULTIPLY, OF_PRODUCT},
    {"/", OP_DIVIDE, OF_PRODUCT},
    {"%", OP_REMAINDER, OF_PRODUCT},
};

static const struct function {
    const char *name;
    enum operation_kind kind;
} functions[] = {{"abs", OP_ABS}, {"floor", OP_FLOOR}, {"log2", OP_LOG2},      {"log10", OP_LOG10},
                 {"min", OP_MIN}, {"max", OP_MAX},     {"missing", OP_MISSING}};

/* What people bring from other languages. */
static const struct slip {
    const char *spelling, *advice;
} slips[] = {{"&", "write and"},
             {"|", "write or"},
             {"<>", "write !="},
             {"=", "write == to compare"},
             {"!", "write not, or !="}};

struct parser {
    struct expression *expression;
    const char *text, *at;
    unsigned nesting;
};

void blame_position(const char *text, size_t position)
{
    size_t characters = 1;
    for (size_t i = 0; i < position; i++)
        characters += (text[i] & 0xc0) != 0x80;
    record_place("in `%.200s`, at character %zu", text, characters);
}

#define fail_here(parser, ...) \
    fail_at((parser)->text, (size_t)((parser)->at - (parser)->text), __VA_ARGS__)

static bool is_in_word(char character)
{
    return is_digit(character) || character == '_' || character & 0x80 ||
           (unsigned)((character | ' ') - 'a') < 26;
}

static size_t word_length(const char *text)
{
    size_t length = 0;
    while (is_in_word(text[length]))
        length++;
    return length;
}

void append_column_name(struct buffer *text, const char *name)
{
    static const char *const reserved[] = {"and", "or", "not", NULL};
    if (*name && !is_digit(*name) && !name[word_length(name)] && !is_among(name, reserved)) {
        buffer_append_text(text, name);
        return;
    }
    buffer_append_char(text, '"');
    for (; *name; name++) {
        if (*name == '"')
            buffer_append_char(text, '"');
        buffer_append_char(text, *name);
    }
    buffer_append_char(text, '"');
}

/* Moves to the next token, and returns its position. */
static size_t skip_spaces(struct parser *parser)
{
    parser->at += strspn(parser->at, " \t\r\n");
    return (size_t)(parser->at - parser->text);
}

static bool is_next(struct parser *parser, const char *spelling)
{
    size_t length = strlen(spelling);
    skip_spaces(parser);
    return strncasecmp(parser->at, spelling, length) == 0 &&
           !(is_in_word(*spelling) && is_in_word(parser->at[length]));
}

static bool take(struct parser *parser, const char *spelling)
{
    bool found = is_next(parser, spelling);
    parser->at += found ? strlen(spelling) : 0;
    return found;
}

static bool expected(struct parser *parser, const char *wanted)
{
    for (const struct slip *slip = slips; slip < slips + COUNT_OF(slips); slip++)
        if (is_next(parser, slip->spelling))
            return fail_here(parser, "%s is no operator here; %s", slip->spelling, slip->advice);
    if (!*parser->at)
        return fail_here(parser, "expected %s, but the expression ends", wanted);
    size_t length = word_length(parser->at);
    return fail_here(parser, "expected %s, not %.*s", wanted,
                     length > 40 ? 40
                     : length    ? (int)length
                                 : 1,
                     parser->at);
}

static size_t latest(const struct parser *parser)
{
    return parser->expression->count - 1;
}

static bool add(struct parser *parser, struct instruction operation)
{
    struct expression *expression = parser->expression;
    if (expression->count == MAX_OPERATIONS)
        return fail_here(parser, "an expression may have %d operations at most", MAX_OPERATIONS);
    if (!RESERVE(expression->operations, expression->capacity, expression->count + 1))
        return false;
    expression->operations[expression->count++] = operation;
    return true;
}

/* The text up to the closing quote, in which a doubled quote stands for one. NULL on failure. */
static char *take_quoted(struct parser *parser)
{
    const char quote = *parser->at, *at = parser->at + 1;
    struct buffer text = {0};
    for (; *at && (*at != quote || at[1] == quote); at += 1 + (*at == quote))
        buffer_append_char(&text, *at);
    buffer_append_char(&text, '\0');
    if (text.failed || (!*at && !fail_here(parser, "this quote is never closed"))) {
        buffer_free(&text);
        return NULL;
    }
    parser->at = at + 1;
    return text.bytes;
}

static bool parse_text(struct parser *parser, size_t position)
{
    char *text = take_quoted(parser);
    if (text && add(parser, (struct instruction){OP_CONSTANT, .position = position,
                                                 .constant.text = text, .result.type = TSB_TEXT}))
        return true;
    free(text);
    return false;
}

static bool parse_number(struct parser *parser, size_t position)
{
    const char *end = parser->at;
    while (is_in_word(*end) || *end == '.' ||
           (*end && strchr("+-", *end) && (end[-1] | ' ') == 'e'))
        end++;
    char *number = format_text("%.*s", (int)(end - parser->at), parser->at);
    if (!number)
        return false;
    struct instruction constant = {OP_CONSTANT, .position = position, .result.type = TSB_INTEGER};
    if (!parse_integer(number, &constant.constant.integer))
        constant.result.type = TSB_REAL;
    bool is_number =
        constant.result.type == TSB_INTEGER || parse_real(number, &constant.constant.real) ||
        fail_here(parser, "%.40s is not a number; put a column's name like that in double quotes",
                  number);
    free(number);
    parser->at = end;
    return is_number && add(parser, constant);
}

static char *take_name(struct parser *parser)
{
    if (is_next(parser, "\""))
        return take_quoted(parser);
    size_t length = word_length(parser->at);
    if (!length && !expected(parser, "a column's name"))
        return NULL;
    parser->at += length;
    return format_text("%.*s", (int)length, parser->at - length);
}

static bool parse_column(struct parser *parser, size_t position)
{
    struct expression *expression = parser->expression;
    bool of_parent = strncasecmp(parser->at, "parent.", strlen("parent.")) == 0;
    parser->at += of_parent ? strlen("parent.") : 0;
    char *name = take_name(parser);
    if (!name ||
        !RESERVE(expression->columns, expression->column_capacity, expression->column_count + 1)) {
        free(name);
        return false;
    }
    size_t column = 0;
    while (column < expression->column_count &&
           (expression->columns[column].of_parent != of_parent ||
            strcmp(expression->columns[column].name, name) != 0))
        column++;
    if (column < expression->column_count)
        free(name);
    else
        expression->columns[expression->column_count++] =
            (struct expression_column){name, of_parent, .position = position};
    return add(parser, (struct instruction){OP_COLUMN, column, .position = position});
}

// NOLINTBEGIN(misc-no-recursion): MAX_NESTING bounds it

static bool parse_from(struct parser *parser, enum precedence precedence);

/* min and max take two arguments or more, and the others one. */
static bool parse_call(struct parser *parser, size_t position)
{
    const struct function *function = functions;
    while (function < functions + COUNT_OF(functions) && !take(parser, function->name))
        function++;
    if (function == functions + COUNT_OF(functions))
        return fail_here(
            parser,
            "there is no such function; there are abs, floor, log2, log10, min, max and missing");
    if (!take(parser, "(") || !parse_from(parser, OF_OR))
        return false;
    struct instruction call = {function->kind, latest(parser), .position = position};
    if (function->kind < OP_ADD)
        return add(parser, call) && (take(parser, ")") || expected(parser, "a closing bracket"));
    if (!is_next(parser, ","))
        return expected(parser, "a comma and a second argument");
    for (; take(parser, ","); call.left = latest(parser))
        if (!parse_from(parser, OF_OR) || (call.right = latest(parser), !add(parser, call)))
            return false;
    return take(parser, ")") || expected(parser, "a closing bracket");
}

static bool parse_prefixed(struct parser *parser, enum operation_kind kind, size_t position)
{
    return parse_from(parser, kind == OP_NOT ? OF_NOT : OF_SIGN) &&
           add(parser, (struct instruction){kind, latest(parser), .position = position});
}

static bool parse_operand(struct parser *parser, enum precedence precedence)
{
    size_t position = skip_spaces(parser), length = word_length(parser->at);
    const char first = *parser->at;
    if (precedence <= OF_NOT && take(parser, "not"))
        return parse_prefixed(parser, OP_NOT, position);
    if (take(parser, "-"))
        return parse_prefixed(parser, OP_NEGATE, position);
    if (take(parser, "+"))
        return parse_from(parser, OF_SIGN);
    if (take(parser, "("))
        return parse_from(parser, OF_OR) &&
               (take(parser, ")") || expected(parser, "a closing bracket"));
    if (first == '\'')
        return parse_text(parser, position);
    if (is_digit(first) || (first == '.' && is_digit(parser->at[1])))
        return parse_number(parser, position);
    if ((!length && first != '"') || is_next(parser, "and") || is_next(parser, "or") ||
        is_next(parser, "not"))
        return expected(parser, "a column, a number or a 'text'");
    const char *after = parser->at + length;
    return length && after[strspn(after, " ")] == '(' ? parse_call(parser, position)
                                                      : parse_column(parser, position);
}

static const struct infix *next_infix(struct parser *parser)
{
    for (const struct infix *infix = infixes; infix < infixes + COUNT_OF(infixes); infix++)
        if (is_next(parser, infix->spelling))
            return is_next(parser, "<>") ? NULL : infix;
    return NULL;
}

/* An operand, and all the operators after it that bind at least this tightly. */
static bool parse_from(struct parser *parser, enum precedence precedence)
{
    if (++parser->nesting > MAX_NESTING)
        return fail_here(parser, "an expression may be nested %d deep at most", MAX_NESTING);
    if (!parse_operand(parser, precedence))
        return false;
    bool has_compared = false;
    for (const struct infix *infix;
         (infix = next_infix(parser)) && infix->precedence >= precedence;) {
        if (infix->precedence == OF_COMPARISON && has_compared)
            return fail_here(parser, "comparisons cannot be chained; write a < b and b < c");
        has_compared = infix->precedence == OF_COMPARISON;
        struct instruction operation = {infix->kind, latest(parser),
                                        .position = skip_spaces(parser)};
        parser->at += strlen(infix->spelling);
        if (!parse_from(parser, infix->precedence + 1))
            return false;
        operation.right = latest(parser);
        if (!add(parser, operation))
            return false;
    }
    parser->nesting--;
    return true;
}

// NOLINTEND(misc-no-recursion)

/* Leaves *text at the comma or the end that follows. */
static bool parse_whole(struct expression *expression, const char **text, bool in_list)
{
    struct parser parser = {expression, *text, *text, 0};
    parser.text += skip_spaces(&parser);
    if (!parse_from(&parser, OF_OR))
        return false;
    if (*parser.at && !(in_list && *parser.at == ','))
        return expected(&parser, "an operator");
    const char *end = *text = parser.at;
    while (strchr(" \t\r\n", end[-1]))
        end--;
    return (expression->text = format_text("%.*s", (int)(end - parser.text), parser.text)) != NULL;
}

bool expression_parse(struct expression *expression, const char *text)
{
    return parse_whole(expression, &text, false);
}

bool expression_parse_next(struct expression *expression, const char **list)
{
    if (!parse_whole(expression, list, true))
        return false;
    *list = **list ? *list + 1 : NULL;
    return true;
}

bool expression_is_column(const struct expression *expression)
{
    return expression->count == 1 && expression->column_count == 1 &&
           !expression->columns->of_parent;
}

bool expression_lacks(const struct expression *expression, const struct expression_column *column,
                      const char *known)
{
    return fail_at(expression->text, column->position,
                   "there is no column %s%.80s; the columns are %s (text goes in single quotes)",
                   column->of_parent ? "parent." : "", column->name, known);
}

void expression_free(struct expression *expression)
{
    for (size_t i = 0; i < expression->count; i++) {
        struct instruction *operation = &expression->operations[i];
        if (operation->kind == OP_CONSTANT && operation->result.type == TSB_TEXT)
            free((char *)operation->constant.text);
        free(operation->memory);
    }
    for (size_t i = 0; i < expression->column_count; i++)
        free(expression->columns[i].name);
    free(expression->operations);
    free(expression->columns);
    free(expression->text);
    *expression = (struct expression){0};
}
