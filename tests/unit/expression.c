/* Expressions: the value of each operator on chosen rows, and the place and cause of each mistake.
 */
#include "table/expression.h"
#include "base/buffer.h"
#include "base/number.h"
#include "tape.h"

#include <math.h>

enum { ROWS = 4 };

static const struct {
    const char *name;
    tsb_vector values;
} columns[] = {
    {"n",
     {TSB_INTEGER, .integers = (int64_t[]){7, -7, 0, 9007199254740993},
      .missing = (bool[]){0, 0, 1, 0}}},
    {"x", {TSB_REAL, .reals = (double[]){2.5, NAN, 0, 9007199254740992}}},
    {"my text", {TSB_TEXT, .texts = (const char *[]){"beta", "it's", NULL, ""}}},
};

/* The rows' values with spaces between, or the failure. parent.NAME is NAME. */
static const char *evaluate(const char *text, struct buffer *shown)
{
    struct expression expression = {0};
    bool going = expression_parse(&expression, text);
    for (size_t i = 0; going && i < expression.column_count; i++) {
        size_t known = 0;
        while (known < LENGTH(columns) &&
               strcmp(columns[known].name, expression.columns[i].name) != 0)
            known++;
        going = known < LENGTH(columns) ||
                expression_lacks(&expression, &expression.columns[i], "n, x");
        if (going)
            expression.columns[i].values = columns[known].values;
    }
    const tsb_vector *result =
        going && expression_check(&expression) ? expression_evaluate(&expression, ROWS) : NULL;
    shown->size = 0;
    for (size_t row = 0; result && row < ROWS; row++) {
        tsb_value value = tsb_vector_value(result, row);
        char number[NUMBER_ROOM + 1] = "NA";
        if (!value.missing && result->type != TSB_TEXT)
            *(result->type == TSB_REAL ? put_real(number, value.real)
                                       : put_integer(number, value.integer)) = '\0';
        buffer_printf(shown, row ? " %s" : "%s",
                      !value.missing && result->type == TSB_TEXT ? value.text : number);
    }
    buffer_append_text(shown, failure_text());
    clear_failure();
    expression_free(&expression);
    return buffer_text(shown);
}

static void values(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"1 + 2 * 3 - 4 - -1", "4 4 4 4"},
        {"(1 + 2) * 3 % 5 / 8", "0.5 0.5 0.5 0.5"},
        {"1e3 + .5 - 2.5e-1", "1000.25 1000.25 1000.25 1000.25"},
        {"n + 1", "8 -6 NA 9007199254740994"},
        {"n % 4", "3 -3 NA 1"},
        {"n % 0", "NA NA NA NA"},
        {"5 / x", "2 NA NA 5.551115123125783e-16"},
        {"abs(n) - parent.n", "0 14 NA 0"},
        {"floor(-x)", "-3 NA 0 -9007199254740992"},
        {"log2(8) + log10(100) + 0 * log2(n)", "5 NA NA 5"},
        {"min(n, 3, 5)", "3 -7 NA 3"},
        {"max(x, 1)", "2.5 NA 1 9007199254740992"},
        {"max(1, x)", "2.5 NA 1 9007199254740992"},
        {"n > x", "1 NA NA 1"},
        {"x == n", "0 NA NA 0"},
        {"n <= 7", "1 1 NA 0"},
        {"x >= 2.5", "1 NA 0 1"},
        {"n != 7", "0 1 NA 1"},
        {"\"my text\" == 'it''s'", "0 1 NA 0"},
        {"\"my text\" < 'c'", "1 0 NA 1"},
        {"\"my text\"", "beta it's NA "},
        {"missing(n) + 2 * missing(x) + 4 * missing(\"my text\")", "0 2 5 0"},
        {"missing(x) or x > 3", "0 1 0 1"},
        {"n > 0 AND x > 1", "1 0 0 1"},
        {"n < 0 and x", "0 NA 0 0"},
        {"not n < 0 and 0 or not 0", "1 1 1 1"},
        {"not x", "0 NA 1 0"},
    };
    struct buffer shown = {0};
    for (size_t i = 0; i < LENGTH(cases); i++)
        if (strcmp(evaluate(cases[i][0], &shown), cases[i][1]) != 0)
            fail_msg("%s gave %s", cases[i][0], buffer_text(&shown));
    buffer_free(&shown);
}

static void mistakes(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"", "character 1: expected a column"},
        {"n +", "character 4: expected a column, a number or a 'text', but the expression ends"},
        {"n = 3", "character 3: = is no operator here; write =="},
        {"n > 1 && x", "character 7: & is no operator here; write and"},
        {"n <> 1", "character 3: <> is no operator here"},
        {"'é' n", "character 5: expected an operator, not n"},
        {"(n", "character 3: expected a closing bracket"},
        {"n, x", "character 2: expected an operator"},
        {"n == 'a", "character 6: this quote is never closed"},
        {"1 < n < 3", "character 7: comparisons cannot be chained"},
        {"sqrt(n)", "character 1: there is no such function"},
        {"min(n)", "character 6: expected a comma"},
        {"abs(n, 1)", "character 6: expected a closing bracket"},
        {"2x", "character 1: 2x is not a number"},
        {"n + parent.", "character 12: expected a column's name"},
        {"n + beta", "character 5: there is no column beta; the columns are n, x"},
        {"n == 'a'", "character 3: this compares text with a number"},
        {"-\"my text\"", "character 1: this needs numbers"},
        {"n * n", "character 3: the result is too large"},
    };
    struct buffer shown = {0}, deep = {0};
    for (size_t i = 0; i < LENGTH(cases); i++)
        if (!strstr(evaluate(cases[i][0], &shown), cases[i][1]))
            fail_msg("%s gave %s", cases[i][0], buffer_text(&shown));
    for (int i = 0; i < 100000; i++)
        buffer_append_char(&deep, '(');
    assert_non_null(strstr(evaluate(buffer_text(&deep), &shown), "nested 100 deep"));
    buffer_free(&deep);
    buffer_free(&shown);
}

static void lists_split_at_their_outer_commas(void **state)
{
    (void)state;
    static const char *const expected[] = {"min(a, b)", "\"c,d\"", "e == ','"};
    const char *list = "min(a, b) , \"c,d\",e == ',' ";
    for (size_t i = 0; i < LENGTH(expected); i++) {
        struct expression expression = {0};
        assert_true(list && expression_parse_next(&expression, &list));
        assert_string_equal(expression.text, expected[i]);
        assert_int_equal(expression_is_column(&expression), i == 1);
        expression_free(&expression);
    }
    assert_null(list);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(values), cmocka_unit_test(mistakes),
                                       cmocka_unit_test(lists_split_at_their_outer_commas)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
